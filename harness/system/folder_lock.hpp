// Lets one process at a time use a folder. The system gives the lock up when its holder ends, in any way.
#pragma once

#include "text/files.hpp"

namespace clshutdown::os {

class FolderLock {
 public:
  enum class State : std::uint8_t { held, held_by_another, unsupported };

  // It does not wait.
  explicit FolderLock(const Path& folder);
  ~FolderLock();
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

  State state = State::unsupported;

 private:
  std::intptr_t handle;
};

}  // namespace clshutdown::os
