// Rules about the answers that a loader gives by itself, because no object names a driver.
#include "rules/blame.hpp"
#include "rules/facts.hpp"

namespace clshutdown {
namespace kinds {

const FindingKind& null_not_refused = define({
    .name = "null-not-refused",
    .message = "without an object, {event}{due?, and {due} is due}",
    .remedy = "Check the object for null before dispatching, and return the error for its kind.",
    .item = "{entry}",
});
const FindingKind& wrong_default = define({
    .name = "wrong-default",
    .message = "{entry} without a platform went to {other}, and the first platform is that of {driver}",
    .remedy = "Send a call without a platform to the first platform of the list.",
    .item = "{entry}",
});
const FindingKind& first_call_differs = define({
    .name = "first-call-differs",
    .message = "as the first call, {event}; after the platforms were listed, {later}",
    .remedy = "Answer a program's first call as any later one.",
});
const FindingKind& wrong_own_answer = define({
    .name = "wrong-own-answer",
    .message = "{event}",
    .check = "{wanted}",
});

}  // namespace kinds

namespace {

Outcome null_objects_are_refused(const History& history) {
  Outcome outcome = not_applicable();
  for (const Call& call : history.calls) {
    const CallBegan& sent = *call.began;
    if (sent.refusal == 0 || loader_answers(sent.entry) || !loader_is_up(history, call)) continue;
    if (sent.takes_default && call.answer) continue;
    const bool has_one_answer = call.has_code() && !sent.takes_default;
    if (call.answer || !call.has_failed() || (has_one_answer && call.ended->code != sent.refusal))
      outcome.add(broken_by_loader(history, *call.ended, kinds::null_not_refused,
                                   {{"due", has_one_answer ? std::to_string(sent.refusal) : ""}}));
    outcome.applies = true;
  }
  return outcome;
}

// The driver of the first platform in the latest list that this client got, or none.
Module first_listed_driver(const History& history, const Call& call) {
  const auto* listed = history.last_before<PlatformsListed>(*call.began, call.began->module);
  if (!listed || call.began->is_first || listed->count == 0) return Module::none;
  const EventOf<PlatformSeen>* seen = history.last_before<PlatformSeen>(*listed, listed->module);
  for (std::uint32_t back = 1; seen && back < listed->count; ++back)
    seen = history.last_before<PlatformSeen>(*seen, listed->module);
  return seen ? seen->target : Module::none;
}

Outcome default_platform_is_first(const History& history) {
  if (history.header.switches.contains(default_platform_switch)) return not_applicable();
  Outcome outcome = not_applicable();
  for (const Call& call : history.calls) {
    if (!call.began->takes_default || !call.answer || loader_answers(call.began->entry)) continue;
    const Module first = first_listed_driver(history, call);
    if (first == Module::none) continue;
    if (call.answer->module != first)
      outcome.add(broken(*call.answer, loader_at(history, call.began), kinds::wrong_default,
                         {{"entry", call.entry().name},
                          {"other", history.name(call.answer->module)},
                          {"driver", history.name(first)}}));
    outcome.applies = true;
  }
  return outcome;
}

Outcome first_call_is_like_any(const History& history) {
  Outcome outcome = not_applicable();
  for (auto call = history.calls.begin(); call != history.calls.end(); ++call) {
    if (!call->began->is_first || !loader_is_up(history, *call)) continue;
    // The same step lists the platforms, and then makes the call again.
    const auto again =
        std::find_if(std::min(call + 2, history.calls.end()), history.calls.end(), [&](const Call& later) {
          return later.began->thread == call->began->thread && later.began->entry == call->began->entry;
        });
    if (again == history.calls.end() || !loader_is_up(history, *again) ||
        history.last_before<FailureInjected>(*again->ended))
      continue;
    if (again->ended->code != call->ended->code || again->ended->gave_pointer != call->ended->gave_pointer)
      outcome.add(broken_by_loader(history, *call->ended, kinds::first_call_differs,
                                   {{"later", history.says(*again->ended)}}));
    outcome.applies = true;
  }
  return outcome;
}

// The client lists the platforms just before it asks, which shows whether the loader is up.
Outcome loader_answers_are_right(const History& history) {
  Outcome outcome = not_applicable();
  for (const auto& answer : history.all<LoaderAnswered>()) {
    const auto* listed = history.last_before<PlatformsListed>(answer, answer.module);
    const bool is_up = listed && (listed->code == 0 || listed->code == platform_not_found) &&
                       !history.during_exit(answer) && !history.around(answer).in_teardown;
    if (!is_up || history.last_before<FailureInjected>(answer)) continue;
    if (!answer.right)
      outcome.add(broken_by_loader(history, answer, kinds::wrong_own_answer,
                                   {{"wanted", std::string(answer.wanted.view())}}));
    outcome.applies = true;
  }
  return outcome;
}

}  // namespace

Rules own_answer_rules() {
  return {
      {.id = "null-objects-are-refused",
       .level = Level::spec,
       .holds = "a call on a null object reaches no driver, and gets the error for that kind of object",
       .basis = "cl_khr_icd, the resolved issue on NULL objects" CLSHUTDOWN_INFORMATIVE,
       .check = null_objects_are_refused},
      {.id = "default-platform-is-first",
       .level = Level::spec,
       .holds =
           "a call without a platform, if it reaches a driver at all, reaches that of the first platform",
       .basis = "cl_khr_icd, the resolved issue on a NULL platform" CLSHUTDOWN_INFORMATIVE,
       .check = default_platform_is_first},
      {.id = "first-call-is-like-any",
       .level = Level::safety,
       .holds = "a call gets the same answer as the first of the process, or after a reload, as once the "
                "platforms are listed",
       .basis = "no specification demands this, but OpenCL has no function that a program must call first",
       .check = first_call_is_like_any},
      {.id = "loader-answers-are-right",
       .level = Level::spec,
       .holds = "clGetPlatformIDs checks its arguments and keeps within its list, look-ups lead to the right "
                "driver, and clGetICDLoaderInfoOCLICD is a proper query",
       .basis =
           "the OpenCL API specification, clGetPlatformIDs and CL_PLATFORM_ICD_SUFFIX_KHR; cl_loader_info"
           "; that a look-up goes to the driver with that suffix is inferred from what the suffix is for",
       .check = loader_answers_are_right},
  };
}

}  // namespace clshutdown
