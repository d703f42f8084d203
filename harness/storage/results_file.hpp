// A run's results.json. docs/formats.md describes the file.
#pragma once

#include "results/results.hpp"

namespace clshutdown {

inline constexpr std::size_t largest_results_mebibytes = 256;

std::string write_results(const Results& results);
// Only the key "causes".
std::string write_causes(const Results& results);
// From a run's folder. Throws InputError.
Results read_results(const Path& folder);

}  // namespace clshutdown
