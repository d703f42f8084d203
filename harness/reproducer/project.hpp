// All that a reproducer's project is made from. Python fills the templates with it.
#pragma once

#include "text/files.hpp"
#include "text/json.hpp"

namespace clshutdown::reproducer {

// `id` is that of a case or a cause of the run in the folder. Throws InputError.
Json describe_project(const Path& folder, const std::string& id, bool shrinks);

}  // namespace clshutdown::reproducer
