// Rules about the answers that calls get. They compare with what the mock driver saw.
#include <set>

#include "rules/blame.hpp"
#include "rules/facts.hpp"

namespace clshutdown {
namespace kinds {

const FindingKind& late_answer_changed = define({
    .name = "late-answer-changed",
    .message = "the late {event}, but the driver answered {answer}",
    .remedy = "Hand the driver's answer back unchanged, or refuse the call before it reaches the driver.",
    .item = "{entry}",
});
const FindingKind& late_success_faked = define({
    .name = "late-success-faked",
    .message = "the late {event}, and reached no driver",
    .remedy = "Give a late call that reaches no driver an error, and from a creator NULL and errcode_ret.",
    .item = "{entry}",
});
const FindingKind& called_null_entry = define({
    .name = "called-null-entry",
    .is_damage = true,
    .message = "{entry}, which the driver lacks, was called through a null pointer",
    .remedy = "Fill each gap in an ICD2 table with a stub that returns CL_INVALID_OPERATION.",
});
const FindingKind& wrong_stub_answer = define({
    .name = "wrong-stub-answer",
    .message = "the driver lacks it, but {event}",
    .item = "{entry}",
});
const FindingKind& release_dropped = define({
    .name = "release-dropped",
    .message = "{blamed} released its {object} after {adapter} had gone",
    .remedy = "Release every object before the adapter is torn down or unloaded.",
    .item = "{object}",
});
const FindingKind& parent_released_first = define({
    .name = "parent-released-first",
    .message = "{blamed} released its context before a child of it",
    .remedy = "Release an object's children before the object.",
});
const FindingKind& release_swallowed = define({
    .name = "release-swallowed",
    .message = "{event}, and reached no driver",
    .remedy = "Pass each release on to the driver that owns the object.",
    .item = "{entry}",
});

}  // namespace kinds

namespace {

bool goes_to_a_gap(const History& history, const Call& call) {
  const DriverTraits& traits = history.modules[call.began->owner].driver;
  return traits.has(DriverTrait::icd2) && lacks_entry(traits, call.entry());
}

Outcome late_call_answers(const History& history) {
  if (!drivers_are_visible(history)) return not_applicable();
  Outcome outcome = not_applicable();
  for (const Call& call : history.calls) {
    if (!call.late || !call.ended || loader_answers(call.entry().entry)) continue;
    if (call.answer && call.answer->code != call.ended->code)
      outcome.add(broken_by_loader(history, *call.ended, kinds::late_answer_changed,
                                   {{"answer", std::to_string(call.answer->code)}}));
    if (!call.answer && !call.has_failed())
      outcome.add(broken_by_loader(history, *call.ended, kinds::late_success_faked));
    outcome.applies = true;
  }
  return outcome;
}

Outcome missing_entry_is_stub(const History& history) {
  Outcome outcome = not_applicable();
  for (const Call& call : history.calls) {
    // An older loader has no stub.
    if (call.late || !goes_to_a_gap(history, call) || !is_from_loader(history, *call.began) ||
        !has_icd2(history, history.modules[call.began->module].source))
      continue;
    const auto* crash = history.crash;
    if (crash && crash->address == 0 && history.around(*crash).call == &call)
      outcome.add(
          broken_by_loader(history, *crash, kinds::called_null_entry, {{"entry", call.entry().name}}));
    if (!call.ended || call.ended->code <= runtime_loader_errors) continue;
    if (!call.has_failed() || (call.ended->code != 0 && call.ended->code != invalid_operation))
      outcome.add(broken_by_loader(history, *call.ended, kinds::wrong_stub_answer,
                                   {{"due", call.has_code() ? std::to_string(invalid_operation) : ""}}));
    outcome.applies = true;
  }
  return outcome;
}

const Call* parent_released_first(const History& history) {
  std::set<Module> without_context;
  for (const Call& call : history.calls) {
    const Module holder = call.began->holder;
    if (is(call.op, StepClass::creates)) without_context.erase(holder);
    if (call.op != Op::release || holder == call.began->module) continue;
    if (call.began->entry == Entry::clReleaseContext)
      without_context.insert(holder);
    else if (call.began->entry != Entry::clReleaseDevice && without_context.contains(holder))
      return &call;
  }
  return nullptr;
}

Outcome releases_arrive(const History& history) {
  Outcome outcome = not_applicable();
  for (const auto& dropped : history.all<ReleaseDropped>())
    outcome.violations.push_back(
        {&dropped,
         dropped.module,
         kinds::release_dropped,
         {{"object", name_of(dropped.object)}, {"adapter", history.name(dropped.target)}}});
  if (const Call* child = parent_released_first(history))
    outcome.violations.push_back({child->began, child->began->holder, kinds::parent_released_first});
  for (const Call& call : history.calls) {
    if (!is(call.op, StepClass::releases) || !drivers_are_visible(history)) continue;
    outcome.applies = true;
    if (call.late || !call.ended || call.answer || !driver_has_entry(history, call) ||
        call.ended->code <= runtime_loader_errors || history.during_exit(*call.ended))
      continue;
    outcome.violations.push_back(
        {call.ended, blame_for_lost_call(history, call, kinds::release_swallowed), kinds::release_swallowed});
  }
  outcome.applies = outcome.applies || outcome.is_broken();
  return outcome;
}

}  // namespace

Rules call_rules() {
  return {
      {.id = "late-call-answers",
       .level = Level::safety,
       .holds = "each entry point, called late, gives the driver's answer or a proper error: NULL and "
                "errcode_ret from a creator",
       .basis = "the OpenCL specification, appendix A, leaves late calls implementation-defined, "
                "but a program acts on the answer",
       .check = late_call_answers},
      {.id = "missing-entry-is-stub",
       .level = Level::spec,
       .holds = "an entry point that an ICD2 driver lacks returns CL_INVALID_OPERATION",
       .basis =
           "cl_khr_icd, the resolved issue on entry points outside the dispatch table" CLSHUTDOWN_INFORMATIVE,
       .check = missing_entry_is_stub},
      {.id = "releases-arrive",
       .level = Level::advisory,
       .holds = "each object's release reaches the driver before the client's adapter goes, children before "
                "parents",
       .basis = "good practice; a dropped release leaks, and hides leaks from a checker",
       .check = releases_arrive,
       .classes = {RuleClass::client_may_declare}},
  };
}

}  // namespace clshutdown
