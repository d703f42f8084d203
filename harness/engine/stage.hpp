// A private folder in which one child at a time is put together. Files stay from case to case.
#pragma once

#include "engine/slots.hpp"
#include "engine/subject.hpp"
#include "journal/journal.hpp"

namespace clshutdown {

// Removed with everything in it, unless it is to be kept.
struct PrivateFolder {
  ~PrivateFolder();

  Path path;
  bool keep = false;
};

class Stage {
 public:
  explicit Stage(const Subject& judged);

  // Stages the case's modules, puts its plan into the session, and returns the command that starts it.
  os::Command prepare(const Case& definition, Setup& setup);

  PrivateFolder folder;
  os::SharedSession session;

 private:
  const std::string& copy_of(const Path& original, const std::string& stem);
  std::uint64_t fingerprint_of(const std::string& file);
  Relinkable& client_file(const Case& definition, Module module);
  std::string loader_file(const Case& definition, Module module);
  std::string driver_file(const Case& definition, Module module);
  std::string layer_file(const Case& definition, Module module);
  void link(const Case& definition, Module module);
  void announce_mocks(const Case& definition, Variables& variables);

  const Subject& subject;
  std::map<std::string, std::string> copies;
  std::map<std::string, std::uint64_t> fingerprints;
  std::map<std::string, Relinkable> clients;
  std::array<std::string, module_count> files;
  std::map<std::size_t, std::vector<std::pair<Path, std::string>>> icd_files;  // by how many a folder holds
};

// Whether the suite was configured with CLSHUTDOWN_STATIC_LOADER.
bool has_static_subject();

}  // namespace clshutdown
