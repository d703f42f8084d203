// Finds the least that a failure needs, in a case that need not have come from the explorer's axes.
#pragma once

#include "engine/engine.hpp"

namespace clshutdown::explorer {

// The evidence of the smallest case found that still has each of these findings' causes, and that a sound
// subject gets through no worse. Nothing if the case itself does not have them this time.
std::optional<Evidence> shrink_case(const Case& definition, const std::vector<Finding>& findings,
                                    Engine& engine);

// The finding of that judgement which has the same rule, level and cause. Null if there is none.
const Finding* same_finding(const Judgement& judgement, const Finding& wanted);

}  // namespace clshutdown::explorer
