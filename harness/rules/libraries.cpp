// Rules about a library under test that is used, or loaded, more than once.
#include "rules/blame.hpp"
#include "rules/growth.hpp"
#include "text/compose.hpp"

namespace clshutdown {

namespace kinds {

const FindingKind& library_failed = define({
    .name = "library-failed",
    .message = "{blamed} returned {status} when it was called {occasion}, although a first call in a plain "
               "process succeeds",
    .item = "{occasion}",
});

const FindingKind& called_while_loading = define({
    .name = "called-while-loading",
    .message = "{blamed} called {entry} while it was being loaded",
    .remedy = "Start OpenCL on first use, and not from a constructor or DllMain.",
});

const FindingKind& objects_lost = define({
    .name = "objects-lost",
    .message = "each time that {blamed} is loaded and unloaded, it loses the {object} that {entry} has made",
    .remedy = "Release the objects when the library is unloaded.",
    .item = "{entry}",
});

}  // namespace kinds

namespace {

const char* occasion_of(const EventOf<LibraryReturned>& result, const History& history) {
  const Event* earlier = history.last_before<LibraryReturned>(result);
  const auto follows = [&](const Event* event) { return event && earlier && event->at > earlier->at; };
  if (follows(history.last_before<CloseEnded>(result))) return "after it had been closed and opened again";
  if (follows(history.last_before<ChildEnded>(result))) return "after a forked child had ended";
  if (history.first<Stalled>()) return "on two threads at once";
  if (result.thread != (earlier ? earlier->thread : 0)) return "on another thread";
  return earlier ? "a second time" : "with these links";
}

Outcome library_works_again(const History& history) {
  if (history.header.lacks_opencl()) return not_applicable();
  Outcome outcome = held_if(history.first<LibraryReturned>());
  for (const auto& result : history.all<LibraryReturned>())
    if (result.status != 0 && !history.during_exit(result))
      return {.violations = {{.event = &result,
                              .blamed = result.target,
                              .kind = kinds::library_failed,
                              .details = {{"status", std::to_string(result.status)},
                                          {"occasion", occasion_of(result, history)}},
                              .only_advisory = history.first<Stalled>() != nullptr}}};
  return outcome;
}

Outcome loading_starts_nothing(const History& history) {
  if (!history.header.watched || !history.first<StepTaken>()) return not_applicable();
  const auto* first = history.first<FirstCalled>();
  if (!first || history.during_exit(*first) || history.last_before<CloseBegan>(*first)) return held();
  if (const Event* call = history.first_step(Op::call); call && call->at < first->at) return held();
  return broken(*first, first->module, kinds::called_while_loading, {{"entry", info_of(first->entry).name}});
}

// Each load has an event of its own for a place, unless the library comes back at the same address.
Outcome lost_objects(const History& history, std::size_t cycles) {
  std::map<Entry, std::uint64_t> live;
  Outcome outcome;
  for (const auto& made : history.all<ObjectsMade>()) {
    const std::uint64_t before = live[made.entry];
    if ((live[made.entry] += made.live) >= cycles && before < cycles)
      outcome.add(broken(made, judged_client(history), kinds::objects_lost,
                         {{"object", name_of(made.object)}, {"entry", info_of(made.entry).name}}));
  }
  return outcome;
}

// What the process has lost in a cycle, on average over the last four. The dynamic linker's own tables go up
// and down, so no count need rise each time.
std::vector<Growth> net_growth(const History& history) {
  constexpr std::size_t cycles = 4;
  std::vector<Growth> growth;
  for (const Resource resource : {Resource::heap_blocks, Resource::heap_bytes, Resource::handles}) {
    const Events<Measured> counts = counts_of(history, resource);
    if (counts.size() <= cycles) continue;
    const std::uint64_t before = counts[counts.size() - 1 - cycles].count;
    if (counts.back().count >= before + cycles)
      growth.push_back({&counts.back(), (counts.back().count - before) / cycles});
  }
  return growth;
}

Outcome library_reload_leaks_nothing(const History& history) {
  const Module library = judged_client(history);
  if (!history.header.watched || !was_measured(history, Resource::threads)) return not_applicable();
  for (const auto& close : history.closes)
    if (close.target == library && close.mapped.has(library)) return not_applicable();
  Outcome outcome = lost_objects(history, history.closes.size());
  const std::vector<Growth> growth = net_growth(history);
  bool is_own = false;
  for (const auto& top : history.all<DeedFrame>()) is_own = is_own || is_clients_growing_site(history, top);
  if (!growth.empty() && is_own)
    outcome.add(broken(*growth.front().last_count, library, kinds::leak, details_of(growth)));
  return outcome;
}

}  // namespace

Rules library_rules() {
  return {
      {.id = "library-works-again",
       .level = Level::safety,
       .holds = "a library's function succeeds each time: called again, from another thread, after a fork, "
                "and after a reload (advisory for first calls on two threads at once)",
       .basis = "no specification demands this, but a host that does any of these gets a failure",
       .check = library_works_again,
       .classes = {RuleClass::judges_programs}},
      {.id = "loading-starts-nothing",
       .level = Level::advisory,
       .holds = "a library makes no OpenCL call before its function is first called",
       .basis = "good practice; a host that forks after loading it inherits a driver that has started, and "
                "on Windows a driver that starts threads can deadlock under the loader lock",
       .check = loading_starts_nothing,
       .classes = {RuleClass::judges_programs}},
      {.id = "library-reload-leaks-nothing",
       .level = Level::advisory,
       .holds = "a library loses no objects, heap or handles each time that it is loaded and unloaded",
       .basis = "good practice; no specification forbids a leak",
       .check = library_reload_leaks_nothing,
       .classes = {RuleClass::judges_programs}},
  };
}

}  // namespace clshutdown
