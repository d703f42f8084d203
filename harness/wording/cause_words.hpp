// A cause as a person reads it.
#pragma once

#include "results/results.hpp"

namespace clshutdown {

// "FAIL case: rule (level, party), and 5 more cases". `label` is its first word.
std::string headline_of(const Cause& cause, const Results& results, const std::string& label);
// The model loader is no subject in these if it has only served to judge something else.
std::vector<Stack> stacks_of(const Finding& finding, const Results& results);
// Only the frames that lead to the subject's line, with short names.
Frames in_brief(const Frames& frames);
std::string describe_stacks(const std::vector<Stack>& stacks, bool in_full);
// Each cause that the baseline does not list, or with `in_full` every one. `folder` is where the results lie.
std::string describe_causes(const Results& results, const Path& folder, bool in_full);

}  // namespace clshutdown
