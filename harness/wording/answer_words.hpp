// How the terminal tells the answers.
#pragma once

#include "results/results.hpp"

namespace clshutdown {

// With a line for each answer that is not the one demanded or pinned.
std::string describe_answers(const Results& results);

}  // namespace clshutdown
