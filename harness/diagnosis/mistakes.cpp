#include "diagnosis/mistakes.hpp"

#include "diagnosis/stacks.hpp"
#include "rules/blame.hpp"
#include "rules/facts.hpp"

namespace clshutdown {
namespace {

const EventOf<Faulted>* fault_at(const Violation& violation, FaultSite site) {
  const auto* fault = violation.event->as<Faulted>();
  return fault && fault->site == site ? fault : nullptr;
}

// Without the data that it has offered, a loader follows null or what an earlier load has freed.
const Event* ignores_refused_set(const Violation& violation, const History& history) {
  constexpr std::uint64_t near_null = 65536;
  const auto* fault = violation.event->as<Faulted>();
  if (!fault || history.role(violation.blamed) != Role::loader ||
      (fault->site != FaultSite::freed_memory && fault->address >= near_null))
    return nullptr;
  std::set<std::uint64_t> platforms;
  for (const auto* set = history.last_before<DataSet>(*fault); set; set = history.last_before<DataSet>(*set))
    if (platforms.insert(set->platform).second && set->code != 0 && is_of_this_load(history, *set, *fault))
      return set;
  return nullptr;
}

const Event* frees_shared_data(const Violation& violation, const History& history) {
  const auto* fault = fault_at(violation, FaultSite::freed_memory);
  return fault && history.role(fault->target) == Role::loader && history.around(*fault).call &&
                 fault->target != loader_at(history, fault)
             ? fault
             : nullptr;
}

const Event* frees_under_a_call(const Violation& violation, const History& history) {
  const auto* fault = fault_at(violation, FaultSite::freed_memory);
  const Call* call = fault ? history.around(*fault).call : nullptr;
  return call && history.role(fault->target) == Role::loader && history.during_exit(*fault) &&
                 !history.during_exit(*call->began) && fault->thread != history.exit->thread
             ? fault
             : nullptr;
}

const Event* shares_a_layer(const Violation& violation, const History& history) {
  // The layer passes every call to the later loader, whose first platform may be another.
  const bool concerns_a_layer = violation.is_damage() || violation.is(kinds::table_failed_in_deinit) ||
                                violation.is(kinds::table_failed_in_atexit) ||
                                violation.is(kinds::wrong_default);
  if (!concerns_a_layer || history.modules.with_role(Role::loader).size() < 2) return nullptr;
  for (const auto& started : history.all<LayerInitialised>()) {
    const auto* earlier = history.last_before<LayerInitialised>(started, started.module);
    const Event* ended = history.last_before<LayerEnding>(started, started.module);
    if (started.at < violation.event->at && started.code == 0 && earlier && earlier->code == 0 &&
        (!ended || ended->at < earlier->at) && loader_at(history, earlier) != loader_at(history, &started))
      return &started;
  }
  return nullptr;
}

// Of the module in whose unloaded code the violation lies, if that has the role.
const Event* unloading_behind(const Violation& violation, const History& history, Role role) {
  const auto* fault = fault_at(violation, FaultSite::unloaded_code);
  return fault && history.role(fault->target) == role && history.role(violation.blamed) == Role::loader
             ? unloading_of(history, fault->target, *fault)
             : nullptr;
}

// Once another library has taken its addresses, only the start of its thread leads to an unloaded driver.
const Event* unloading_of_starter(const Violation& violation, const History& history) {
  const Event& fault = *violation.event;
  if (!fault.as<Faulted>() || history.role(violation.blamed) != Role::loader) return nullptr;
  const Frames starter = deed_frames(history, fault, Deed::started);
  for (const ModuleInfo& driver : history.modules) {
    if (driver.role != Role::driver || starter.empty() || starter.front().module != driver.name) continue;
    const Event* loaded = history.last_before<Loaded>(fault, driver.id);
    const Event* unloading = unloading_of(history, driver.id, fault);
    if (loaded && unloading && unloading->as<UnloadRequested>() && loaded->at < unloading->at)
      return unloading;
  }
  return nullptr;
}

const Event* unloads_rejected_driver(const Violation& violation, const History& history) {
  const Event* unloading = unloading_behind(violation, history, Role::driver);
  if (!unloading) unloading = unloading_of_starter(violation, history);
  return unloading && history.around(*unloading).call ? unloading : nullptr;
}

const Event* unloads_under_exit(const Violation& violation, const History& history) {
  for (const Role role : {Role::driver, Role::layer})
    if (const Event* unloading = unloading_behind(violation, history, role);
        unloading && history.during_exit(*unloading) && unloading->thread != history.exit->thread)
      return unloading;
  return nullptr;
}

const Event* leaves_a_layer_behind(const Violation& violation, const History& history) {
  return history.around(*violation.event).in_layer_end ? unloading_behind(violation, history, Role::loader)
                                                       : nullptr;
}

// In a race the place of the harm is chance, so what the threads were doing has to name it.
const Event* lost_in_race(const Violation& violation, const History& history, Op step) {
  const bool is_harm =
      violation.is_damage() || violation.is(kinds::wrong_result) || violation.is(kinds::lost_a_race);
  for (const auto& taken : history.all<StepTaken>())
    if (taken.op == step && is_harm && is_vendors(history.modules[violation.blamed]) &&
        taken.at < violation.event->at)
      return violation.event;
  return nullptr;
}

const Event* races_with_itself(const Violation& violation, const History& history) {
  return history.during_exit(*violation.event) ? nullptr : lost_in_race(violation, history, Op::race_stages);
}

const Event* ends_under_a_call(const Violation& violation, const History& history) {
  return history.during_exit(*violation.event) ? lost_in_race(violation, history, Op::start_busy_thread)
                                               : nullptr;
}

const Event* thread_outlives_statics(const Violation& violation, const History& history) {
  const Event& event = *violation.event;
  const bool is_own_thread = event.as<Faulted>() && history.during_exit(event) &&
                             event.thread != history.exit->thread && !history.around(event).step &&
                             !history.first<Forked>() && !is_on_clients_thread(history, event);
  return is_own_thread && is_vendors(history.modules[violation.blamed]) ? &event : nullptr;
}

const Event* never(const Violation& /*violation*/, const History& /*history*/) { return nullptr; }

constexpr Mistake mistakes[] = {
    {"ignores-refused-set", ignores_refused_set,
     "Check what clIcdSetPlatformDispatchDataKHR returns, and drop a platform that has refused."},
    {"frees-shared-data", frees_shared_data,
     "Do not free dispatch data that a driver still holds while another loader uses that driver."},
    {"frees-under-a-call", frees_under_a_call,
     "Free nothing at exit: another thread may be in a call, and the system takes the memory back."},
    {"shares-a-layer", shares_a_layer,
     "Leave a layer alone that another loader in the process has started. It can serve only one."},
    {"unloads-rejected-driver", unloads_rejected_driver,
     "Keep a driver loaded once it has run, even if it is rejected. It may have started threads."},
    {"unloads-under-exit", unloads_under_exit,
     "Unload nothing while another thread is exiting, since that thread may be in an exit handler."},
    {"leaves-a-layer-behind", leaves_a_layer_behind,
     "Stay loaded once a layer has been started through clInitLayer: its exit handler may call its table."},
    {"races-with-itself", races_with_itself,
     "Guard what threads share, and make the others wait while the first one initialises."},
    {"ends-under-a-call", ends_under_a_call,
     "Never destroy at exit the state that calls use. Another thread of the program may be in one."},
    {"thread-outlives-statics", thread_outlives_statics,
     "Stop and join the library's threads before exit destroys the statics that they use, its dependencies' "
     "too."},
    {used_after_free, never,
     "Keep the block until its last user has finished. State that a late call needs must never be destroyed "
     "at exit."},
    {out_of_bounds, never, "Check the length of the block or table before it is read or written."},
    {misreads_extension_names, never, "Match an extension as a whole word of the list, wherever it stands."},
};

}  // namespace

std::span<const Mistake> known_mistakes() { return mistakes; }

std::string remedy_for(const std::string& what) {
  for (const Mistake& mistake : mistakes)
    if (what == mistake.name) return mistake.remedy;
  const FindingKind* kind = find_kind(what);
  return kind ? kind->remedy : "";
}

const Event* unloading_of(const History& history, Module module, const Event& before) {
  for (const auto* request = history.last_before<UnloadRequested>(before); request;
       request = history.last_before<UnloadRequested>(*request))
    if (request->target == module) return request;
  const Event* ended = history.last_before<Finalising>(before, module);
  return history.last_before<CloseBegan>(ended ? *ended : before);
}

}  // namespace clshutdown
