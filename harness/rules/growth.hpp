// What a process loses with each cycle of loading and unloading, or of making and releasing.
#pragma once

#include "rules/rule.hpp"

namespace clshutdown {

struct Growth {
  const EventOf<Measured>* last_count;
  std::uint64_t per_cycle;
};

Events<Measured> counts_of(const History& history, Resource resource);
// Whether the resource was counted often enough to see it grow.
bool was_measured(const History& history, Resource resource);
// If it grew by `least` or more in every cycle after the first few, in which caches fill.
std::optional<Growth> growth_of(const History& history, Resource resource, std::uint64_t least = 1);
// Each of the process's own resources that did.
std::vector<Growth> steady_growth(const History& history);
// Each resource's loss, by its name.
Details details_of(const std::vector<Growth>& growth);

}  // namespace clshutdown
