// What the author of a watched program wants to know of its ending.
#pragma once

#include "results/results.hpp"

namespace clshutdown {

// Its late calls, the objects that it never released, and its threads. Empty for a scenario's journal. Unless
// `in_full`, long lists are cut short and stacks are brief.
std::string describe_program_ending(const Journal& journal, bool in_full);

}  // namespace clshutdown
