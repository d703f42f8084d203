// The rule that a vendor's library works in every circumstance as it does in the control run, where it is
// alone, on one thread, and freshly loaded.
#include "rules/blame.hpp"
#include "rules/facts.hpp"
#include "rules/rule.hpp"

namespace clshutdown {
namespace kinds {

const FindingKind& lost_a_race = define({
    .name = "lost-a-race",
    .message = "{event}{has_answer?|, although one thread alone gets it}",
});
const FindingKind& work_failed = define({
    .name = "work-failed",
    .message = "{circumstance}, {blamed} stopped working: {event}",
    .remedy = "Make the library work in this circumstance as it does when it is alone and freshly loaded.",
});

}  // namespace kinds

namespace {

// How an event's circumstances differ from the control run's.
struct Circumstance {
  const char* words = nullptr;  // null if they do not
  bool only_advisory = false;
};

Circumstance circumstance_at(const History& history, const Event& event) {
  if (history.during_exit(event) || history.around(event).in_teardown) return {};
  if (const Event* unloaded = history.first_step(Op::unload_compiler); unloaded && unloaded->at < event.at)
    return {"after the compiler was unloaded"};
  // POSIX allows the child of a program with threads very little, so such a program is an unusual one.
  if (history.last_before<ChildEnded>(event)) return {"after a forked child had ended", true};
  if (history.last_before<DataOffered>(event)) return {"after a second set call"};
  // A driver may refuse a second set call, and the loader may then drop it.
  for (const Module loader : history.modules.with_role(Role::loader))
    if (history.last_before<Finalised>(event, loader)) return {"after the loader was reloaded", true};
  if (const auto* close = history.last_before<CloseEnded>(event))
    return {history.role(close->target) == Role::library ? "after a plugin was unloaded" : "after a reload"};
  if (const Event* started = history.first_step(Op::start_thread); started && started->at < event.at)
    return {event.thread == started->thread ? "after another thread had used it" : "on a second thread"};
  return {platforms_due(history) > 1 ? "beside the other drivers" : nullptr};
}

Outcome stopped_working(const Event& event, Module blamed, Circumstance circumstance, Details details = {}) {
  details["circumstance"] = circumstance.words;
  return {.violations = {{&event, blamed, kinds::work_failed, details, circumstance.only_advisory}}};
}

Outcome check_lists(const History& history) {
  const auto* first = history.first<PlatformsListed>();
  bool was_tested = false;
  for (const auto& listed : history.all<PlatformsListed>()) {
    const Circumstance circumstance = circumstance_at(history, listed);
    if (!circumstance.words) continue;
    if (listed.count < (has_direct_client(history) ? first->count : platforms_due(history)))
      return stopped_working(listed, blame_for_damage(history, kinds::work_failed), circumstance);
    was_tested = true;
  }
  return held_if(was_tested);
}

Outcome work_succeeds(const History& history) {
  // A journal without steps has had no control run.
  if (vendors_of(history).empty() || !history.first<StepTaken>() || history.first<FailureInjected>())
    return not_applicable();
  if (const Event* failed = history.first<StageFailed>())
    return broken_by_subject(history, *failed, kinds::lost_a_race);
  if (const Event* changed = history.first<AnswerChanged>())
    return broken_by_subject(history, *changed, kinds::lost_a_race, {{"has_answer", truth(true)}});
  Outcome outcome = check_lists(history);
  if (outcome.is_broken()) return outcome;
  for (const Call& call : history.calls) {
    const Circumstance circumstance =
        call.is_vital() && call.ended ? circumstance_at(history, *call.ended) : Circumstance{};
    if (!circumstance.words) continue;
    const Module owner = call.began->owner;
    if (call.ended->code != 0)
      return stopped_working(
          *call.ended,
          is_vendors(history.modules[owner]) ? owner : blame_for_damage(history, kinds::work_failed),
          circumstance, {{"due", call.has_code() ? "0" : ""}});
    outcome.applies = true;
  }
  return held_if(outcome.applies || history.first_step(Op::race_stages));
}

}  // namespace

Rules work_rules() {
  return {
      {.id = "work-succeeds",
       .level = Level::safety,
       .holds = "what a driver or layer does in the control run, it also does on several threads at once, "
                "beside other drivers, and after whatever the program has done: unloaded the compiler or a "
                "plugin, reloaded it, set the dispatch data again, or used it on another thread (advisory "
                "after a fork, and after a reload of the loader)",
       .basis = "no specification names all of these, but OpenCL calls are thread-safe, and unloading the "
                "compiler is only "
                "a hint",
       .check = work_succeeds},
  };
}

}  // namespace clshutdown
