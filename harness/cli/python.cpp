// The commands that Python carries out: report and repro.
#include "cli/commands.hpp"
#include "engine/installation.hpp"

namespace clshutdown {

int python_command(const std::vector<std::string>& arguments) {
  os::Command command{{python_program(), "-B", utf8(data_folder("python"))}, os::environment()};
  append(command.words, arguments);
  // Python reads no stored file itself, and asks this program for all that it shows.
  command.variables["CLSHUTDOWN_PROGRAM"] = utf8(os::own_executable());
  try {
    return os::run_attached(command);
  } catch (const std::system_error& error) {
    throw SubjectError(
        compose("\"{}\" needs Python 3.11 with Jinja2 ({}). Install them, or name another Python in "
                "CLSHUTDOWN_PYTHON",
                arguments.at(0), error.what()));
  }
}

}  // namespace clshutdown
