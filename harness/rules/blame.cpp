#include "rules/blame.hpp"

#include "rules/facts.hpp"

namespace clshutdown {
namespace {

// The modules that are near the event: in its code, on its stack, or being ended around it.
std::vector<Module> modules_near(const History& history, const Event& event) {
  std::vector<Module> near{event.module};
  if (const auto* fault = event.as<Faulted>()) near.insert(near.begin(), fault->target);
  for (const auto& frame : history.stack_after(event)) near.push_back(frame.module);
  near.push_back(history.around(event).finalising);
  if (const Call* call = history.around(event).call) near.push_back(call->began->owner);
  return near;
}

bool fails_alone(const ModuleInfo& module) { return module.broken_alone && !module.broken_alone->empty(); }

// The nearest, and among equals one that fails without the others. There must be a vendor's library.
Module likeliest_vendor(const History& history, const Event* where) {
  for (const auto& modules :
       {where ? modules_near(history, *where) : std::vector<Module>{}, vendors_of(history)})
    for (const auto is_suspect : {fails_alone, is_vendors})
      for (const Module module : modules)
        if (is_suspect(history.modules[module])) return module;
  return Module::none;
}

// The module itself, or the part of the subject that has brought it along. None for any other library.
Module party_behind(const History& history, Module module) {
  return history.role(module) == Role::other ? history.modules[module].source : module;
}

// A program is not taken to be sound, as a fixture is. So a loader, driver or layer is blamed only for harm
// in its own code, and not even then if the program has given it a dead object or called into what it had
// unloaded.
Module blame_in_program(const History& history, const Event* where) {
  const std::vector<Module> hosts = history.modules.with_role(Role::host);
  const Module host = hosts.empty() ? Module::none : hosts.front();
  if (!where) return host;
  const Call* call = history.around(*where).call;
  if (call && call->watched && (call->watched->was_released || !history.during_exit(*call->began)))
    return call->began->module;
  const auto* fault = where->as<Faulted>();
  std::vector<Module> near{where->module};
  if (fault && fault->site == FaultSite::unloaded_code && !call) near.insert(near.begin(), fault->target);
  for (const auto& frame : history.stack_after(*where)) {
    // A loader that has jumped to nowhere leaves only its caller on the stack.
    if (call && frame.module == call->began->module && fault && fault->place.module == Module::none) break;
    near.push_back(frame.module);
  }
  if (call) near.push_back(call->began->owner);
  for (const Module module : near) {
    const Module party = party_behind(history, module);
    if (party == Module::none) continue;
    // While it is alive, a loader that crashes in a call has tripped over a driver's object.
    const std::vector<Module> drivers = history.modules.with_role(Role::driver);
    const bool has_tripped = call && history.role(party) == Role::loader && drivers.size() == 1 &&
                             !history.last_before<Finalising>(*where, party);
    return has_tripped ? drivers.front() : party;
  }
  return host;
}

}  // namespace

Blame blame_for(Role role) {
  switch (role) {
    case Role::host:
    case Role::library: return Blame::client;
    case Role::driver: return Blame::driver;
    case Role::layer: return Blame::layer;
    case Role::loader:
    case Role::other: break;
  }
  return Blame::loader;
}

Module loader_at(const History& history, const Event* event) {
  std::vector<Module> near;
  if (event) {
    const Context& context = history.around(*event);
    const auto* close = event->as<CloseEnded>();
    near = {event->module,
            context.call ? history.modules[context.call->began->module].source : Module::none,
            context.finalising,
            context.closing,
            close ? close->target : Module::none,
            history.modules[event->module].source};
  }
  for (const ModuleInfo& module : history.modules) near.push_back(module.id);
  for (const Module module : near)
    if (history.role(module) == Role::loader) return module;
  const std::vector<Module> drivers = history.modules.with_role(Role::driver);
  return drivers.empty() ? Module::none : drivers.front();
}

Module unsound_by_design(const History& history) {
  const bool has_loader = !history.modules.with_role(Role::loader).empty();
  for (const ModuleInfo& module : history.modules) {
    const DriverTraits& own = module.driver;
    if (own.has(DriverTrait::thread) && consents_to_unloading(own) && !own.has(DriverTrait::no_platforms) &&
        history.first<CloseBegan>())
      return module.id;
    if (history.role(module.source) != Role::driver) continue;
    const DriverTraits& opened = history.modules[module.source].driver;
    // A client that opens a driver itself may unload it under its thread, or take its dispatch data from a
    // loader.
    if (opened.has(DriverTrait::thread) && history.first<CloseBegan>(module.id)) return module.id;
    if (module.binding == Binding::direct && opened.has(DriverTrait::icd2) && has_loader) return module.id;
  }
  return Module::none;
}

// Otherwise the fixtures and mocks are taken to be sound, so what goes wrong in them was done to them.
Module blame_for_damage(const History& history, const Event* where) {
  if (history.header.watched) return blame_in_program(history, where);
  if (const Module unsound = unsound_by_design(history); unsound != Module::none) return unsound;
  const std::vector<Module> vendors = vendors_of(history);
  // A loader that trips over what another has freed or taken with it is not the one to mend.
  if (const auto* fault = where ? where->as<Faulted>() : nullptr;
      fault && vendors.empty() && history.role(fault->target) == Role::loader)
    return fault->target;
  if (vendors.empty()) return loader_at(history, where);
  if (where && history.role(where->module) == Role::loader) {
    // While it is alive, a loader that crashes in a call has tripped over the vendor's object.
    const auto* ended = history.last_before<Finalising>(*where, where->module);
    const auto* fault = where->as<Faulted>();
    const bool another_freed_it = fault && fault->site == FaultSite::freed_memory &&
                                  history.role(fault->target) != Role::loader &&
                                  history.header.observed.has(Instrument::freers);
    if (!another_freed_it && (!history.around(*where).call || (ended && ended->exiting)))
      return where->module;
  }
  return likeliest_vendor(history, where);
}

}  // namespace clshutdown
