// What is being judged: a loader, and perhaps vendors' drivers and layers, and a library or a program.
#pragma once

#include "engine/runner.hpp"
#include "scenario/case.hpp"

namespace clshutdown {

// As on the command line.
struct SubjectOptions {
  std::string loader;         // a path, "model" or "model:FAULT"; empty for the default
  std::string second_loader;  // a path or "model"; empty for a copy of the first
  std::vector<std::string>
      drivers;                      // each a library, an .icd file, a folder of those, "mock" or "mock:FAULT"
  std::vector<std::string> layers;  // likewise, with .lay files
  bool installed = false;
  std::string library;               // a path, "mock" or "mock:FAULT"
  std::string function;              // that it exports
  std::vector<std::string> program;  // with its arguments
  std::uint32_t status = 0;          // with which that usually ends
  Variables variables;
  std::string wrap;
  std::uint32_t platform = 0;
  std::uint32_t device = 0;
  bool assume_unloadable = false;
  std::uint32_t max_events = default_max_events;
  double timeout = 0;  // seconds; 0 for one that suits the subject
  std::string cache;   // the file of a FeatureCache

  // From NAME=VALUE. Throws InputError.
  void set_variable(const std::string& setting);
  bool has_mock_library() const { return library == "mock" || library.starts_with("mock:"); }
  std::string called_function() const { return function.empty() ? "work" : function; }  // the mock's
  bool names_client() const { return !library.empty() || !program.empty(); }
  // The options that choose this subject again, quoted for the shell. A program's arguments are left out.
  std::string as_arguments() const;
  // From that text, as a run on that system has stored it.
  static SubjectOptions from_arguments(const std::string& text, System system);
};

struct Part {
  Role role = Role::loader;
  std::string name;  // as given
  Path path;         // empty for a mock
  std::string hash;
  std::string version;     // what it says of itself
  std::string vendor;      // likewise, of a loader
  std::uint8_t fault = 0;  // the seeded fault of a mock

  std::string label;       // a short name, which no other part has
  bool was_found = false;  // in a folder or on the machine, and not named by the user
  bool needs_legacy_mode = false;
  bool is_repeated = false;  // an earlier part is the same library
  bool is_idle = false;      // a driver that loads, and has no device
  std::string trouble;       // why it cannot take part in the cases that need it to work
  Features features;         // its own

  // Whether the user is owed a verdict on it that the cases cannot give.
  bool is_unjudged() const { return !trouble.empty() && !is_repeated && !(is_idle && was_found); }
  bool is_model() const { return role == Role::loader && (name == "model" || name.starts_with("model:")); }
  bool is_sound_mock() const { return name == (role == Role::loader ? "model" : "mock"); }
  void set_hash(std::string_view content);
};

// The first is the loader. Another of that role is the second loader. A library or program comes last.
using Parts = std::vector<Part>;

struct Subject {
  SubjectOptions options;
  Parts parts;
  Features loader_features;
  Features features;                            // of all the parts together
  std::shared_ptr<PrivateFolder> static_build;  // if the loader is a static library
  std::string wrapped_loader;     // the library that asks the drivers, if that is not the loader itself
  double first_call_seconds = 0;  // of a library, with the start of its process
  std::vector<std::string> launcher;
  Variables variables;  // every child's environment, before the case's own

  const Part& loader() const { return parts.front(); }
  const Part* second_loader() const {
    return parts.size() > 1 && parts[1].role == Role::loader ? &parts[1] : nullptr;
  }
  std::vector<const Part*> with_role(Role role) const;
  // Whether its child takes a few milliseconds, unless it hangs.
  bool runs_quickly(const Case& definition) const {
    return launcher.empty() && !definition.has_step(StepClass::slow) && !definition.has_real_vendor();
  }
  // Null unless a library is judged.
  const Part* library() const { return parts.back().role == Role::library ? &parts.back() : nullptr; }
};

// vendor_names.cpp
// A listing is a file that names a driver or a layer.
const char* listing_suffix(Role role);
bool is_listing(const Path& file, Role role);
// The drivers and layers that the options name, with folders opened. No library is read.
Parts vendors_named(const SubjectOptions& options);

// Words, which single or double quotes may hold together. Nothing else is special.
std::vector<std::string> launcher_words(const std::string& text);
// Finds and checks the files, and loads none. Throws InputError or SubjectError.
Subject find_subject(const SubjectOptions& options);

}  // namespace clshutdown
