#include "results/comparison.hpp"

namespace clshutdown {

// One build may have symbols that the other lacks, and one run may have a plainer case than the other.
bool is_same_bug(const Cause& one, const Cause& other) {
  const bool share_a_case = std::find_first_of(one.cases.begin(), one.cases.end(), other.cases.begin(),
                                               other.cases.end()) != one.cases.end();
  return one.id == other.id ||
         (share_a_case && (one.signature.resembles(other.id) || other.signature.resembles(one.id)));
}

Presence presence_in(const Results& results, const Cause& cause) {
  for (const Cause& other : results.causes)
    if (is_same_bug(cause, other)) return Presence::present;
  for (const CaseResult& result : results.cases) {
    const bool is_its_case = std::count(cause.cases.begin(), cause.cases.end(), result.id) != 0;
    const bool checked_its_rule =
        result.checked.empty() ||
        std::count(result.checked.begin(), result.checked.end(), cause.finding.rule) != 0;
    if (is_its_case && is_judged(result.verdict) && checked_its_rule) return Presence::absent;
  }
  return Presence::unchecked;
}

}  // namespace clshutdown
