// Rules about what a loader loses each time that it is loaded and unloaded.
#include "rules/blame.hpp"
#include "rules/facts.hpp"
#include "rules/growth.hpp"

namespace clshutdown {
namespace kinds {

const FindingKind& leak = define({
    .name = "leak",
    .message = "each cycle loses {losses}",
    .remedy = "Give back what each cycle takes, when the library is unloaded or the objects are released.",
});
const FindingKind& failure_leak = define({
    .name = "failure-leak",
    .message = "the loader loses {losses} when {event}",
    .remedy = "Give back what a step has taken when a later step fails.",
});

}  // namespace kinds

namespace {

// In legacy mode a loader is bound to leave everything as it is. What a client, a mock or a vendor loses
// cannot be told from what the loader does.
bool only_the_loader_can_leak(const History& history) {
  return vendors_of(history).empty() && is_off(history, legacy_switch) &&
         !growth_of(history, Resource::objects) && unsound_by_design(history) == Module::none;
}

Outcome grows(const History& history, bool handles) {
  if (!only_the_loader_can_leak(history) || history.first<FailureInjected>()) return not_applicable();
  std::vector<Growth> growth = steady_growth(history);
  std::erase_if(
      growth, [&](const Growth& one) { return (one.last_count->resource == Resource::handles) != handles; });
  if (growth.empty())
    return held_if(was_measured(history, handles ? Resource::handles : Resource::heap_blocks));
  const Event& count = *growth.front().last_count;
  return broken_by_loader(history, count, kinds::leak, details_of(growth));
}

Outcome reload_leaks_nothing(const History& history) { return grows(history, false); }
Outcome reload_closes_handles(const History& history) { return grows(history, true); }

// What happened between two counts.
struct Round {
  const EventOf<FailureInjected>* failure;
  std::int64_t growth;
};

std::vector<Round> rounds_of(const History& history, Resource resource) {
  std::vector<Round> rounds;
  const EventOf<Measured>* earlier = nullptr;
  for (const auto& count : counts_of(history, resource)) {
    const auto* failure = history.last_before<FailureInjected>(count);
    if (earlier && failure && failure->at < earlier->at) failure = nullptr;
    rounds.push_back({failure, earlier ? static_cast<std::int64_t>(count.count - earlier->count) : 0});
    earlier = &count;
  }
  return rounds;
}

// A sweep takes each failure twice, and ends with two rounds that have none. The second of each pair counts.
Outcome failures_leak_nothing(const History& history) {
  if (!history.first<FailureInjected>() || !only_the_loader_can_leak(history)) return not_applicable();
  // Objects that the client could not release are no leak of the loader's.
  for (const Round& round : rounds_of(history, Resource::objects))
    if (round.growth != 0) return not_applicable();
  Outcome outcome = not_applicable();
  for (const Resource resource : {Resource::heap_blocks, Resource::handles}) {
    const std::vector<Round> rounds = rounds_of(history, resource);
    if (rounds.size() < 4 || rounds.back().failure || rounds[rounds.size() - 2].failure) continue;
    for (std::size_t at = 1; at < rounds.size(); ++at) {
      const auto* failure = rounds[at].failure;
      if (!failure || !rounds[at - 1].failure || rounds[at - 1].failure->nth != failure->nth) continue;
      if (const std::int64_t lost = rounds[at].growth - std::max<std::int64_t>(rounds.back().growth, 0);
          lost > 0)
        outcome.add(broken_by_loader(history, *failure, kinds::failure_leak,
                                     {{name_of(resource), std::to_string(lost)}}));
      outcome.applies = true;
    }
  }
  return outcome;
}

}  // namespace

Rules leak_rules() {
  return {
      {.id = "reload-leaks-nothing",
       .level = Level::advisory,
       .holds = "heap, threads and mappings do not grow with every reload",
       .basis = "good practice",
       .check = reload_leaks_nothing},
      {.id = "reload-closes-handles",
       .level = Level::advisory,
       .holds = "file descriptors and Windows handles do not grow with every reload",
       .basis = "good practice; a process runs out of descriptors long before it runs out of memory",
       .check = reload_closes_handles},
      {.id = "failures-leak-nothing",
       .level = Level::advisory,
       .holds =
           "a load in which a call fails loses no more heap blocks or handles than one in which none does",
       .basis = "good practice",
       .check = failures_leak_nothing},
  };
}

}  // namespace clshutdown
