#include "system/folder_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace clshutdown::os {

FolderLock::FolderLock(const Path& folder)
    : handle(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
  if (flock(static_cast<int>(handle), LOCK_EX | LOCK_NB) == 0)
    state = State::held;
  else if (errno == EWOULDBLOCK)
    state = State::held_by_another;
}

FolderLock::~FolderLock() {
  if (handle >= 0) close(static_cast<int>(handle));
}

}  // namespace clshutdown::os
