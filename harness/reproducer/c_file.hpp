// Expands C texts into one source file, and keeps track of the handles that it holds.
// c_parts.inc explains the notation.
#pragma once

#include <set>

#include "reproducer/c_texts.hpp"

namespace clshutdown::reproducer {

class CFile {
 public:
  Lines expand(std::string_view text);
  // The same for each platform, if there are several.
  Lines on_each_platform(std::string_view text);
  // The whole file, with what the functions need in front of them.
  std::string finish(const Lines& functions);
  // The library is unloaded.
  void start_afresh() { held.clear(); }
  // From here on, the program itself looks at whether it holds each handle that has been declared so far.
  void guard();

  std::set<std::string> facts;
  Variables values;
  std::set<std::string> imports;  // the OpenCL functions that the finished file has to be linked with

 private:
  struct Handle {
    std::string type;
    std::string name;
    bool is_library;
  };

  bool holds(const std::string& condition) const;
  const Handle* find(const std::string& name) const;
  Lines statement(const std::string& line, bool opens_library);
  Lines directive(const Lines& words);
  bool was_taken(const std::string& use) const;
  Lines unless_held(const std::string& name);
  Lines finish_queues(const std::string& prefix);
  Lines retain(const Lines& names);
  Lines let_go(const std::string& name, bool releases);
  Lines entry_call(bool passes_objects);
  std::string with_index(const std::string& line) const;

  std::vector<Handle> handles;  // in the order of their declarations
  std::set<std::string> held;
  bool is_in_loop = false;
  bool is_finishing = false;  // so a declaration is a helper's own
};

}  // namespace clshutdown::reproducer
