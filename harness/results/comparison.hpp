// What has become of a cause in other results. `diff` and the page's comparison both show this.
#pragma once

#include "results/results.hpp"

namespace clshutdown {

// The largest loss of each cycle, in bytes or in things. It is 0 for any other finding.
std::uint64_t size_of(const Finding& finding);
// How the finding exceeds one of that size and with those items. It is empty if it does not.
std::string growth_beyond(std::uint64_t size, const std::set<std::string>& items, const Finding& finding);

// `own` are the results that the cause is from. Null if the others lack it.
const Cause* same_bug_in(const Results& results, const Cause& cause, const Results& own);

enum class Presence : std::uint8_t {
  present,
  absent,     // although one of its cases was checked against its rule
  unchecked,  // none of them was
};
constexpr const char* spellings(Presence /*tag*/) { return "present absent unchecked"; }

Presence presence_in(const Results& results, const Cause& cause, const Results& own);

}  // namespace clshutdown
