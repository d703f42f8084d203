// Prints a stored run's results, one of its journals, or the causes of several runs, in the current format.
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "reproducer/project.hpp"
#include "storage/stored_runs.hpp"

namespace clshutdown {

int export_command(const Options& options) {
  if (options.causes) return print(write_causes(load_runs(options.folders))), nothing_failed;
  if (options.folders.size() > 1) throw InputError("only --causes takes several folders");
  const Path folder = to_path(options.folders.at(0));
  if (!options.reproduced.empty())
    return print(dump(reproducer::describe_project(folder, options.reproduced, !options.keeps_size))),
           nothing_failed;
  print(options.name.empty() ? write_results(load_results(folder))
                             : write_journal(load_journal(folder, options.name)));
  return nothing_failed;
}

}  // namespace clshutdown
