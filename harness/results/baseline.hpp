// What is known of a subject: its features, its findings, and the cases that cannot judge it. docs/formats.md
// describes the file.
#pragma once

#include "results/results.hpp"

namespace clshutdown {

class Baseline {
 public:
  // An empty path gives a baseline that knows nothing. Throws InputError.
  explicit Baseline(const Path& file);

  // Marks the result's known findings, and lists those that have gone.
  void apply(CaseResult& result) const;
  // Notes the features that have gone.
  void apply(Results& results) const;
  // Each id or pattern that names none of these cases, with its place in the file.
  std::vector<std::string> unmatched(const std::vector<Case>& cases) const;

 private:
  struct Entry {
    std::string rule;  // empty if it lists inconclusive cases
    std::string reason;
    std::string kind;        // empty for any
    std::uint64_t size = 0;  // of a leak; 0 for any
    bool intermittent = false;
    std::string place;

    bool covers(const Finding& finding) const;
  };
  std::vector<std::string> features;
  std::multimap<std::string, Entry> by_id;
  std::vector<std::pair<std::string, Entry>> by_pattern;
};

// A baseline under which these results would not fail. Each finding's message stands in for its reason.
std::string write_baseline(const Results& results);

}  // namespace clshutdown
