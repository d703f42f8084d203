// Brings a baseline's text up to date with some runs, and changes only what they show to have changed.
#pragma once

#include "results/baseline.hpp"

namespace clshutdown {

struct BaselineUpdate {
  std::string text;
  std::vector<std::string> changes;  // a line for each
};

// `all_ids` are the cases that a pattern could match beside those of the runs. Throws InputError.
BaselineUpdate update_baseline(const std::string& text, const std::string& file_name, Results runs,
                               const std::vector<std::string>& all_ids);

}  // namespace clshutdown
