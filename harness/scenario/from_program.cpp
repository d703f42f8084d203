#include "scenario/from_program.hpp"

#include <set>

#include "scenario/scenario_file.hpp"
#include "text/compose.hpp"

namespace clshutdown {
namespace {

std::optional<Object> released_by(Entry entry) {
#define CLSHUTDOWN_OBJECT(id, name, creator, retainer, releaser, classes, sentence, c_text) \
  if (entry == Entry::releaser) return Object::id;
#include "protocol/objects.inc"
  return std::nullopt;
}

template <class Element>
void add_once(std::vector<Element>& list, const Element& element) {
  if (!contains(list, element)) list.push_back(element);
}

// A library or the program, as the owner of hooks that make late calls.
struct Owner {
  Module module;
  std::vector<const Call*> calls;
  std::optional<Hook> hook_after_loader;
  bool was_opened = false;
  Member member;
};

Module owner_of(const Call& call, const History& history) {
  return is_client(history.role(call.watched->owner)) ? call.watched->owner : call.began->module;
}

// Those that outlive the loader come first, since a scenario has room for only a few.
std::vector<Owner> owners_in(const History& history) {
  std::vector<Owner> owners;
  for (const Call& call : history.calls) {
    if (!call.watched || !history.during_exit(*call.began)) continue;
    const Module module = owner_of(call, history);
    Owner* owner = find_by(owners, &Owner::module, module);
    if (!owner) owner = &owners.emplace_back(Owner{module});
    owner->calls.push_back(&call);
    owner->was_opened = call.watched->owner_was_opened;
    if (call.watched->finalised.has(call.began->owner) && call.watched->hook != Hook::thread)
      owner->hook_after_loader = call.watched->hook;
  }
  std::stable_partition(owners.begin(), owners.end(), [](const Owner& one) { return one.hook_after_loader; });
  return owners;
}

class ScenarioMaker {
 public:
  ScenarioMaker(const History& watched, bool for_subject)
      : history(watched), needs_subject(for_subject), owners(owners_in(history)) {}

  std::string write(const std::string& id) {
    made = {.id = id,
            .summary = compose("The ending of {}, as it was watched.", history.name(module_in_place(0))),
            .drivers = {{needs_subject ? DriverTrait::subject : DriverTrait::icd1}},
            .variables = history.header.switches,
            .blames_late_calls = true};
    host().binding = Binding::linked;
    host().source = the_loader;
    for (Owner& owner : owners)
      owner.member = history.role(owner.module) == Role::host && !owner.hook_after_loader
                         ? the_host
                         : add_library(owner.module);
    std::erase_if(owners, [](const Owner& one) { return one.member == nobody; });
    for (const Owner& owner : owners) add_steps(owner);
    for (const Owner& owner : owners)
      if (owner.member != the_host) connect(owner);
    if (owners.empty()) host()[Hook::run] = {step_on(Op::create, Object::context), {Op::release_all}};
    host()[Hook::run].push_back({Op::return_from_main});
    order_the_ending();

    // Linux finalises libraries in the order of the links, and Windows the other way round.
    Case on_windows = made;
    std::reverse(on_windows.client(the_host).links.begin(), on_windows.client(the_host).links.end());
    return write_scenario(made, on_windows);
  }

 private:
  Client& host() { return made.client(the_host); }

  // Nobody if there is no room.
  Member add_library(Module module) {
    if (members.contains(module)) return members.at(module);
    if (made.clients.size() == max_clients) return nobody;
    std::string name = plain_name(history.name(module).substr(0, history.name(module).find('.')), "_", "");
    if (name.empty() || is_reserved_name(name) || name == "extensions" ||
        find_by(made.clients, &Client::name, name))
      name += compose("_{}", made.clients.size());
    made.clients.push_back({.name = name, .binding = Binding::opened, .source = the_loader});
    return members[module] = {Role::library, made.clients.size() - 2};
  }

