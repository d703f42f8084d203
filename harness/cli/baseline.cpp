// Prints a baseline for some runs, or brings one up to date with them.
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "results/baseline_update.hpp"
#include "results/baseline_writer.hpp"
#include "results/stored_runs.hpp"
#include "text/toml_file.hpp"

namespace clshutdown {

int baseline_command(const Options& options) {
  Results runs = load_runs(options.folders);
  if (options.update.empty()) return print(write_baseline(runs)), nothing_failed;

  const Path file = to_path(options.update);
  const std::string text = read_file(file, largest_toml_mebibytes);
  std::vector<std::string> ids;
  for (const Case& one : known_cases({}))
    if (includes(one.systems, runs.system)) ids.push_back(one.id);
  const BaselineUpdate update = update_baseline(text, options.update, std::move(runs), ids);
  if (!update.changes.empty()) replace_file(std::filesystem::canonical(file), update.text);
  for (const std::string& change : update.changes) print(one_line(change) + '\n');
  print(printable(compose("{}: {}\n", options.update, counted(update.changes.size(), "change"))));
  return nothing_failed;
}

}  // namespace clshutdown
