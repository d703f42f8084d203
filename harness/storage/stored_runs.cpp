#include "storage/stored_runs.hpp"

#include <span>

#include "results/causes.hpp"

namespace clshutdown {

std::vector<Path> runs_in(const Path& folder) {
  std::vector<Path> runs;
  std::error_code no_folder;
  if (!std::filesystem::exists(folder / "results.json", no_folder))
    for (const auto& entry : std::filesystem::directory_iterator(folder, no_folder))
      if (std::filesystem::exists(entry.path() / "results.json", no_folder)) runs.push_back(entry.path());
  std::ranges::sort(runs);
  return runs.empty() ? std::vector{folder} : runs;
}

Results load_results(const Path& folder) {
  Results results = read_results(folder);
  find_causes(results);
  return results;
}

Results merge_runs(std::vector<Results> runs) {
  Results all = std::move(runs.at(0));
  for (Results& one : std::span(runs).subspan(1)) {
    std::move(one.cases.begin(), one.cases.end(), std::back_inserter(all.cases));
    // Only what every run has seen can be demanded of the next.
    for (const auto& [name, has] : one.features.known)
      all.features.known.try_emplace(name, has).first->second &= has;
  }
  find_causes(all);
  return all;
}

Results load_runs(const std::vector<std::string>& folders) {
  std::vector<Results> runs;
  for (const std::string& folder : folders)
    for (const Path& run : runs_in(to_path(folder)))
      for (CaseResult& result : runs.emplace_back(load_results(run)).cases)
        if (!result.scenario_file.empty()) result.scenario_file = utf8(run / to_path(result.scenario_file));
  return merge_runs(std::move(runs));
}

Evidence load_journal(const Path& folder, const std::string& name) {
  const Path file = folder / to_path(name);
  return read_journal(read_text(file, largest_journal_mebibytes), utf8(file));
}

}  // namespace clshutdown
