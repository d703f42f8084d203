// Finds out which of a finding's circumstances it needs, by running its case without each.
#pragma once

#include "engine/engine.hpp"
#include "results/results.hpp"

namespace clshutdown {

// Fills in the needs of every finding whose case is among `cases`.
void find_needs(Results& results, const std::vector<Case>& cases, Engine& engine, unsigned jobs);

}  // namespace clshutdown
