// Finds the least that a finding needs, for the explorer and for a reproducer.
#pragma once

#include "engine/engine.hpp"

namespace clshutdown::explorer {

// The evidence of the smallest case found that still has each of these findings' causes, and that a sound
// subject gets through no worse. Nothing if the case itself does not have them this time. An interruption
// ends the search early. `adjust` gets each smaller case before it is run.
std::optional<Evidence> shrink_case(const Case& definition, const std::vector<Finding>& findings,
                                    Engine& engine, const std::function<void(Case&)>& adjust = {});

// The finding of that judgement which has the same rule and cause, at a level that is no milder. Null if
// there is none.
const Finding* same_finding(const Judgement& judgement, const Finding& wanted);

}  // namespace clshutdown::explorer
