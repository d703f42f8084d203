// Rules about the answers that calls get. They compare with what the mock driver saw.
#include <set>

#include "rules/blame.hpp"
#include "rules/facts.hpp"

namespace clshutdown {
namespace {

// A journal of format 1 has neither owners nor digests, and there every driver must lack the entry point.
bool goes_to_a_gap(const History& history, const Call& call) {
  const auto has_gap = [&](Module driver) {
    const DriverTraits& traits = history.modules[driver].driver;
    return traits.has(DriverTrait::icd2) && lacks_entry(traits, call.entry());
  };
  if (call.began->arguments != 0) return has_gap(call.began->owner);
  const std::vector<Module> drivers = history.modules.with_role(Role::driver);
  return !drivers.empty() && std::all_of(drivers.begin(), drivers.end(), has_gap);
}

Outcome late_call_answers(const History& history) {
  if (!drivers_are_visible(history)) return not_applicable();
  bool was_tested = false;
  for (const Call& call : history.calls) {
    if (!call.late || !call.ended || loader_answers(call.entry().entry)) continue;
    if (call.answer && call.answer->code != call.ended->code)
      return broken(*call.ended, loader_at(history, call.ended), Harm::late_answer_changed,
                    {{"answer", std::to_string(call.answer->code)}});
    if (!call.answer && !call.has_failed())
      return broken(*call.ended, loader_at(history, call.ended), Harm::late_success_faked);
    was_tested = true;
  }
  return held_if(was_tested);
}

Outcome missing_entry_is_stub(const History& history) {
  bool was_tested = false;
  for (const Call& call : history.calls) {
    // An older loader has no stub.
    if (call.late || !goes_to_a_gap(history, call) || !is_from_loader(history, *call.began) ||
        !has_icd2(history, history.modules[call.began->module].source))
      continue;
    const auto* crash = history.crash;
    if (crash && crash->address == 0 && history.around(*crash).call == &call)
      return broken(*crash, loader_at(history, crash), Harm::called_null_entry,
                    {{"entry", call.entry().name}});
    if (!call.ended || call.ended->code <= runtime_loader_errors) continue;
    if (!call.has_failed() || (call.ended->code != 0 && call.ended->code != invalid_operation))
      return broken(*call.ended, loader_at(history, call.ended), Harm::wrong_stub_answer,
                    {{"due", call.has_code() ? std::to_string(invalid_operation) : ""}});
    was_tested = true;
  }
  return held_if(was_tested);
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
         Harm::release_dropped,
         {{"object", name_of(dropped.object)}, {"adapter", history.name(dropped.target)}}});
  if (const Call* child = parent_released_first(history))
    outcome.violations.push_back({child->began, child->began->holder, Harm::parent_released_first});
  for (const Call& call : history.calls) {
    if (!is(call.op, StepClass::releases) || !drivers_are_visible(history)) continue;
    outcome.applies = true;
    if (call.late || !call.ended || call.answer || !driver_has_entry(history, call) ||
        call.ended->code <= runtime_loader_errors || history.during_exit(*call.ended))
      continue;
    outcome.violations.push_back({call.ended, loader_at(history, call.ended), Harm::release_swallowed});
    break;
  }
  outcome.applies = outcome.applies || outcome.is_broken();
  return outcome;
}

}  // namespace

Rules call_rules() {
  return {
      {"late-call-answers", Level::safety,
       "each entry point, called late, gives the driver's answer or a proper error: NULL and errcode_ret "
       "from a creator",
       "no text; the OpenCL specification, appendix A, leaves late calls implementation-defined, but a "
       "program acts on the answer",
       late_call_answers},
      {"missing-entry-is-stub", Level::spec,
       "an entry point that an ICD2 driver lacks returns CL_INVALID_OPERATION",
       "cl_khr_icd, the resolved issue on entry points outside the dispatch table" CLSHUTDOWN_INFORMATIVE,
       missing_entry_is_stub},
      {"releases-arrive",
       Level::advisory,
       "each object's release reaches the driver before the client's adapter goes, children before parents",
       "good practice; a dropped release leaks, and hides leaks from a checker",
       releases_arrive,
       {RuleClass::client_may_declare}},
  };
}

}  // namespace clshutdown
