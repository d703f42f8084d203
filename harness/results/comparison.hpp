// What has become of a cause in other results. `diff` and the page's comparison both show this.
#pragma once

#include "results/results.hpp"

namespace clshutdown {

bool is_same_bug(const Cause& one, const Cause& other);

enum class Presence : std::uint8_t {
  present,
  absent,     // although one of its cases was checked against its rule
  unchecked,  // none of them was
};
constexpr const char* spellings(Presence /*tag*/) { return "present absent unchecked"; }

Presence presence_in(const Results& results, const Cause& cause);

}  // namespace clshutdown
