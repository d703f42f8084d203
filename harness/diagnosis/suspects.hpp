// What is unusual around a finding. A bug that shows without a suspect explains those that show with it.
#pragma once

#include <set>

#include "rules/rule.hpp"

namespace clshutdown {

// The driver or layer that the breach is about, or none.
Module mock_concerned(const Breach& breach, const History& history);
// What the thread was in the middle of: "late", "ending", "forked".
std::set<std::string> moments_of(const Breach& breach, const History& history);
// The odd traits of the mock concerned, or else of every mock; a failure that was injected; a second loader.
std::set<std::string> oddities_of(const Breach& breach, const History& history);

}  // namespace clshutdown
