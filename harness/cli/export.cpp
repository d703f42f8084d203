// Prints a stored run's results, or one of its journals, in the current format.
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "results/run_folder.hpp"

namespace clshutdown {

int export_command(const Options& options) {
  const Path folder = to_path(options.folders.at(0));
  print(options.name.empty() ? write_results(load_results(folder))
                             : write_journal(load_journal(folder, options.name)));
  return nothing_failed;
}

}  // namespace clshutdown
