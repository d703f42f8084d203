// Rules about crashes, hangs and memory errors.
#include "rules/blame.hpp"
#include "rules/facts.hpp"

namespace clshutdown {
namespace kinds {

const FindingKind& crash = define({
    .name = "crash",
    .is_damage = true,
    .message = "{in_child?a forked child|{other_thread?a thread|the process}} crashed{when}: {event}{freer?; "
               "{freer} had freed it}{ended?; "
               "the program called {ended} after the system had ended it}{hidden?; the exit status hides it}",
    .item = "{entry}",
});
const FindingKind& vanished = define({
    .name = "vanished",
    .is_damage = true,
    .message = "the process vanished while {module} was finalised; the exit status hides it",
    .remedy =
        "Do not end the process from a finaliser. On Windows, take no lock and wait for no thread there "
        "either: the other threads have been killed by then, and such a wait ends the process.",
});
const FindingKind& forked_child_failed = define({
    .name = "forked-child-failed",
    .is_damage = true,
    .message = "{event}",
});
const FindingKind& hang = define({
    .name = "hang",
    .is_damage = true,
    .message = "the process hung{when}{main_ended?: its main thread had ended, and the others never did}",
    .remedy = "{after-pthread-exit?Join the program's own threads, and then return from main or call exit. A "
              "driver's idle threads may never end.}",
    .check = "{main_ended?after-pthread-exit}",
});
const FindingKind& killed = define({
    .name = "killed",
    .is_damage = true,
    .message = "the process died of {signal}{when}",
});
const FindingKind& wrong_status = define({
    .name = "wrong-status",
    .is_damage = true,
    .message =
        "the process exited{when} with status {status}, {was_ending?not {planned}|before its plan was done}",
    .remedy = "Do not end the process from a library. Return an error, and leave the ending to the program.",
});
const FindingKind& entered_ended_layer = define({
    .name = "entered-ended-layer",
    .is_damage = true,
    .message = "{entry} entered {layer} after its clDeinitLayer",
    .remedy = "End the layers from the top down, and send no call through one that has ended.",
    .item = "{entry}",
});
const FindingKind& wrote_freed = define({
    .name = "wrote-freed",
    .is_damage = true,
    .message = "{event}",
    .remedy = "Keep the block until its last user has finished.",
});
const FindingKind& wrote_outside = define({
    .name = "wrote-outside",
    .is_damage = true,
    .message = "{event}",
    .remedy = "Allocate room for all that is written.",
});
const FindingKind& checker_report = define({
    .name = "checker-report",
    .is_damage = true,
    .message = "the memory checker reports: {error}{function? in {function}}",
    .remedy = "Mend what the checker reports. `-v` shows its whole report.",
});
const FindingKind& wrong_result = define({
    .name = "wrong-result",
    .message = "every call succeeded, but the kernel's result is wrong",
});

}  // namespace kinds

namespace {

// Of a thread that has hung in a call or an ending, if any has.
const Event* frame_at_work(const History& history) {
  for (const auto& frame : history.all<FrameSeen>())
    if (history.around(frame).ending || history.around(frame).call) return &frame;
  return nullptr;
}

// A watched program may have made its first call on any thread, and may hang on any before it ends.
std::uint32_t main_thread(const History& history) {
  if (!history.header.watched) return 0;
  if (history.exit) return history.exit->thread;
  if (const Event* frame = frame_at_work(history)) return frame->thread;
  const Events<FrameSeen> frames = history.all<FrameSeen>();
  return frames.empty() || history.first<StepTaken>() ? 0 : frames[0].thread;
}

Outcome crashed(const History& history, const EventOf<Faulted>& fault) {
  const Event* forked = history.last_before<Forked>(fault);
  const Event* ended = history.last_before<ChildEnded>(fault);
  // The parent only waits meanwhile, but may have threads of a driver. A child of `fail each` stands for a
  // whole process, and has its own.
  const auto* step = history.last_before<StepTaken>(fault);
  const bool is_in_sweep = step && step->op == Op::fail_each && forked && (!ended || ended->at < forked->at);
  const bool in_child = !is_in_sweep && forked && forked->thread == fault.thread;
  Details details{
      {"other_thread", truth(fault.thread != (is_in_sweep ? forked->thread : main_thread(history)))},
      {"hidden", truth(history.ended_as_planned() && !in_child && !is_in_sweep)}};
  if (in_child) details["in_child"] = truth(true);
  if (const Call* call = history.around(fault).call) details["entry"] = call->name();
  if (fault.site == FaultSite::freed_memory && fault.target != Module::none)
    details["freer"] = history.name(fault.target);
  if (const Module callee = called_after_its_end(history, fault); callee != Module::none)
    details["ended"] = history.name(callee);
  return broken(fault, blame_for_damage(history, kinds::crash, &fault), kinds::crash, details);
}

// The last thing that the main thread was seen to do, or the forked child that it waits for. For a hang it is
// the top of that stack if there is one.
const Event* last_seen(const History& history) {
  const Event* stand_in = history.hung_child();
  // After pthread_exit, the thread that has seen the main one end runs the exit.
  if (!stand_in) stand_in = history.first<MainEnded>();
  const std::uint32_t thread = stand_in ? stand_in->thread : main_thread(history);
  const Event* last = nullptr;
  for (const Event& event : history.events)
    if (event.thread == thread && !event.as<Unwritten>() && !event.as<DeedFrame>() &&
        !(last && last->as<FrameSeen>() && event.as<FrameSeen>()))
      last = &event;
  return last;
}

// Windows ends an exiting process on the spot if it waits for a lock that a killed thread holds.
Outcome exit_cut_short(const History& history) {
  const Events<Finalising> begun = history.all<Finalising>();
  const Events<Finalised> ended = history.all<Finalised>();
  if (begun.empty()) return held();
  const auto& last = begun.back();
  if (!last.exiting || last.thread != history.exit->thread || (!ended.empty() && ended.back().at > last.at))
    return held();
  return broken(last, blame_for_damage(history, kinds::vanished, &last), kinds::vanished,
                {{"module", history.name(last.module)}});
}

Outcome ends_as_planned(const History& history) {
  if (const Module changer = non_client_that_changed_status(history); changer != Module::none) {
    const auto& change = *history.first<StatusChanged>();
    return broken(change, changer, kinds::wrong_status,
                  {{"status", std::to_string(change.after)},
                   {"was_ending", truth(true)},
                   {"planned", std::to_string(change.before)}});
  }
  if (history.ended_as_planned()) return exit_cut_short(history);

  const Ending& ending = history.ending;
  // Without OpenCL a client may give up, and a status that it changes during exit has a rule of its own.
  if (ending.has_exited() && (history.header.lacks_opencl() || history.first<StatusChanged>())) return held();
  // No driver owes it to the program to end its idle threads.
  if (const Event* left = history.first<MainThreadEnded>();
      left && ending.has_hung() && !history.exit && !frame_at_work(history))
    return broken(*left, left->module, kinds::hang, {{"main_ended", truth(true)}});
  const FindingKind& kind = ending.is_crash()   ? kinds::killed
                            : ending.has_hung() ? kinds::hang
                                                : kinds::wrong_status;
  Violation violation{last_seen(history), blame_for_damage(history, kind), kind};
  // The top of a stack shows where a vendor's library hangs, but not in a loader that is waiting for one.
  if (violation.event && violation.event->as<FrameSeen>() &&
      (history.header.watched ||
       (history.role(violation.event->module) != Role::loader && !vendors_of(history).empty())))
    violation.blamed = blame_for_damage(history, kind, violation.event);
  if (ending.is_crash()) {
    violation.details = {{"signal", describe_signal(ending.status, history.header.system)}};
  } else if (!ending.has_hung()) {
    violation.details = {{"status", std::to_string(ending.status)}, {"was_ending", truth(history.exit)}};
    if (history.exit) violation.details["planned"] = std::to_string(history.exit->status);
  }
  return {.violations = {violation}};
}

// The one that was the child's end, if any.
const EventOf<Faulted>* crash_of(const EventOf<ChildEnded>& child, const History& history) {
  const Event* began = history.last_before<Forked>(child);
  const auto is_childs = [&](const Event* fault) {
    return fault && fault->at < child.at && (!began || began->at < fault->at);
  };
  const auto* last = history.last_before<Faulted>(child);
  return is_childs(history.crash) ? history.crash : is_childs(last) && last->fatal ? last : nullptr;
}

// Each forked child may come to harm in a way of its own, and its parent in yet another.
Outcome ends_cleanly(const History& history) {
  Outcome outcome;
  const auto* own_crash = history.crash;
  for (const auto& child : history.all<ChildEnded>()) {
    if (child.status == 0 && child.signal == 0 && !child.is_early) continue;
    const auto* crash = crash_of(child, history);
    if (crash == own_crash) own_crash = nullptr;
    outcome.add(crash ? crashed(history, *crash)
                      : broken_by_subject(history, child, kinds::forked_child_failed));
  }
  // The parent may die of the same fault as its child.
  for (const auto& fault : history.all<Faulted>())
    if (!own_crash && fault.fatal && history.ending.is_crash() && history.exit && fault.at > history.exit->at)
      own_crash = &fault;
  outcome.add(own_crash ? crashed(history, *own_crash) : ends_as_planned(history));
  return outcome;
}

Outcome no_call_into_dead_code(const History& history) {
  Outcome outcome = held();
  for (const auto& call : history.all<LayerCalled>())
    if (call.after_deinit)
      outcome.add(
          broken_by_loader(history, call, kinds::entered_ended_layer,
                           {{"entry", info_of(call.entry).name}, {"layer", history.name(call.module)}}));
  const FaultSite site = history.crash ? history.crash->site : FaultSite::elsewhere;
  if (site == FaultSite::freed_memory || site == FaultSite::unloaded_code)
    outcome.add(crashed(history, *history.crash));
  for (const auto& write : history.all<WroteFreed>())
    outcome.add(broken(write, blame_for_damage(history, kinds::wrote_freed, &write), kinds::wrote_freed));
  return outcome;
}

// Every mock's table has a guard, so any start of a loader tests this.
Outcome memory_stays_in_bounds(const History& history) {
  Outcome outcome = held_if(history.first<Loaded>());
  if (history.crash && history.crash->site == FaultSite::outside_block)
    outcome.add(crashed(history, *history.crash));
  for (const auto& write : history.all<WroteOutside>())
    outcome.add(broken(write, blame_for_damage(history, kinds::wrote_outside, &write), kinds::wrote_outside));
  return outcome;
}

Outcome checker_is_quiet(const History& history) {
  const std::vector<std::string>& anyway = history.header.control_reports;
  // A checker puts its own allocator in the probe's place.
  Outcome outcome = held_if(!history.header.observed.has(Instrument::heap));
  for (const CheckerReport& report : history.ending.checker_reports)
    if (!contains(anyway, report.key()))
      outcome.add({.violations = {{history.crash ? history.crash : last_seen(history),
                                   blame_for_damage(history, kinds::checker_report),
                                   kinds::checker_report,
                                   {{"error", report.error}, {"function", report.function}}}}});
  return outcome;
}

Outcome work_is_right(const History& history) {
  for (const auto& result : history.all<ResultChecked>())
    if (!result.right) return broken_by_subject(history, result, kinds::wrong_result);
  return held_if(history.first<ResultChecked>());
}

}  // namespace

Rules crash_rules() {
  const char* unspecified = "no specification forbids this, but an ordinary program crashes or hangs";
  return {
      {.id = "ends-cleanly",
       .level = Level::safety,
       .holds = "the process ends with its planned status, with no crash on any thread, even a swallowed "
                "one, and no hang",
       .basis = unspecified,
       .check = ends_cleanly,
       .classes = {RuleClass::covers_every_crash, RuleClass::judges_control, RuleClass::judges_programs}},
      {.id = "no-call-into-dead-code",
       .level = Level::safety,
       .holds = "nothing enters a layer, driver or table that has been deinitialised, unloaded or freed, and "
                "nothing writes to freed memory during exit",
       .basis = unspecified,
       .check = no_call_into_dead_code,
       .classes = {RuleClass::judges_programs}},
      {.id = "memory-stays-in-bounds",
       .level = Level::safety,
       .holds = "nothing is read or written outside a mock's table, or outside a block that the scenario has "
                "guarded",
       .basis = "no specification demands this, but without the guard, such an access finds whatever happens "
                "to lie there",
       .check = memory_stays_in_bounds},
      {.id = "checker-is-quiet",
       .level = Level::safety,
       .holds =
           "Valgrind or a sanitizer, where one is in use, reports no error beyond those of the control run",
       .basis = unspecified,
       .check = checker_is_quiet,
       .classes = {RuleClass::needs_checker}},
      {.id = "work-is-right",
       .level = Level::safety,
       .holds = "a kernel whose calls all succeeded has computed the right result",
       .basis = "no specification demands this, but success must mean that the work was done",
       .check = work_is_right,
       .classes = {RuleClass::judges_control}},
  };
}

}  // namespace clshutdown
