// Groups a run's findings by the bugs behind them.
#pragma once

#include "engine/engine.hpp"
#include "results/results.hpp"

namespace clshutdown {

// Fills in the results' causes, and the cause of each finding.
void find_causes(Results& results);

// Runs the cause's smallest case again, for the stacks that its first run did not take.
void trace_cause(Cause& cause, const CaseResult& result, Case definition, Engine& engine);

// Empty unless one is known to hold.
std::string remedy_of(const Cause& cause);
// What its findings make of a case.
Verdict verdict_of(const Cause& cause, bool strict);

}  // namespace clshutdown