  // Only a mock bears made-up arguments.
  std::optional<Step> step_for(const EntryInfo& entry) const {
    if (entry.entry == Entry::clGetDeviceInfo) return Step{Op::query_device};
    if (!needs_subject && !entry.is_extension()) return step_on(Op::call_entry, entry.entry);
    return entry.entry == Entry::clFinish ? std::optional(Step{Op::finish}) : std::nullopt;
  }

  // A client has one object of each kind, so its other calls come first, and each release comes once.
  void add_steps(const Owner& owner) {
    Client& client = made.client(owner.member);
    std::set<Object> needed;
    for (const Call* call : owner.calls)
      if (call->watched->hook != Hook::thread && !released_by(call->began->entry))
        if (const std::optional<Step> step = step_for(call->entry());
            step && client[hook_for(*call, owner)].size() < max_steps - objects.size()) {
          add_once(client[hook_for(*call, owner)], *step);
          needed.insert({Object::queue, Object::buffer, Object::kernel});
        }
    std::set<Object> released;
    for (const Call* call : owner.calls)
      if (const std::optional<Object> object = released_by(call->began->entry);
          object && call->watched->hook != Hook::thread && released.insert(*object).second)
        client[hook_for(*call, owner)].push_back(step_on(Op::release, *object));
    needed.merge(released);
    for (const Object object : needed) client[Hook::run].push_back(step_on(Op::create, object));

    const auto is_from_thread = [](const Call* call) { return call->watched->hook == Hook::thread; };
    if (made.has_step(Op::start_busy_thread) || std::ranges::none_of(owner.calls, is_from_thread)) return;
    client[Hook::run].insert(client[Hook::run].end(),
                             {step_on(Op::create, Object::device), {Op::start_busy_thread}});
    client[Hook::thread] = {{Op::query_device}};
  }

  // A Windows executable has no destructor function. Its globals are destroyed at nearly the same moment.
  static Hook hook_for(const Call& call, const Owner& owner) {
    const Hook hook = call.watched->hook;
    return hook == Hook::destructor_function && owner.member == the_host ? Hook::static_destructor : hook;
  }

  // A library that links the loader is finalised before it on both systems.
  void connect(const Owner& owner) {
    const Module caller = owner.calls.front()->began->module;
    const bool is_adapter = history.role(caller) == Role::library && !find_by(owners, &Owner::module, caller);
    const Member adapter = is_adapter ? add_library(caller) : nobody;
    Client& client = made.client(owner.member);
    if (adapter != nobody) {
      client.binding = Binding::via;
      client.source = adapter;
      client.links.push_back(adapter);
    }
    if (!owner.hook_after_loader) client.links.push_back(the_loader);
    if (!owner.hook_after_loader && adapter == nobody) client.binding = Binding::linked;
    if (is_opened(owner)) host()[Hook::run].push_back({Op::open, 0, owner.member});
    host()[Hook::run].push_back({Op::call, 0, owner.member});
  }

  static bool is_opened(const Owner& owner) { return owner.was_opened && !owner.hook_after_loader; }

  void order_the_ending() {
    host().links = {the_loader};
    for (const Owner& owner : owners)
      if (owner.member != the_host && !is_opened(owner))
        host().links.insert(owner.hook_after_loader ? host().links.end() : host().links.begin(),
                            owner.member);
    if (owners.empty() || !owners.front().hook_after_loader) return;
    const Mark late{owners.front().member, Moment::hook, *owners.front().hook_after_loader};
    if (!made.client(late.member)[late.hook].empty()) made.order = {{the_loader, Moment::finalised}, late};
  }

  const History& history;
  bool needs_subject;
  std::vector<Owner> owners;
  std::map<Module, Member> members;
  Case made;
};

}  // namespace

std::string scenario_from_program(const History& history, const std::string& id, bool needs_subject) {
  return ScenarioMaker(history, needs_subject).write(id);
}

}  // namespace clshutdown
