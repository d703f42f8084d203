#include "scenario/reductions.hpp"

#include "scenario/scenario_file.hpp"

namespace clshutdown {
namespace {

using Cases = std::vector<Case>;

void add_fewer_members(const Case& from, Cases& cases) {
  for (const Member member : from.members()) {
    const bool is_subject = is_driver_or_layer(member.role) && from.has_real(member.role);
    const bool is_source = find_by(from.clients, &Client::source, member) != nullptr;
    if ((member.role == Role::library || is_driver_or_layer(member.role)) && !is_subject && !is_source)
      cases.push_back(without_member(from, member));
  }
}

// What may stand in the place of the step. The first is nothing at all.
std::vector<Steps> lesser_than(const Step& step) {
  std::vector<Steps> lesser{{}};
  if (is(step.op, StepClass::ending)) lesser.push_back({{Op::return_from_main}});
  if (definition_of(step.op).operand == Operand::point)
    for (std::uint32_t point = 1; point < step.number; point *= 2) lesser.push_back({{step.op, point}});
  if (step.op == Op::use_everything) {
    Steps& each = lesser.emplace_back();
    for (const StepDefinition& use : step_definitions)
      if (is_part_of_everything(use.id)) each.push_back({use.id});
  }
  if (!is(step.op, StepClass::opencl) || step.op == Op::enumerate) return lesser;
  lesser.push_back({{Op::enumerate}});
  for (const Object object : values_of<Object>()) {
    if (is(object, ObjectClass::listed)) continue;
    if (step.op == Op::release_all) lesser.push_back({step_on(Op::release, object)});
    if (step == step_on(Op::create, object)) break;
    if (is(step.op, StepClass::work) && object != Object::event)
      lesser.push_back({step_on(Op::create, object)});
  }
  return lesser;
}

void add_fewer_steps(const Case& from, Member member, Hook hook, Cases& cases) {
  const Steps& script = from.client(member)[hook];
  const auto with = [&](Steps steps) { cases.emplace_back(from).client(member)[hook] = std::move(steps); };
  if (script.size() > 1) with({});
  if (script.size() > 3) {
    const auto middle = script.begin() + std::ssize(script) / 2;
    with({script.begin(), middle});
    with({middle, script.end()});
  }
  Steps once = script;
  if (std::erase_if(once, [](const Step& step) { return is(step.op, StepClass::loop); }) != 0) with(once);
  for (auto step = script.rbegin(); step != script.rend(); ++step)
    for (const Steps& lesser : lesser_than(*step)) {
      Steps changed(script.begin(), step.base() - 1);
      append(changed, lesser);
      changed.insert(changed.end(), step.base(), script.end());
      with(changed);
    }
}

// The thread goes, or its steps are taken where it was started.
void add_no_thread(const Case& from, Member member, Cases& cases) {
  Steps own = from.client(member)[Hook::thread];
  if (own.empty()) return;
  std::erase_if(own, [](const Step& step) { return is(step.op, StepClass::thread_only); });
  for (const Steps& in_its_place : {Steps{}, own}) {
    Client& client = cases.emplace_back(from).client(member);
    Steps run;
    for (const Step& step : client[Hook::run])
      if (is(step.op, StepClass::runs_thread_hook))
        append(run, in_its_place);
      else if (step.op != Op::finish_thread)
        run.push_back(step);
    client[Hook::run] = run;
    client[Hook::thread].clear();
  }
}

template <class Trait>
void add_fewer_traits(const Case& from, std::vector<Set<Trait>> Case::*mocks, Cases& cases) {
  for (std::size_t mock = 0; mock < (from.*mocks).size(); ++mock)
    for (const Trait trait : values_of<Trait>())
      if ((from.*mocks)[mock].has(trait) && !(from.*mocks)[mock].has(Trait::subject))
        (cases.emplace_back(from).*mocks)[mock].remove(trait);
}

}  // namespace

Case without_member(Case definition, Member gone) {
  const auto move_up = [&](Member& member) {
    if (member.role == gone.role && member.number > gone.number) --member.number;
  };
  const auto mend = [&](Steps& steps) {
    std::erase_if(steps, [&](const Step& step) { return step.library == gone; });
    for (Step& step : steps) move_up(step.library);
  };
  const auto place = static_cast<std::ptrdiff_t>(gone.number);
  if (gone.role == Role::library) definition.clients.erase(definition.clients.begin() + place + 1);
  if (gone.role == Role::driver) definition.drivers.erase(definition.drivers.begin() + place);
  if (gone.role == Role::layer) definition.layers.erase(definition.layers.begin() + place);
  for (Client& client : definition.clients) {
    std::erase(client.links, gone);
    for (Member& link : client.links) move_up(link);
    move_up(client.source);
    for (Steps& script : client.scripts) mend(script);
  }
  mend(definition.excuses);
  std::erase_if(definition.order, [&](const Mark& mark) { return mark.member == gone; });
  for (Mark& mark : definition.order) move_up(mark.member);
  return definition;
}

Case with_one_loader(Case definition) {
  for (Client& client : definition.clients) {
    if (is_static(client.binding)) client.binding = Binding::opened;
    if (client.source.role == Role::loader) client.source = the_loader;
    if (client.links_to(the_loader)) std::erase(client.links, the_copy);
    std::ranges::replace(client.links, the_copy, the_loader);
  }
  definition.copy = Copy::subject;
  std::erase_if(definition.order, [](const Mark& mark) { return mark.member.role == Role::loader; });
  return definition;
}

Cases smaller_than(const Case& from) {
  Cases cases{from};
  cases[0].order.clear(), cases[0].shows.clear(), cases[0].expects.clear();
  add_fewer_members(from, cases);
  if (from.uses(the_copy) || from.uses(the_static_loader)) cases.push_back(with_one_loader(from));
  for (const Member member : from.client_members()) {
    add_no_thread(from, member, cases);
    for (const auto& hook : hooks)
      if (!from.client(member)[hook.id].empty()) add_fewer_steps(from, member, hook.id, cases);
    for (const Member link : from.client(member).links)
      if (link != from.client(member).source) std::erase(cases.emplace_back(from).client(member).links, link);
  }
  add_fewer_traits(from, &Case::drivers, cases);
  add_fewer_traits(from, &Case::layers, cases);
  for (const auto& variable : from.variables) cases.emplace_back(from).variables.erase(variable.first);
  return cases;
}

std::optional<Case> as_read_back(const Case& definition) {
  try {
    Case read = read_scenario(write_scenario(definition), definition.id, os::system).at(0);
    read.only_driver = definition.only_driver;
    return read;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

}  // namespace clshutdown
