// What is known of a subject: its features, its findings, and the cases that cannot judge it. docs/formats.md
// describes the file.
#pragma once

#include "results/results.hpp"

namespace clshutdown {

inline constexpr int baseline_format = 2;

// A [[known]] or an [[inconclusive]] table.
struct BaselineEntry {
  bool is_of_findings = true;
  std::string cause;  // empty for any
  std::string rule;   // with a cause, the one that must be checked before it counts as gone
  std::vector<std::string> narrower_rules;  // that it covers too
  std::string kind;                         // empty for any
  std::uint64_t size = 0;                   // of a leak; 0 for any
  std::string reason;
  bool intermittent = false;
  std::vector<std::string> cases;
  std::vector<std::string> except;
  std::vector<std::string> places;  // of each of its cases, as "file:line"

  // In one of its own cases.
  bool covers(const Finding& finding) const;
  // Whether that result of one of its cases shows that it no longer holds there.
  bool has_gone(const CaseResult& result) const;
};

class Baseline {
 public:
  // No file gives a baseline that knows nothing. Throws InputError.
  explicit Baseline(const std::vector<std::string>& files = {});
  // Adds what a file with this text knows. Throws InputError.
  void read(std::string_view text, const std::string& file_name);

  // Marks the result's known findings, and lists those that have gone.
  void apply(CaseResult& result) const;
  // Notes the features that have gone.
  void apply(Results& results) const;
  // Each id or pattern that names none of these cases, with its place in the file.
  std::vector<std::string> unmatched(const std::vector<Case>& cases) const;

  std::vector<std::string> features;
  std::vector<BaselineEntry> entries;  // of each file the inconclusive ones first, and then in its order

 private:
  void add(BaselineEntry entry);

  std::multimap<std::string, std::size_t> by_id;
  std::vector<std::pair<std::string, std::size_t>> by_pattern;
};

inline bool is_pattern(std::string_view text) { return text.find_first_of("*?") != std::string_view::npos; }
// The largest loss of each cycle, in bytes or in things. It is 0 for any other finding.
std::uint64_t size_of(const Finding& finding);

}  // namespace clshutdown
