// Where the suite's own files are. They lie at fixed places relative to the program.
#pragma once

#include "text/files.hpp"

namespace clshutdown {

// A fixture or mock, by its file's name without the suffix.
Path built_library(const std::string& name);
Path built_executable(const std::string& name);
// "scenarios", "baselines" or "python".
Path data_folder(const char* name);

// The loader to judge when none is named, and the Python for reports: both are chosen at configure time.
std::string default_loader();
std::string python_program();

}  // namespace clshutdown
