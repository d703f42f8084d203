// A case as the C program that takes its steps.
#pragma once

#include "engine/engine.hpp"

namespace clshutdown::reproducer {

struct Program {
  Variables files;  // the text of each, by its name
  // The OpenCL functions that each client is linked with, by its target.
  std::map<std::string, std::set<std::string>> imports;
  bool lacks_steps = false;    // some step is only a comment, since it takes the suite
  bool checks_answer = false;  // the step of the finding has an `if` for it
};

// What stands for a client in C and in CMake: its name if that is plain, and otherwise its key.
std::string identifier_of(const Case& definition, Member client);
// "host", "library-cache" or "loader-copy".
std::string target_of(const Case& definition, Member member);

// `finding` is null for a case that has none.
Program write_program(const Evidence& evidence, const Finding* finding, const SubjectOptions& options);

}  // namespace clshutdown::reproducer
