// The folder that --out names. It replaces an earlier run's files and touches no others.
#pragma once

#include "storage/journal_file.hpp"
#include "storage/results_file.hpp"

namespace clshutdown {

class RunFolder {
 public:
  // An empty path stores nothing. Throws InputError if the folder cannot be used.
  explicit RunFolder(Path folder);
  ~RunFolder();
  RunFolder(const RunFolder&) = delete;
  RunFolder& operator=(const RunFolder&) = delete;

  void keep_journal(const Evidence& evidence, CaseResult& result) const;
  void keep_scenario(const std::string& text, CaseResult& result) const;
  void finish(const Results& results);

  const Path path;

 private:
  // Each run has a subfolder of its own, so results.json and the files that it names always belong together.
  std::string subfolder = "run-" + unique_name();
  std::string reserve;
};

}  // namespace clshutdown
