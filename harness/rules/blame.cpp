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

// The nearest, and before all one that has the same kind of finding without the others. There must be a
// vendor's library.
Module likeliest_vendor(const History& history, const FindingKind& kind, const Event* where) {
  for (const auto& modules :
       {where ? modules_near(history, *where) : std::vector<Module>{}, vendors_of(history)}) {
    for (const Module module : modules)
      if (const auto& alone = history.modules[module].found_alone; contains(alone, kind.name)) return module;
    for (const Module module : modules)
      if (is_vendors(history.modules[module])) return module;
  }
  return Module::none;
}

// Whether a watched program has passed an object that it had released, or has called a loader that it had
// closed.
bool is_mistaken(const History& history, const Call& call) {
  return call.watched && (call.watched->was_released || goes_to_closed_loader(history, call));
}

// A program is not taken to be sound, as a fixture is. So a loader, driver or layer is blamed only for harm
// in its own code, and not even then if the program has given it a dead object or called into what it had
// unloaded.
Module blame_in_program(const History& history, const Event* where) {
  const Module host = judged_client(history);
  if (!where) return host;
  if (const Event* misuse = misuse_before(history, *where)) return misuse->module;
  const Call* call = history.around(*where).call;
  // Without OpenCL it has no valid object to pass.
  if (call && (is_mistaken(history, *call) || history.header.lacks_opencl() ||
               called_after_its_end(history, *where) != Module::none))
    return call->began->module;
  const auto* fault = where->as<Faulted>();
  std::vector<Module> near{where->module};
  // A library that has gone from under a call has left its callback with the driver.
  if (fault && fault->site == FaultSite::unloaded_code && (!call || is_client(history.role(fault->target))))
    near.insert(near.begin(), fault->target);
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

// None if no party has a frame there.
Module nearest_party(const History& history, const Events<DeedFrame>& stack) {
  for (const auto& frame : stack)
    if (const Module party = party_behind(history, frame.place.module); party != Module::none) return party;
  return Module::none;
}

bool was_unloaded(const History& history, Module module) {
  for (const auto& ending : history.all<Finalising>())
    if (ending.module == module && (!ending.exiting || history.around(ending).is_closing())) return true;
  return false;
}

// The loader's request, if the harm is a crash in a library that it has unloaded while the process exits.
const Event* unloading_at_exit_behind(const History& history, const Event& harm) {
  const auto* fault = harm.as<Faulted>();
  if (!fault || fault->site != FaultSite::unloaded_code) return nullptr;
  for (const auto& unload : history.all<UnloadRequested>())
    if (unload.exiting && unload.target == fault->target && !history.around(unload).is_closing())
      return &unload;
  return nullptr;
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

Module party_behind(const History& history, Module module) {
  if (history.modules[module].is_fixture) return Module::none;
  return history.role(module) == Role::other ? history.modules[module].source : module;
}

Module judged_client(const History& history) {
  for (const ModuleInfo& module : history.modules)
    if (is_client(module.role) && !module.is_fixture) return module.id;
  return Module::none;
}

bool is_clients_growing_site(const History& history, const EventOf<DeedFrame>& top) {
  const auto* step = history.around(top).step;
  return top.depth == 0 && step && step->op == Op::measure &&
         is_client(history.role(nearest_party(history, history.stack_from(top))));
}

Module non_client_that_changed_status(const History& history) {
  const auto* change = history.first<StatusChanged>();
  if (!change) return Module::none;
  const Module party = nearest_party(history, history.stack_of(*change, Deed::happened));
  return is_client(history.role(party)) ? Module::none : party;
}

const Event* misuse_before(const History& history, const Event& harm) {
  const Call* call = history.around(harm).call;
  const auto* released = history.last_before<UsedReleased>(harm);
  if (released && call && released->thread == harm.thread && released->entry == call->began->entry)
    return released;
  const auto* inherited = history.last_before<UsedInherited>(harm);
  const bool is_in_child = inherited && ((call && inherited->thread == harm.thread) || harm.as<ChildEnded>());
  return is_in_child ? inherited : nullptr;
}

const Event* opening_of_another_loader(const History& history, const Event& before) {
  for (const auto& request : history.all<LoadRequested>())
    if (request.at < before.at && request.target != request.module &&
        history.role(request.target) == Role::loader)
      return &request;
  return nullptr;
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

Module blame_for_lost_call(const History& history, const Call& call, const FindingKind& kind) {
  return vendors_of(history).empty() ? loader_at(history, call.ended)
                                     : likeliest_vendor(history, kind, call.ended);
}

Module called_after_its_end(const History& history, const Event& event) {
  const Call* call = history.around(event).call;
  const Module party = party_behind(history, event.module);
  const bool had_ended = call && call->watched && call->watched->finalised.has(party);
  return had_ended && history.header.system == System::on_windows && is_driver_or_layer(history.role(party))
             ? party
             : Module::none;
}

Module unsound_by_design(const History& history) {
  const bool has_loader = !history.modules.with_role(Role::loader).empty();
  for (const ModuleInfo& module : history.modules) {
    const DriverTraits& own = module.driver;
    const bool claims_too_much =
        own.has(DriverTrait::thread) && consents_to_unloading(own) && !own.has(DriverTrait::no_platforms);
    if (claims_too_much && was_unloaded(history, module.id)) return module.id;
    if (history.role(module.source) != Role::driver) continue;
    const DriverTraits& opened = history.modules[module.source].driver;
    // A client that opens a driver itself may unload it under its thread, or take its dispatch data from a
    // loader.
    if (opened.has(DriverTrait::thread) && was_unloaded(history, module.source)) return module.id;
    if (module.binding == Binding::direct && opened.has(DriverTrait::icd2) && has_loader) return module.id;
  }
  return Module::none;
}

// Otherwise the fixtures and mocks are taken to be sound, so what goes wrong in them was done to them.
Module blame_for_damage(const History& history, const FindingKind& kind, const Event* where) {
  if (history.header.watched) return blame_in_program(history, where);
  if (const Module unsound = unsound_by_design(history); unsound != Module::none) return unsound;
  const std::vector<Module> vendors = vendors_of(history);
  if (const Event* opening = where && vendors.empty() ? opening_of_another_loader(history, *where) : nullptr)
    return opening->module;
  // A loader that trips over what another has freed or taken with it is not the one to mend.
  if (const auto* fault = where ? where->as<Faulted>() : nullptr;
      fault && vendors.empty() && history.role(fault->target) == Role::loader)
    return fault->target;
  if (vendors.empty()) return loader_at(history, where);
  if (const Event* unload = where ? unloading_at_exit_behind(history, *where) : nullptr)
    return unload->module;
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
  return likeliest_vendor(history, kind, where);
}

}  // namespace clshutdown
