#include <sched.h>
#include <unistd.h>

#include <cstdlib>

#include "system/system.hpp"

namespace clshutdown::os {

const System system = System::on_linux;
const char* const library_suffix = ".so";
const char* const executable_suffix = "";

std::string wine_version() { return ""; }
Path own_executable() { return std::filesystem::read_symlink("/proc/self/exe"); }

Variables environment() {
  Variables variables;
  for (char** entry = environ; *entry; ++entry)
    if (const std::string_view text = *entry; text.find('=') != std::string_view::npos)
      variables.emplace(text.substr(0, text.find('=')), text.substr(text.find('=') + 1));
  return variables;
}

std::vector<std::string> start_program(int count, char** arguments) { return {arguments, arguments + count}; }
bool output_is_terminal() { return isatty(STDOUT_FILENO) != 0; }

unsigned processors() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

Path make_private_folder(const Path& parent) {
  std::string name = std::filesystem::absolute(parent) / "clshutdown-XXXXXX";
  if (!mkdtemp(name.data()))
    throw std::system_error(errno, std::generic_category(),
                            "cannot make a staging folder in " + parent.string());
  return name;
}

std::string shell_word(const std::string& word) {
  const char* plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@";
  if (!word.empty() && word.find_first_not_of(plain) == std::string::npos) return word;
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

}  // namespace clshutdown::os
