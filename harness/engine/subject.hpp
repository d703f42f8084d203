// What is being judged: a loader, and perhaps a vendor's driver or layer.
#pragma once

#include "system/system.hpp"

namespace clshutdown {

// As on the command line.
struct SubjectOptions {
  std::string loader;                  // a path, "model" or "model:FAULT"; empty for the default
  std::string driver;                  // a library, an .icd file, "mock" or "mock:FAULT"
  std::string layer;                   // a library, "mock" or "mock:FAULT"
  std::vector<std::string> variables;  // NAME=VALUE
  std::string wrap;
  std::uint32_t platform = 0;
  std::uint32_t device = 0;
  bool assume_unloadable = false;
  double timeout = 0;  // seconds; 0 for one that suits the subject

  // The options that choose this subject again, quoted for the shell.
  std::string as_arguments() const;
};

struct Part {
  std::string name;  // as given
  Path path;         // empty for a mock
  std::string hash;
  std::string version;  // what it says of itself

  void set_hash(std::string_view content);
};

struct Subject {
  SubjectOptions options;
  Part loader;
  Part driver;
  Part layer;
  std::uint8_t driver_fault = 0;
  std::uint8_t layer_fault = 0;
  std::vector<std::string> launcher;
  Variables variables;  // every child's environment, before the case's own

  double time_limit(const Case& of, bool brief) const;
};

inline constexpr std::size_t largest_library_mebibytes = 2048;

// Finds and checks the files, and loads none. Throws InputError or SubjectError.
Subject find_subject(const SubjectOptions& options);

}  // namespace clshutdown
