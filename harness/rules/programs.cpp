// The rule about what a watched program does as it ends.
#include <tuple>

#include "rules/facts.hpp"
#include "rules/observations.hpp"
#include "text/compose.hpp"

namespace clshutdown {
namespace kinds {

#define CLSHUTDOWN_LATE_CALL "{caller} called {entry} {origin}"
#define CLSHUTDOWN_OTHER_CALLS "{entries?; that hook made {count} calls in all, of {entries}}"
#define CLSHUTDOWN_RELEASE_EARLIER "Release the objects, or empty the cache, before main ends."
#define CLSHUTDOWN_TOLERATE \
  " tolerate CL_INVALID_OPERATION (-59) there, which a loader gives once it has shut down."
#define CLSHUTDOWN_RELINK                                                                                    \
  " Or change the link order, so that the loader is finalised later: link this library with the loader, or " \
  "name the loader last (on Windows, first)."

const FindingKind& late_call = define({
    .name = "late-call",
    .message = "after main had ended, " CLSHUTDOWN_LATE_CALL
               ", and {returned?got {answer}|it never returned}" CLSHUTDOWN_OTHER_CALLS,
    .remedy = CLSHUTDOWN_RELEASE_EARLIER
    " The driver may have ended by now, and another link order or system may end the loader first; so at "
    "least" CLSHUTDOWN_TOLERATE,
});
const FindingKind& call_after_loader = define({
    .name = "call-after-loader",
    .message = "after the loader had been finalised, " CLSHUTDOWN_LATE_CALL
               ", and {returned?got {answer}|it never returned}; a loader that shuts down will answer "
               "-59" CLSHUTDOWN_OTHER_CALLS,
    .remedy = CLSHUTDOWN_RELEASE_EARLIER " Or" CLSHUTDOWN_TOLERATE CLSHUTDOWN_RELINK,
});
const FindingKind& refused_after_loader = define({
    .name = "refused-after-loader",
    .message = "after the loader had been finalised, " CLSHUTDOWN_LATE_CALL
               ", and got {answer}" CLSHUTDOWN_OTHER_CALLS,
    .remedy = CLSHUTDOWN_RELEASE_EARLIER " Or" CLSHUTDOWN_TOLERATE CLSHUTDOWN_RELINK,
});
const FindingKind& called_closed_loader = define({
    .name = "called-closed-loader",
    .message = "{caller} called {entry} in a loader that had been unloaded",
    .remedy = "Keep the loader open for as long as any pointer to one of its functions is in use.",
});
const FindingKind& thread_in_opencl = define({
    .name = "thread-in-opencl",
    .message = "while the program was ending, {caller} had another thread in {entry}",
    .remedy = "Stop and join each thread that uses OpenCL before main ends. Exit destroys the driver's state "
              "under it.",
});

}  // namespace kinds

namespace {

// The late calls that one hook has made. They are mended together.
struct Group {
  const Call* shown = nullptr;  // the first that failed, or else the first
  Module owner = Module::none;
  Hook hook{};
  bool is_after_loader = false;
  std::vector<std::string> entries;
  std::uint64_t count = 0;
};

bool has_failed(const Call& call) { return call.ended && call.has_failed(); }

// A scenario's step says what the probe finds out in a watched program.
CalledLate circumstances_of(const Call& call, const History& history) {
  if (call.watched) return *call.watched;
  const auto* step = history.around(*call.began).step;
  CalledLate late{
      .hook = step ? step->hook : Hook::thread, .owner = step ? step->module : Module::none, .count = 1};
  for (const Module loader : history.modules.with_role(Role::loader))
    if (history.last_before<Finalised>(*call.began, loader) && !loader_is_up(history, call))
      late.finalised.add(loader);
  return late;
}

std::vector<Group> groups_of_late_calls(const History& history) {
  std::vector<Group> groups;
  std::map<std::tuple<Module, Hook, std::uint64_t>, std::size_t> places;
  for (const Call& call : history.calls) {
    if (!call.late || (!call.watched && !history.during_exit(*call.began))) continue;
    const CalledLate late = circumstances_of(call, history);
    const Module owner = is_client(history.role(late.owner)) ? late.owner : call.began->module;
    const std::size_t place =
        places.try_emplace({owner, late.hook, late.hook_address}, groups.size()).first->second;
    if (place == groups.size()) groups.push_back({&call, owner, late.hook});
    Group& group = groups[place];
    if (has_failed(call) && !has_failed(*group.shown)) group.shown = &call;
    const Module loader = call.watched ? call.began->owner : history.modules[call.began->module].source;
    group.is_after_loader = group.is_after_loader || late.finalised.has(loader);
    if (!contains(group.entries, call.name())) group.entries.emplace_back(call.name());
    group.count += late.count;
  }
  return groups;
}

const FindingKind& kind_of(const Group& group, const History& history) {
  if (group.hook == Hook::thread) return kinds::thread_in_opencl;
  if (group.hook == Hook::run || goes_to_closed_loader(history, *group.shown))
    return kinds::called_closed_loader;
  if (!group.is_after_loader) return kinds::late_call;
  return has_failed(*group.shown) ? kinds::refused_after_loader : kinds::call_after_loader;
}

Violation violation_of(const Group& group, const History& history) {
  const Call& call = *group.shown;
  const CalledLate late = circumstances_of(call, history);
  return {call.watched ? static_cast<const Event*>(call.watched) : call.began,
          group.owner,
          kind_of(group, history),
          {{"caller", history.name(call.began->module)},
           {"entry", call.name()},
           {"returned", truth(call.ended)},
           {"answer", answer_to(call)},
           {"hook", name_of(late.hook)},
           {"origin", describe_origin(late.hook, late.is_handler, late.owner, history.header)},
           {"entries", group.count == 1 ? "" : join(group.entries, ", ")},
           {"count", std::to_string(group.count)}}};
}

Outcome no_late_calls(const History& history) {
  if (!history.header.blames_late_calls) return not_applicable();
  Outcome outcome;
  for (const Group& group : groups_of_late_calls(history))
    outcome.violations.push_back(violation_of(group, history));
  for (const auto& busy : history.all<StillInCall>()) {
    const auto is_told = [&](const Violation& one) {
      return one.is(kinds::thread_in_opencl) && one.blamed == busy.module;
    };
    if (std::ranges::none_of(outcome.violations, is_told))
      outcome.violations.push_back({&busy,
                                    busy.module,
                                    kinds::thread_in_opencl,
                                    {{"caller", history.name(busy.module)},
                                     {"entry", info_of(busy.entry).name},
                                     {"hook", name_of(Hook::thread)}}});
  }
  return outcome;
}

}  // namespace

Rules program_rules() {
  return {
      {.id = "no-late-calls",
       .level = Level::advisory,
       .holds = "a watched program or library makes no OpenCL call, on any thread, once its main has ended "
                "or it has "
                "closed its loader",
       .basis = "the OpenCL specification, appendix A, leaves the use of OpenCL from global destructors "
                "implementation-defined",
       .check = no_late_calls,
       .classes = {RuleClass::judges_programs}},
  };
}

}  // namespace clshutdown
