// Rules about what a watched program or library does differently once its stack turns against it.
#include "rules/blame.hpp"
#include "text/compose.hpp"

namespace clshutdown {

namespace kinds {

#define CLSHUTDOWN_BE_QUIET                                                                               \
  "Ignore CL_INVALID_OPERATION (-59) from a call that a destructor makes, or release the objects before " \
  "main ends."

const FindingKind& status_changed = define({
    .name = "status-changed",
    .is_damage = true,
    .message = "{entry?after {entry} had been refused, }{blamed} ended with status {status}, not {usual}",
    .remedy = "{after-refusal?" CLSHUTDOWN_BE_QUIET "}",
    .check = "{entry?after-refusal}",
});

#define CLSHUTDOWN_NEW_LINES "it printed \"{line}\"{more?, and {more#more line}}"

const FindingKind& complaint = define({
    .name = "complaint",
    .message = "once {entry?{entry}|its late calls} had been refused, " CLSHUTDOWN_NEW_LINES,
    .remedy = CLSHUTDOWN_BE_QUIET,
});

const FindingKind& new_output = define({
    .name = "new-output",
    .message = "when {slow?the exit was slow|freed memory was poisoned}, " CLSHUTDOWN_NEW_LINES,
});

}  // namespace kinds

namespace {

std::vector<const Call*> refused_calls(const History& history) {
  std::vector<const Call*> refused;
  for (const Call& call : history.calls)
    if (call.watched && call.was_refused()) refused.push_back(&call);
  return refused;
}

// A program may have its own reasons to choose another status in an exit handler, as a leak checker does.
Outcome status_is_kept(const History& history) {
  const Header& header = history.header;
  const Ending& ending = history.ending;
  if (!header.watched || header.lacks_opencl() || !history.exit) return not_applicable();
  if (history.crash || !ending.has_exited() || non_client_that_changed_status(history) != Module::none)
    return held();
  const bool differs =
      header.had_usual_status && header.usual_status && ending.status != *header.usual_status;
  const auto* change = history.first<StatusChanged>();
  Details details{{"status", std::to_string(ending.status)}};
  for (const Call* call : refused_calls(history))
    if (!change || call->ended->at < change->at) details["entry"] = call->name();
  const bool is_of_a_library = history.first<StepTaken>() != nullptr;
  if (change && (differs || is_of_a_library || details.contains("entry"))) {
    details["usual"] = std::to_string(change->before);
    return broken(*change, change->module, kinds::status_changed, details);
  }
  if (!differs) return held();
  details["usual"] = std::to_string(header.usual_status.value_or(0));
  return broken(*history.exit, judged_client(history), kinds::status_changed, details);
}

// The refused call that the output is about, if the hooks that had one leave no doubt.
const Call* call_complained_of(const History& history) {
  const std::string output = join(history.header.new_output, "\n");
  std::vector<const Call*> calls = refused_calls(history);
  const auto is_named = [&](const Call* call) { return output.find(call->name()) != std::string::npos; };
  if (std::ranges::any_of(calls, is_named)) std::erase_if(calls, std::not_fn(is_named));
  for (const Call* call : calls)
    if (call->watched->owner != calls[0]->watched->owner ||
        call->watched->hook_address != calls[0]->watched->hook_address)
      return nullptr;
  return calls.empty() ? nullptr : calls[0];
}

Outcome ends_quietly(const History& history) {
  const Header& header = history.header;
  if (header.provocation == Provocation::none || header.lacks_opencl() || !history.exit)
    return not_applicable();
  if (header.new_output.empty()) return held();
  Details details{{"line", header.new_output[0].substr(0, 200)},
                  {"more", std::to_string(header.new_output.size() - 1)},

                  {"slow", truth(header.provocation == Provocation::slow_exit)}};
  if (header.provocation != Provocation::refusal)
    return broken(*history.exit, judged_client(history), kinds::new_output, details);
  const Call* call = call_complained_of(history);
  if (!call) return broken(*history.exit, judged_client(history), kinds::complaint, details);
  details.insert({{"entry", call->name()}, {"hook", name_of(call->watched->hook)}});
  const Module owner = call->watched->owner;
  return broken(*call->watched, is_client(history.role(owner)) ? owner : call->began->module,
                kinds::complaint, details);
}

}  // namespace

Rules provoked_rules() {
  return {
      {.id = "status-is-kept",
       .level = Level::safety,
       .holds = "a refused call, a slow exit or poisoned memory does not change the status with which a "
                "watched program or a library's host ends",
       .basis = "no specification demands this, but whoever started the program takes its finished work for "
                "a failure",
       .check = status_is_kept,
       .classes = {RuleClass::judges_programs}},
      {.id = "ends-quietly",
       .level = Level::advisory,
       .holds = "a refused call, a slow exit or poisoned memory makes a program or library print nothing new",
       .basis = "good practice; its users see errors at each exit, about which they can do nothing",
       .check = ends_quietly,
       .classes = {RuleClass::judges_programs}},
  };
}

}  // namespace clshutdown
