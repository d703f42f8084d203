#include "explorer/generator.hpp"

namespace clshutdown::explorer {
namespace {

bool is_active(const Axis& axis, const Program& program) {
  return std::ranges::all_of(axis.needs, [&](std::size_t need) { return program[need] != 0; });
}

}  // namespace

Generator::Generator(std::uint64_t seed, bool exhaustive, Target target)
    : own_axes(axes(target)), random(seed), counts(exhaustive) {
  for (const Axis& axis : own_axes)
    for (std::uint8_t value = 0; value < axis.values; ++value) values.push_back({&axis, value});
  const auto rules_out = [](const Value& one, const Value& other) {
    const std::vector<std::size_t>& needs = other.axis->needs;
    return one.value == 0 && contains(needs, one.axis->offset);
  };
  for (const Value& one : values)
    for (const Value& other : values)
      covered.push_back(one.axis == other.axis || rules_out(one, other) || rules_out(other, one));
  mark_pairs({});
}

std::optional<Program> Generator::next() {
  if (counts) return count_on();
  return has_covered_pairs() ? vary() : cover_more_pairs();
}

std::optional<Program> Generator::count_on() {
  const std::optional<Program> current = counter;
  for (const Axis& axis : own_axes) {
    if (!counter || ++(*counter)[axis.offset] < axis.small_values) return current;
    (*counter)[axis.offset] = 0;
  }
  counter.reset();
  return current;
}

// Starts from one pair that is still open, and gives each other axis the value that covers the most.
Program Generator::cover_more_pairs() {
  Program program{};
  std::vector<std::size_t> chosen{first_open_pair / values.size(), first_open_pair % values.size()};
  const Value seeds[] = {values[chosen[0]], values[chosen[1]]};
  for (const Value& seed : seeds) program[seed.axis->offset] = seed.value;
  for (std::size_t first = 0; first < values.size(); first += values[first].axis->values) {
    const Axis& axis = *values[first].axis;
    if (&axis == seeds[0].axis || &axis == seeds[1].axis || !is_active(axis, program)) continue;
    const bool is_needed = std::ranges::any_of(
        seeds, [&](const Value& seed) { return contains(seed.axis->needs, axis.offset); });
    std::pair<std::size_t, std::size_t> best{0, 0};
    std::size_t best_place = first + (is_needed ? 1 : 0);
    for (std::size_t place = best_place; place < first + axis.values; ++place) {
      const auto opens = [&](std::size_t other) { return !covered[place * values.size() + other]; };
      const std::pair<std::size_t, std::size_t> gain{std::ranges::count_if(chosen, opens), below(1000)};
      if (gain > best) std::tie(best, best_place) = std::pair{gain, place};
    }
    program[axis.offset] = values[best_place].value;
    chosen.push_back(best_place);
  }
  mark_pairs(program);
  return program;
}

void Generator::mark_pairs(const Program& program) {
  std::vector<std::size_t> places;
  for (std::size_t place = 0; place < values.size(); ++place)
    if (const Value& one = values[place];
        program[one.axis->offset] == one.value && is_active(*one.axis, program))
      places.push_back(place);
  for (const std::size_t one : places)
    for (const std::size_t other : places) covered[one * values.size() + other] = true;
  while (first_open_pair < covered.size() && covered[first_open_pair]) ++first_open_pair;
}

std::uint8_t Generator::draw(const Axis& axis) {
  return static_cast<int>(below(100)) < axis.plain_percent ? 0
                                                           : static_cast<std::uint8_t>(below(axis.values));
}

Program Generator::vary() {
  Program program{};
  if (favourites.empty() || below(2) == 0) {
    for (const Axis& axis : own_axes) program[axis.offset] = draw(axis);
    return program;
  }
  // The newest favourites are the least explored.
  const std::size_t reach = below(favourites.size()) + 1;
  program = favourites[favourites.size() - 1 - below(reach)];
  for (std::size_t changes = 2 + below(6); changes > 0; --changes) {
    const Axis& axis = own_axes[below(own_axes.size())];
    program[axis.offset] = draw(axis);
  }
  return program;
}

}  // namespace clshutdown::explorer
