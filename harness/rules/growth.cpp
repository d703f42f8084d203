#include "rules/growth.hpp"

namespace clshutdown {
namespace {

constexpr std::size_t warm_up_cycles = 2;
constexpr std::size_t fewest_cycles_compared = 3;
constexpr std::size_t fewest_cycles_compared_in_pairs = 8;
// Fewer bytes, while the blocks do not grow, may be the allocator's rounding or a debug heap's headers.
constexpr std::uint64_t fewest_bytes_of_a_growing_block = 256;

}  // namespace

Events<Measured> counts_of(const History& history, Resource resource) {
  Events<Measured> counts;
  for (const auto& count : history.all<Measured>())
    if (count.resource == resource) counts.add(count);
  return counts;
}

bool was_measured(const History& history, Resource resource) {
  const bool is_heap = resource == Resource::heap_blocks || resource == Resource::heap_bytes;
  if (is_heap && !history.header.observed.has(Instrument::heap)) return false;
  return counts_of(history, resource).size() >= warm_up_cycles + fewest_cycles_compared;
}

std::optional<Growth> growth_of(const History& history, Resource resource, std::uint64_t least) {
  if (!was_measured(history, resource)) return std::nullopt;
  const Events<Measured> counts = counts_of(history, resource);
  // The dynamic linker's own tables go up and down from one load to the next.
  const std::size_t stride = counts.size() >= fewest_cycles_compared_in_pairs ? 2 : 1;
  for (std::size_t cycle = warm_up_cycles - 1 + stride; cycle < counts.size(); ++cycle)
    if (counts[cycle].count < counts[cycle - stride].count + stride * least) return std::nullopt;
  const std::uint64_t lost = counts.back().count - counts[warm_up_cycles - 1].count;
  return Growth{&counts.back(), lost / (counts.size() - warm_up_cycles)};
}

std::vector<Growth> steady_growth(const History& history) {
  std::vector<Growth> growth;
  if (!history.first<Measured>()) return growth;
  for (const Resource resource : values_of<Resource>()) {
    if (resource == Resource::objects || resource == Resource::loaders_share) continue;
    const bool is_bytes_alone = resource == Resource::heap_bytes && growth.empty();
    if (const auto one = growth_of(history, resource, is_bytes_alone ? fewest_bytes_of_a_growing_block : 1))
      growth.push_back(*one);
  }
  return growth;
}

Details details_of(const std::vector<Growth>& growth) {
  Details details;
  for (const Growth& one : growth) details[name_of(one.last_count->resource)] = std::to_string(one.per_cycle);
  return details;
}

}  // namespace clshutdown
