// From results to the text of a baseline.
#pragma once

#include "baseline/baseline.hpp"

namespace clshutdown {

// One entry for each cause and rule, and one for each reason why cases were inconclusive. A finding's message
// stands in for its reason. With `only_new`, what the results have marked as known is left out.
std::vector<BaselineEntry> entries_for(const Results& results, bool only_new);
// With a blank line before it.
std::string write_entry(const BaselineEntry& entry);
std::string write_pin(const Pin& pin);
std::string write_list(const char* key, const std::vector<std::string>& names);

// A baseline under which these results would not fail.
std::string write_baseline(const Results& results);

}  // namespace clshutdown
