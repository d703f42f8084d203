// Brings a baseline's file up to date with some runs, and changes only what they show to have changed.
#pragma once

#include "baseline/baseline.hpp"

namespace clshutdown {

// Returns a line for each change. `all_ids` are the cases that a pattern could match beside those of the
// runs. Throws InputError.
std::vector<std::string> update_baseline(const std::string& file_name, Results runs,
                                         const std::vector<std::string>& all_ids);

}  // namespace clshutdown
