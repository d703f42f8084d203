// Rules about the answers that calls get. They compare with what the mock driver saw.
#include <set>

#include "rules/blame.hpp"
#include "rules/facts.hpp"

namespace clshutdown {
namespace {

bool is_error(const Call& call) {
  const bool has_code = call.entry().result == Result::STATUS || call.entry().result == Result::OBJECT;
  return !call.ended->gave_pointer && (!has_code || call.ended->code < 0);
}

// A journal of format 1 has neither owners nor digests.
bool names_its_driver(const Call& call) {
  return call.began->owner != Module::none || call.began->arguments == 0;
}

Outcome late_call_answers(const History& history) {
  if (!drivers_are_visible(history)) return not_applicable();
  bool was_tested = false;
  for (const Call& call : history.calls) {
    if (!call.late || !call.ended || loader_answers(call.entry().entry)) continue;
    if (call.answer && call.answer->code != call.ended->code)
      return broken(*call.ended, loader_at(history, call.ended), Harm::late_answer_changed,
                    {{"answer", std::to_string(call.answer->code)}});
    if (!call.answer && !is_error(call))
      return broken(*call.ended, loader_at(history, call.ended), Harm::late_success_faked);
    was_tested = true;
  }
  return held_if(was_tested);
}

Outcome missing_entry_is_stub(const History& history) {
  for (const Module driver : history.modules.with_role(Role::driver))
    if (const DriverTraits& traits = history.modules[driver].driver;
        !traits.has(DriverTrait::icd2) || !traits.has(DriverTrait::lacks_entries))
      return not_applicable();
  bool was_tested = false;
  for (const Call& call : history.calls) {
    // Without an object the call has no driver, and an older loader has no stub.
    const Module loader = history.modules[call.began->module].source;
    if (!is_lacked(call.entry().entry) || call.late || !names_its_driver(call) ||
        history.role(loader) != Role::loader || !has_icd2(history, loader))
      continue;
    const auto* crash = history.crash;
    if (crash && crash->address == 0 && history.around(*crash).call == &call)
      return broken(*crash, loader_at(history, crash), Harm::called_null_entry,
                    {{"entry", call.entry().name}});
    if (!call.ended || call.ended->code <= runtime_loader_errors) continue;
    if (!is_error(call) || (call.ended->code != 0 && call.ended->code != invalid_operation))
      return broken(*call.ended, loader_at(history, call.ended), Harm::wrong_stub_answer);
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
    outcome.breaches.push_back(
        {&dropped,
         dropped.module,
         Harm::release_dropped,
         {{"object", name_of(dropped.object)}, {"adapter", history.name(dropped.target)}}});
  if (const Call* child = parent_released_first(history))
    outcome.breaches.push_back({child->began, child->began->holder, Harm::parent_released_first});
  for (const Call& call : history.calls) {
    if (!is(call.op, StepClass::releases) || !drivers_are_visible(history)) continue;
    outcome.applies = true;
    if (call.late || !call.ended || call.answer || call.ended->code <= runtime_loader_errors ||
        history.during_exit(*call.ended))
      continue;
    outcome.breaches.push_back({call.ended, loader_at(history, call.ended), Harm::release_swallowed});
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
