// Runs generated programs, and reports each new failure once.
#pragma once

#include <unordered_set>

#include "explorer/generator.hpp"
#include "explorer/shrinker.hpp"
#include "results/results.hpp"
#include "scenario/selection.hpp"

namespace clshutdown::explorer {

struct Settings {
  std::uint64_t seed = 1;
  std::size_t cases = 0;  // for this shard
  Shard shard;
  unsigned jobs = 1;
  bool exhaustive = false;
  Target target = Target::loader;
};

struct Group {
  Failure failure;
  std::size_t occurrences = 0;
};

class Explorer {
 public:
  // `found` gets each new group with the journal of its smallest program, and `advanced` each batch's totals.
  struct Listener {
    std::function<void(const Group&, const Evidence&)> found;
    std::function<void(const Exploration&, const std::vector<Group>&)> advanced;
  };

  Explorer(Engine& runner, const Settings& chosen, Listener to_tell);
  void explore();

  Exploration totals;
  std::vector<Group> groups;

 private:
  struct Trial {
    Program program;
    Case definition;
    bool ran = false;
    bool judged = false;
    std::uint64_t order = 0;
    std::vector<std::uint32_t> passages;  // that no earlier batch has seen
    std::vector<Symptom> symptoms;
    std::optional<Evidence> evidence;  // if no known failure explains them
  };

  std::vector<Trial> next_batch();
  void run(Trial& trial) const;
  void learn_from(Trial& trial);
  void add_group(const Trial& trial, Symptom symptom);
  std::size_t group_for(const Symptom& symptom, const Ingredients& ingredients) const;

  Engine& engine;
  Settings settings;
  Listener listener;
  Generator generator;
  std::unordered_set<std::uint64_t> programs;
  std::unordered_set<std::uint64_t> orders;
  std::unordered_set<std::uint32_t> passages;
};

}  // namespace clshutdown::explorer
