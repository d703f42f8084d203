// The folders in which children are staged.
#pragma once

#include <optional>

#include "system/folder_lock.hpp"
#include "system/system.hpp"

namespace clshutdown {

Path temporary_folder();

// Removed with everything in it, unless it is to be kept. If this process is killed, the next one that makes
// such a folder removes it.
class PrivateFolder {
 public:
  PrivateFolder();
  ~PrivateFolder();
  PrivateFolder(const PrivateFolder&) = delete;
  PrivateFolder& operator=(const PrivateFolder&) = delete;

  void keep();

  Path path;

 private:
  std::optional<os::FolderLock> lock;
  bool is_kept = false;
};

// Those whose processes have gone.
void remove_stale_private_folders();

}  // namespace clshutdown
