// Tells a loader on Linux of a case's drivers and layers. On Windows the probe does this, by answering the
// loader's registry calls from the plan.
#pragma once

#include "journal/header.hpp"

namespace clshutdown {

// Whether it is one of the variables that are set anew for each child.
bool announces_mocks(std::string_view variable);

class Announcer {
 public:
  explicit Announcer(Path staging) : folder(std::move(staging)) {}

  void announce(const ModuleTable& modules, Variables& variables);

 private:
  // A folder whose .icd files have these contents, in the order in which a loader finds them.
  Path vendors_folder(const std::vector<std::string>& contents);

  Path folder;
  std::map<std::size_t, std::vector<std::pair<Path, std::string>>> icd_files;  // by how many a folder holds
};

}  // namespace clshutdown
