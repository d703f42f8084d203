// The folder that --out names. It replaces an earlier run's files and touches no others.
#pragma once

#include "storage/journal_file.hpp"
#include "storage/results_file.hpp"
#include "system/folder_lock.hpp"

namespace clshutdown {

class RunFolder {
 public:
  // An empty path stores nothing. Throws InputError if the folder cannot be used, or is in use.
  explicit RunFolder(Path folder);
  ~RunFolder();
  RunFolder(const RunFolder&) = delete;
  RunFolder& operator=(const RunFolder&) = delete;

  void keep_journal(const Evidence& evidence, CaseResult& result) const;
  void keep_scenario(const std::string& text, CaseResult& result) const;
  // A run that was stopped before it had any result leaves the earlier one in place.
  void finish(const Results& results);

  const Path path;

 private:
  void keep_subfolder();

  // Each run has a subfolder of its own, so results.json and the files that it names always belong together.
  std::string subfolder = "run-" + unique_name();
  std::optional<os::FolderLock> lock;
  bool is_kept = false;
};

}  // namespace clshutdown
