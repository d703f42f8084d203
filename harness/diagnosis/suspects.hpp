// What is unusual around a finding. A bug that shows without a suspect explains those that show with it.
#pragma once

#include <set>

#include "rules/rule.hpp"

namespace clshutdown {

// The driver or layer that the violation is about, or none.
Module mock_concerned(const Violation& violation, const History& history);
// What the thread was in the middle of: "late", "ending", "forked".
std::set<std::string> moments_of(const Violation& violation, const History& history);
// The odd traits of the mock concerned, or else of every mock; a failure that was injected; a second loader.
std::set<std::string> oddities_of(const Violation& violation, const History& history);

}  // namespace clshutdown
