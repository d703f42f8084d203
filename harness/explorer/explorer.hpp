// Runs generated programs, and reports each new failure once.
#pragma once

#include <unordered_set>

#include "engine/engine.hpp"
#include "explorer/generator.hpp"
#include "explorer/tags.hpp"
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

// The programs that show one cause.
struct Group {
  std::string id;
  Finding finding;  // in its smallest program
  Tags tags;        // of that program
  std::size_t occurrences = 0;
};

class Explorer {
 public:
  // `found` gets the smallest program of each new group, and `advanced` each batch's totals.
  struct Listener {
    std::function<void(const Evidence&)> found;
    std::function<void(const Exploration&, const std::vector<Group>&)> advanced;
  };

  Explorer(Engine& runner, const Settings& chosen, Listener to_tell);
  void explore();

  Exploration totals;
  std::vector<Group> groups;

 private:
  struct Sample {
    Program program;
    Case definition;
    bool ran = false;
    bool judged = false;
    std::uint64_t order = 0;
    std::vector<std::uint32_t> passages;  // that no earlier batch has seen
    std::vector<Finding> findings;
    std::optional<Evidence> evidence;  // if no group explains them
  };

  std::vector<Sample> next_batch();
  void run(Sample& sample) const;
  void learn_from(Sample& sample);
  std::size_t add_group(const Sample& sample, const Finding& finding);
  std::size_t group_for(const Finding& finding) const;

  Engine& engine;
  Settings settings;
  Listener listener;
  Generator generator;
  std::unordered_set<std::uint64_t> programs;
  std::unordered_set<std::uint64_t> orders;
  std::unordered_set<std::uint32_t> passages;
};

}  // namespace clshutdown::explorer
