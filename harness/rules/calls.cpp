// Rules about the answers that calls get. They compare with what the mock driver saw.
#include "rules/facts.hpp"

namespace clshutdown {
namespace {

bool driver_is_visible(const History& history) { return !is_driver(history.definition.vendors_module()); }

bool loader_answers_itself(Entry entry) {
  return entry == Entry::clGetPlatformIDs || entry == Entry::clUnloadCompiler ||
         entry == Entry::clGetExtensionFunctionAddress ||
         entry == Entry::clGetExtensionFunctionAddressForPlatform;
}

bool is_error(const Call& call) {
  const bool has_code = call.entry().result == Result::STATUS || call.entry().result == Result::OBJECT;
  return !call.ended->flag && (!has_code || call.ended->code < 0);
}

Breaches late_call_answers(const History& history) {
  for (const Call& call : history.calls) {
    if (!call.late || !call.ended || loader_answers_itself(call.entry().entry) || !driver_is_visible(history))
      continue;
    const std::string returned = history.says(*call.ended);
    if (call.answer && call.answer->code != call.ended->code)
      return broken(*call.ended, "the late {}, but the driver answered {}", returned, call.answer->code);
    if (!call.answer && !is_error(call))
      return broken(*call.ended, "the late {}, and reached no driver", returned);
  }
  return {};
}

Breaches missing_entry_is_stub(const History& history) {
  const std::vector<DriverTraits>& drivers = history.definition.drivers;
  const auto lacks = [](DriverTraits one) {
    return one.has(DriverTrait::icd2) && one.has(DriverTrait::lacks_entries);
  };
  if (!has_icd2(history) || !std::all_of(drivers.begin(), drivers.end(), lacks)) return {};
  for (const Call& call : history.calls) {
    if (!is_lacked(call.entry().entry) || call.late) continue;
    const Line* crash = history.crash;
    if (crash && crash->value == 0 && history.around(*crash).call == &call)
      return broken(*crash, "{}, which the driver lacks, was called through a null pointer",
                    call.entry().name);
    if (!call.ended) continue;
    if (!is_error(call) || (call.ended->code != 0 && call.ended->code != invalid_operation))
      return broken(*call.ended, "the driver lacks it, but {}", history.says(*call.ended));
  }
  return {};
}

const Line* parent_released_first(const History& history) {
  std::uint32_t without_context = 0;
  for (const Call& call : history.calls) {
    const Module holder = call.began->target;
    if (call.op == Op::create) without_context &= ~bit(holder);
    if (call.op != Op::release || holder == call.began->module) continue;
    const Entry entry = call.entry().entry;
    if (entry == Entry::clReleaseContext)
      without_context |= bit(holder);
    else if (entry != Entry::clReleaseDevice && (without_context & bit(holder)) != 0)
      return call.began;
  }
  return nullptr;
}

Breaches releases_arrive(const History& history) {
  Breaches breaches;
  for (const Line& dropped : history.all(Kind::release_dropped))
    breaches.push_back({&dropped,
                        compose("{} released its {} after {} had gone", history.name(dropped.module),
                                names_of<Object>()[dropped.index], history.name(dropped.target)),
                        Blame::client});
  if (const Line* child = parent_released_first(history))
    breaches.push_back({child,
                        compose("{} released its context before a child of it", history.name(child->target)),
                        Blame::client});
  for (const Call& call : history.calls) {
    const bool is_meant = call.op == Op::release || call.op == Op::release_all;
    if (!is_meant || call.late || !call.ended || call.answer || !driver_is_visible(history)) continue;
    breaches.push_back({call.ended, compose("{}, and reached no driver", history.says(*call.ended))});
    break;
  }
  return breaches;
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
       "cl_khr_icd, \"Issues\", on entry points outside the dispatch table", missing_entry_is_stub},
      {"releases-arrive", Level::advisory,
       "each object's release reaches the driver before the client's adapter goes, children before parents",
       "good practice; a dropped release leaks, and hides leaks from a checker", releases_arrive},
  };
}

}  // namespace clshutdown
