// Puts one case's child together in a runner's folder. Files stay from case to case.
#pragma once

#include "engine/announcer.hpp"
#include "engine/participants.hpp"
#include "engine/runner.hpp"
#include "engine/slots.hpp"
#include "scenario/case.hpp"

namespace clshutdown {

class Stage {
 public:
  explicit Stage(const Subject& judged);

  // Stages the case's modules, fills in the header and the plan, and returns the command that starts it.
  // The case must have been cast with the participants.
  os::Command prepare(const Case& definition, const Participants& participants, Header& header);

  Runner runner;

 private:
  std::string staged_name(const std::string& stem) const;
  const std::string& copy_of(const Path& original, const std::string& stem);
  const std::string& copy_of_loader(const Path& original, const std::string& stem);
  Path subjects_loader() const;
  std::uint64_t fingerprint_of(const std::string& file);
  Relinkable& client_file(const ModuleInfo& client);
  std::string loader_file(const Case& definition, Member loader);
  std::string driver_file(const ModuleInfo& driver);
  std::string layer_file(const ModuleInfo& layer);
  std::string file_of(const Case& definition, Member member, const ModuleInfo& module);
  void add_watching_probe(const Case& definition, Header& header, os::Command& command);
  void link(const Case& definition, Member member, const ModuleTable& modules);

  const Subject& subject;
  Announcer announcer;
  std::map<std::string, std::string> copies;     // by their stem
  std::map<std::string, std::string> originals;  // by their copy
  std::map<std::string, std::uint64_t> fingerprints;
  std::map<std::string, Relinkable> clients;
};

}  // namespace clshutdown
