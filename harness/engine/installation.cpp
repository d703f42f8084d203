#include "engine/installation.hpp"

#include "system/system.hpp"

namespace clshutdown {
namespace {

const Path& prefix() {
  static const Path folder = os::own_executable().parent_path().parent_path();
  return folder;
}

}  // namespace

Path built_library(const std::string& name) {
  return prefix() / "lib" / "clshutdown" / (name + os::library_suffix);
}
Path built_executable(const std::string& name) {
  return prefix() / "lib" / "clshutdown" / (name + os::executable_suffix);
}
Path data_folder(const char* name) { return prefix() / "share" / "clshutdown" / name; }

std::string default_loader() { return CLSHUTDOWN_DEFAULT_LOADER; }

std::string python_program() {
  const Variables variables = os::environment();
  return variables.contains("CLSHUTDOWN_PYTHON") ? variables.at("CLSHUTDOWN_PYTHON") : CLSHUTDOWN_PYTHON;
}

}  // namespace clshutdown
