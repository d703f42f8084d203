// What is being judged: a loader, and perhaps a vendor's driver or layer.
#pragma once

#include "engine/runner.hpp"
#include "scenario/case.hpp"

namespace clshutdown {

// As on the command line.
struct SubjectOptions {
  std::string loader;                  // a path, "model" or "model:FAULT"; empty for the default
  std::string second_loader;           // a path or "model"; empty for a copy of the first
  std::string driver;                  // a library, an .icd file, "mock" or "mock:FAULT"
  std::string layer;                   // a library, "mock" or "mock:FAULT"
  std::vector<std::string> variables;  // NAME=VALUE
  std::string wrap;
  std::uint32_t platform = 0;
  std::uint32_t device = 0;
  bool assume_unloadable = false;
  std::uint32_t max_events = default_max_events;
  double timeout = 0;  // seconds; 0 for one that suits the subject

  // The options that choose this subject again, quoted for the shell.
  std::string as_arguments() const;
};

struct Part {
  Role role = Role::loader;
  std::string name;  // as given
  Path path;         // empty for a mock
  std::string hash;
  std::string version;     // what it says of itself
  std::uint8_t fault = 0;  // the seeded fault of a mock

  void set_hash(std::string_view content);
};

// The first is the loader. Another of that role is the second loader.
using Parts = std::vector<Part>;

struct Subject {
  SubjectOptions options;
  Parts parts;
  Features loader_features;
  Features features;                            // of all the parts together
  std::shared_ptr<PrivateFolder> static_build;  // if the loader is a static library
  std::vector<std::string> launcher;
  Variables variables;  // every child's environment, before the case's own

  const Part& loader() const { return parts.front(); }
  const Part* second_loader() const {
    return parts.size() > 1 && parts[1].role == Role::loader ? &parts[1] : nullptr;
  }
  // Null if no part has that role.
  const Part* part(Role role) const;
  // Whether the part of that role is a vendor's file, and no mock.
  bool has_file(Role role) const { return part(role) && !part(role)->path.empty(); }
  double time_limit(const Case& of, bool brief) const;
};

inline constexpr std::size_t largest_library_mebibytes = 2048;

// Finds and checks the files, and loads none. Throws InputError or SubjectError.
Subject find_subject(const SubjectOptions& options);

}  // namespace clshutdown
