// Tells a loader on Linux of a case's drivers and layers. On Windows the probe does this, by answering the
// loader's registry calls from the plan.
#pragma once

#include "journal/header.hpp"

namespace clshutdown {

// Whether it is one of the variables that are set anew for each child.
bool announces_mocks(std::string_view variable);

class Announcer {
 public:
  explicit Announcer(Path folder) : staging(std::move(folder)) {}

  void announce(const ModuleTable& modules, Variables& variables);

 private:
  // What stands in a folder for one announcement.
  enum class Form : char { file = 'f', switched_off = 'o', link = 'l', dangling_link = 'd', folder = 'r' };
  struct Notice {
    Form form;
    std::string content;
  };
  struct Folder {
    Path path;
    std::vector<Path> files;  // in the order in which a loader takes them
    std::vector<std::string> contents;
  };

  static Notice notice_for(const ModuleInfo& module);
  static Path give_form(const Path& file, Form form);
  Folder make_folder(Role role, const std::string& name, const std::vector<Notice>& notices) const;
  const Folder& folder_with(Role role, const std::vector<Notice>& notices);
  void announce_drivers(const ModuleTable& modules, Variables& variables);
  void announce_layers(const ModuleTable& modules, Variables& variables);

  Path staging;
  std::map<std::string, Folder> folders;  // by the role and the forms
};

}  // namespace clshutdown
