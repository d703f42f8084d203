#include "system/folder_lock.hpp"

#include "system/windows/win32.hpp"

namespace clshutdown::os {

// Windows cannot lock a folder, so a file that nobody else may open stands for it.
FolderLock::FolderLock(const Path& folder) {
  const Path path = folder / ".clshutdown-lock";
  HANDLE file =
      CreateFileW(path.c_str(), GENERIC_WRITE, 0, nullptr, OPEN_ALWAYS, FILE_FLAG_DELETE_ON_CLOSE, nullptr);
  handle = reinterpret_cast<std::intptr_t>(file);
  if (file != INVALID_HANDLE_VALUE)
    state = State::held;
  else if (GetLastError() == ERROR_SHARING_VIOLATION)
    state = State::held_by_another;
}

FolderLock::~FolderLock() {
  if (state == State::held) CloseHandle(reinterpret_cast<HANDLE>(handle));
}

}  // namespace clshutdown::os
