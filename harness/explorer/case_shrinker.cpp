#include "explorer/case_shrinker.hpp"

#include <chrono>

#include "scenario/scenario_file.hpp"
#include "verdict/trust.hpp"

namespace clshutdown::explorer {
namespace {

constexpr std::chrono::seconds time_for_shrinking{30};
// A case whose outcome may vary must show the findings in each of this many runs.
constexpr int runs_of_a_race = 3;

using Cases = std::vector<Case>;

// Whatever speaks of the member goes with it, and those after it move up.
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

void add_fewer_members(const Case& from, Cases& cases) {
  for (const Member member : from.members()) {
    const bool is_subject = is_driver_or_layer(member.role) && from.has_real(member.role);
    const bool is_source = std::any_of(from.clients.begin(), from.clients.end(),
                                       [&](const Client& client) { return client.source == member; });
    if ((member.role == Role::library || is_driver_or_layer(member.role)) && !is_subject && !is_source)
      cases.push_back(without_member(from, member));
  }
}

// What may stand in the place of the step. The first is nothing at all.
std::vector<Steps> lesser_than(const Step& step) {
  std::vector<Steps> lesser{{}};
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
  Steps once = script;
  if (std::erase_if(once, [](const Step& step) { return is(step.op, StepClass::loop); }) != 0) with(once);
  for (auto step = script.rbegin(); step != script.rend(); ++step)
    for (const Steps& lesser : lesser_than(*step)) {
      Steps changed(script.begin(), step.base() - 1);
      changed.insert(changed.end(), lesser.begin(), lesser.end());
      changed.insert(changed.end(), step.base(), script.end());
      with(changed);
    }
}

template <class Trait>
void add_fewer_traits(const Case& from, std::vector<Set<Trait>> Case::*mocks, Cases& cases) {
  for (std::size_t mock = 0; mock < (from.*mocks).size(); ++mock)
    for (const Trait trait : values_of<Trait>())
      if ((from.*mocks)[mock].has(trait) && !(from.*mocks)[mock].has(Trait::subject))
        (cases.emplace_back(from).*mocks)[mock].remove(trait);
}

// The boldest cuts come first.
Cases smaller_than(const Case& from) {
  Cases cases{from};
  cases[0].order.clear(), cases[0].shows.clear(), cases[0].expects.clear();
  add_fewer_members(from, cases);
  for (const Member member : from.client_members()) {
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

// Nothing if a scenario file could not say it.
std::optional<Case> as_read_back(const Case& definition) {
  try {
    Case read = read_scenario(write_scenario(definition), definition.id, os::system).at(0);
    read.only_driver = definition.only_driver;
    return read;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

SubjectOptions sound_twin_of(const Subject& subject) {
  SubjectOptions sound{.loader = "model", .assume_unloadable = subject.options.assume_unloadable};
  if (!subject.with_role(Role::driver).empty()) sound.drivers = {"mock"};
  if (!subject.with_role(Role::layer).empty()) sound.layers = {"mock"};
  return sound;
}

}  // namespace

const Finding* same_finding(const Judgement& judgement, const Finding& wanted) {
  for (const Finding& found : judgement.findings)
    if (found.rule == wanted.rule && found.level == wanted.level && found.kind == wanted.kind &&
        found.diagnosis.signature.explains(wanted.diagnosis.signature))
      return &found;
  return nullptr;
}

std::optional<Evidence> shrink_case(const Case& definition, const std::vector<Finding>& findings,
                                    Engine& engine) {
  const auto deadline = std::chrono::steady_clock::now() + time_for_shrinking;
  const auto shows_findings = [&](const Judgement& judgement) {
    return std::all_of(findings.begin(), findings.end(),
                       [&](const Finding& wanted) { return same_finding(judgement, wanted); });
  };
  Evidence smallest = engine.run_plainly(definition);
  if (!shows_findings(judge(smallest))) return std::nullopt;

  Engine sound(sound_twin_of(engine.subject()));
  const auto sound_outcome = [&](const Case& one) {
    const Evidence evidence = sound.run(one);
    return std::pair(judge(evidence, true).verdict, unseen(History(evidence.journal)).empty());
  };
  const std::pair<Verdict, bool> before = sound_outcome(definition);
  std::set<std::string> tried{write_scenario(definition)};
  const auto try_case = [&](const Case& candidate) {
    const std::optional<Case> read = as_read_back(candidate);
    if (!read || !tried.insert(write_scenario(*read)).second || std::chrono::steady_clock::now() > deadline)
      return false;
    Evidence evidence = engine.run(*read, true);
    const Judgement judgement = judge(evidence);
    if (!shows_findings(judgement)) return false;
    for (int more = judgement.by_chance ? runs_of_a_race - 1 : 0; more > 0; --more)
      if (!shows_findings(judge(engine.run(*read, true)))) return false;
    const auto [verdict, is_all_seen] = sound_outcome(*read);
    if ((verdict != Verdict::pass && verdict != before.first) || (before.second && !is_all_seen))
      return false;
    smallest = std::move(evidence);
    return true;
  };
  for (bool has_shrunk = true; has_shrunk;) {
    const Cases candidates = smaller_than(smallest.scenario.value());
    has_shrunk = std::any_of(candidates.begin(), candidates.end(), try_case);
  }
  return smallest;
}

}  // namespace clshutdown::explorer
