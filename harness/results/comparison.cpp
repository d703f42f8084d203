#include "results/comparison.hpp"

#include "text/compose.hpp"

namespace clshutdown {

namespace {

// A leak is the known one until it is this many times as large.
constexpr std::uint64_t growth_allowed = 10;

// One build may have symbols that the other lacks, and one run may have a plainer case than the other.
bool may_be_same_bug(const Cause& one, const Cause& other) {
  const Signature& first = one.signature;
  const Signature& second = other.signature;
  const bool have_other_checks = !first.check.empty() && !second.check.empty() && first.check != second.check;
  if (first.party != second.party || have_other_checks) return false;
  if (first.id().text() == second.id().text()) return true;
  const bool share_a_case = std::find_first_of(one.cases.begin(), one.cases.end(), other.cases.begin(),
                                               other.cases.end()) != one.cases.end();
  const bool is_one_stripped = first.function == unnamed_function || second.function == unnamed_function;
  return share_a_case && first.what == second.what && (first.function == second.function || is_one_stripped);
}

}  // namespace

std::uint64_t size_of(const Finding& finding) {
  std::uint64_t size = 0;
  for (const std::string& resource : names_of<Resource>())
    if (finding.details.contains(resource))
      size = std::max<std::uint64_t>(size, std::strtoull(finding.details.at(resource).c_str(), nullptr, 10));
  return size;
}

std::string growth_beyond(std::uint64_t size, const std::set<std::string>& items, const Finding& finding) {
  if (size != 0 && size_of(finding) / growth_allowed >= size)
    return compose("the loss grew from {} to {}", size, size_of(finding));
  std::vector<std::string> more;
  std::set_difference(finding.items.begin(), finding.items.end(), items.begin(), items.end(),
                      std::back_inserter(more));
  return items.empty() || more.empty() ? "" : "it now also happens with " + a_few_of(more);
}

// A place may have moved with a rebuild, but not to where another cause of the same run lies.
const Cause* same_bug_in(const Results& results, const Cause& cause, const Results& own) {
  const auto belongs_to_another = [&](const Cause& other) {
    return other.signature.has_place() && !other.signature.is_same_check(cause.signature) &&
           std::any_of(own.causes.begin(), own.causes.end(), [&](const Cause& sibling) {
             return sibling.signature.is_same_check(other.signature);
           });
  };
  for (const Cause& other : results.causes)
    if (other.id == cause.id && other.signature.is_same_check(cause.signature)) return &other;
  for (const Cause& other : results.causes)
    if (may_be_same_bug(cause, other) && !belongs_to_another(other)) return &other;
  return nullptr;
}

Presence presence_in(const Results& results, const Cause& cause, const Results& own) {
  if (same_bug_in(results, cause, own)) return Presence::present;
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
