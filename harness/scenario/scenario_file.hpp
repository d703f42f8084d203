// Scenario files. docs/scenarios.md describes the format.
#pragma once

#include "scenario/case.hpp"

namespace clshutdown {

// The scenario's cases as they are on `system`, those of the other system included. Throws InputError.
std::vector<Case> read_scenario(std::string_view text, const std::string& file_name, System system);

// A scenario without a matrix that reads back as this case.
std::string write_scenario(const Case& from);
// Likewise, for a case whose links differ between the systems.
std::string write_scenario(const Case& from, const Case& on_windows);

}  // namespace clshutdown
