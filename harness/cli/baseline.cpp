#include "results/baseline.hpp"

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "results/run_folder.hpp"

namespace clshutdown {

int baseline_command(const Options& options) {
  print(write_baseline(load_results(to_path(options.folders.at(0)))));
  return nothing_failed;
}

}  // namespace clshutdown
