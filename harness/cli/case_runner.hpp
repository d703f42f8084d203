// Runs cases as often as the options, or chance, call for, and shows each result.
#pragma once

#include "cli/recorded_run.hpp"

namespace clshutdown {

// The run's results then hold one for each case, in the same order.
void run_cases(RecordedRun& run, const Options& options, const std::vector<Case>& cases);

// Adds each of the loader's feature tests that shows a bug which the cases have not. Unless those were all
// the loader's cases, it must be one that kept the test from its end.
void add_feature_tests(RecordedRun& run, std::vector<Case>& cases, bool has_all_cases, bool strict);
// Judges one more run of a case. Of a journal without a finding, only the ending is kept.
void add_run(CaseResult& result, std::vector<Journal>& journals, Evidence evidence, bool strict);

}  // namespace clshutdown
