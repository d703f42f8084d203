// What is known of a subject: its features, answers and findings, and the cases that cannot judge it.
// docs/formats.md describes the file.
#pragma once

#include "baseline/entry.hpp"
#include "baseline/pins.hpp"

namespace clshutdown {

inline constexpr int baseline_format = 3;

class Baseline {
 public:
  // No file gives a baseline that knows nothing. Throws InputError.
  explicit Baseline(const std::vector<std::string>& files = {});
  // Adds what a file with this text knows. Throws InputError.
  void read(std::string_view text, const std::string& file_name);

  // Marks the result's findings as known or grown, and lists those that have gone.
  void apply(CaseResult& result) const;
  // Whether that result of one of the entry's cases shows that it no longer holds there.
  bool is_absent(const BaselineEntry& entry, const CaseResult& result) const;
  // Notes the features that have gone.
  void apply(Results& results) const;
  // A sentence for each answer of the loader that is not the pinned one, as far as the results' cases show.
  std::vector<std::string> changed_answers(const Results& results) const;
  // Each id or pattern that names none of these cases, with its place in the file.
  std::vector<std::string> unmatched(const std::vector<Case>& cases) const;

  std::vector<std::string> features;
  Pins pins;
  std::vector<BaselineEntry> entries;  // of each file the inconclusive ones first, and then in its order

 private:
  void add(BaselineEntry entry);
  // The places among `entries` of those that name the case.
  std::set<std::size_t> entries_of(const std::string& id) const;
  std::set<std::string> places_listed_for(const std::string& id) const;
  std::string spread_of(const Finding& finding, const std::set<std::size_t>& own) const;

  std::multimap<std::string, std::size_t> by_id;
  std::vector<std::pair<std::string, std::size_t>> by_pattern;
};

inline bool is_pattern(std::string_view text) { return text.find_first_of("*?") != std::string_view::npos; }
}  // namespace clshutdown
