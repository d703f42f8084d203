// A subject's known findings. docs/formats.md describes the file.
#pragma once

#include "results/results.hpp"

namespace clshutdown {

class Baseline {
 public:
  // An empty path gives a baseline that knows nothing. Throws InputError.
  explicit Baseline(const Path& file);

  // Marks the result's known findings, and lists those that have gone.
  void apply(CaseResult& result) const;

 private:
  struct Known {
    std::string rule;
    std::string reason;
    bool intermittent = false;
  };
  std::multimap<std::string, Known> by_id;
  std::vector<std::pair<std::string, Known>> by_pattern;
};

// A baseline under which these results would not fail. Each finding's message stands in for its reason.
std::string write_baseline(const Results& results);

}  // namespace clshutdown
