#include "rules/growth.hpp"

namespace clshutdown {
namespace {

constexpr std::size_t warm_up_cycles = 2;
constexpr std::size_t fewest_cycles_compared = 3;

Events<Measured> counts_of(const History& history, Resource resource) {
  Events<Measured> counts;
  for (const auto& count : history.all<Measured>())
    if (count.resource == resource) counts.add(count);
  return counts;
}

}  // namespace

bool was_measured(const History& history, Resource resource) {
  return counts_of(history, resource).size() >= warm_up_cycles + fewest_cycles_compared;
}

std::vector<Growth> steady_growth(const History& history) {
  std::vector<Growth> growth;
  if (!history.first<Measured>()) return growth;
  for (const Resource resource : values_of<Resource>()) {
    if (!was_measured(history, resource)) continue;
    const Events<Measured> counts = counts_of(history, resource);
    bool grows = true;
    for (std::size_t cycle = warm_up_cycles; cycle < counts.size(); ++cycle)
      grows = grows && counts[cycle].count > counts[cycle - 1].count;
    // Bytes that grow while the blocks do not may be the allocator's rounding, or a debug heap's headers.
    if (!grows || (resource == Resource::heap_bytes && growth.empty())) continue;
    const std::uint64_t lost = counts.back().count - counts[warm_up_cycles - 1].count;
    growth.push_back({&counts.back(), lost / (counts.size() - warm_up_cycles)});
  }
  return growth;
}

Details details_of(const std::vector<Growth>& growth) {
  Details details;
  for (const Growth& one : growth) details[name_of(one.last_count->resource)] = std::to_string(one.per_cycle);
  return details;
}

}  // namespace clshutdown
