// A run's results.json. docs/formats.md describes the file.
#pragma once

#include "results/results.hpp"
#include "text/json.hpp"

namespace clshutdown {

inline constexpr std::size_t largest_results_mebibytes = 256;

Json json_of(const Results& results);
std::string write_results(const Results& results);
// From a run's folder. Throws InputError.
Results read_results(const Path& folder);

}  // namespace clshutdown
