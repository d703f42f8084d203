// One entry of a baseline, and which findings it is about.
#pragma once

#include "results/comparison.hpp"

namespace clshutdown {

// A [[known]] or an [[inconclusive]] table. A key that is empty or zero allows any value.
struct BaselineEntry {
  bool is_of_findings = true;
  std::string cause;
  std::string rule;  // with a cause, the one that must be checked before it counts as gone
  std::vector<std::string> narrower_rules;  // that it covers too
  std::string kind;
  std::string check;
  std::string function;  // for a cause whose id names a known mistake, and so no function
  std::string place;
  std::set<std::string> items;
  std::uint64_t size = 0;  // of a leak
  std::string reason;
  bool intermittent = false;
  std::vector<std::string> cases;
  std::vector<std::string> except;
  std::vector<std::string> lines;  // of each of its cases, as "file:line"
  int revision = 0;                // that of its file

  // The findings of that result which are this entry's bug, whether or not they have grown.
  std::vector<std::size_t> findings_in(const CaseResult& result, bool is_own_case,
                                       const std::set<std::string>& listed_places) const;
  // Whether a finding in a case that it does not list is its bug for sure.
  bool is_elsewhere_too(const Finding& finding) const;
  // Whether that result of one of its cases shows that it no longer holds there.
  bool is_absent_from(const CaseResult& result, const std::set<std::string>& listed_places) const;
};

// As an entry's `check` spells it.
std::string check_of(const Signature& signature);
}  // namespace clshutdown
