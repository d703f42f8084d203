// Names a generated program by what is unusual about it.
#pragma once

#include <set>

#include "scenario/case.hpp"
#include "verdict/judge.hpp"

namespace clshutdown::explorer {

// Whichever driver, layer or library has it: "icd2", "two-loaders", "unload".
using Tags = std::set<std::string>;
Tags tags_of(const Case& definition);

// The id of a program with these tags that was kept for this finding.
std::string id_for(const Finding& finding, const Tags& tags);

}  // namespace clshutdown::explorer
