// Reads what runs have stored, in any format.
#pragma once

#include "storage/journal_file.hpp"
#include "storage/results_file.hpp"

namespace clshutdown {

// With its causes.
Results load_results(const Path& folder);
// A folder without results stands for its subfolders.
std::vector<Path> runs_in(const Path& folder);
// The runs as one, in which a case may have several rows.
Results merge_runs(std::vector<Results> runs);
Results load_runs(const std::vector<std::string>& folders);
Evidence load_journal(const Path& folder, const std::string& name);

}  // namespace clshutdown
