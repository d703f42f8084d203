// The sequence of programs: every pair of axis values first, then variations on those that showed something
// new.
#pragma once

#include <optional>
#include <random>

#include "explorer/axes.hpp"

namespace clshutdown::explorer {

class Generator {
 public:
  // An exhaustive generator counts through the axes' small values instead, and then ends.
  Generator(std::uint64_t seed, bool exhaustive, Target target = Target::loader);

  std::optional<Program> next();
  void favour(const Program& program) { favourites.push_back(program); }
  bool has_covered_pairs() const { return first_open_pair == covered.size(); }

 private:
  // The standard's distributions differ between libraries; its engines do not.
  std::size_t below(std::size_t limit) { return static_cast<std::size_t>(random() % limit); }
  std::uint8_t draw(const Axis& axis);
  std::optional<Program> count_on();
  Program cover_more_pairs();
  void mark_pairs(const Program& program);
  Program vary();

  struct Value {
    const Axis* axis;
    std::uint8_t value;
  };
  const std::vector<Axis>& own_axes;
  std::mt19937_64 random;
  bool counts;
  std::optional<Program> counter = Program{};
  std::vector<Value> values;
  std::vector<bool> covered;  // by two places in `values`
  std::size_t first_open_pair = 0;
  std::vector<Program> favourites;
};

}  // namespace clshutdown::explorer
