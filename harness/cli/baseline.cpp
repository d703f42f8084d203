// Prints a baseline for some runs, or brings one up to date with them.
#include "baseline/baseline_update.hpp"
#include "baseline/baseline_writer.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "storage/stored_runs.hpp"

namespace clshutdown {

int baseline_command(const Options& options) {
  Results runs = load_runs(options.folders);
  if (options.update.empty()) return print(write_baseline(runs)), nothing_failed;

  std::vector<std::string> ids;
  for (const Case& one : known_cases({}))
    if (includes(one.systems, runs.system)) ids.push_back(one.id);
  const std::vector<std::string> changes = update_baseline(options.update, std::move(runs), ids);
  for (const std::string& change : changes) print(one_line(change) + '\n');
  print(printable(compose("{}: {}\n", options.update, counted(changes.size(), "change"))));
  return nothing_failed;
}

}  // namespace clshutdown
