#include "system/watching.hpp"
#include "system/windows/win32.hpp"

namespace clshutdown::os {

// The file with the suffix is empty, and says that the one without it is ready.
WatchedSession::WatchedSession(Path file, std::size_t bytes)
    : path(std::move(file.replace_extension())), size(bytes) {
  HANDLE opened =
      CreateFileW(path.c_str(), GENERIC_READ | GENERIC_WRITE,
                  FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr, OPEN_EXISTING, 0, nullptr);
  if (opened == INVALID_HANDLE_VALUE) throw failure("cannot read the journal " + utf8(path));
  handle = reinterpret_cast<std::intptr_t>(opened);
  const Handle mapping{CreateFileMappingW(opened, nullptr, PAGE_READWRITE, 0, 0, nullptr)};
  if (mapping.value) memory = static_cast<Session*>(MapViewOfFile(mapping.value, FILE_MAP_WRITE, 0, 0, size));
  if (!memory) throw failure("cannot map " + utf8(path));
}

WatchedSession::~WatchedSession() {
  UnmapViewOfFile(memory);
  CloseHandle(reinterpret_cast<HANDLE>(handle));
  DeleteFileW(path.c_str());
}

bool WatchedSession::is_in_use() const {
  auto* const file = reinterpret_cast<HANDLE>(handle);
  const auto end = static_cast<DWORD>(size);
  return !LockFile(file, end, 0, 1, 0) || !UnlockFile(file, end, 0, 1, 0);
}

bool has_watched_processes(const Path& folder) {
  const Handle settings{CreateFileW((folder / watch_settings_file).c_str(), GENERIC_READ,
                                    FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                                    OPEN_EXISTING, 0, nullptr)};
  constexpr DWORD end = sizeof(WatchSettings);
  return settings.value != INVALID_HANDLE_VALUE &&
         !(LockFile(settings.value, end, 0, 1, 0) && UnlockFile(settings.value, end, 0, 1, 0));
}

// A process's number is its own for as long as it holds the lock.
bool WatchedSession::belongs_to_its_process() const { return is_in_use(); }

// Windows does not say what a thread waits for.
bool WatchedSession::is_deadlocked() const { return false; }

void WatchedSession::end_hung_process() const {
  const Handle process{OpenProcess(PROCESS_ALL_ACCESS, FALSE, memory->process)};
  if (!process.value || !belongs_to_its_process()) return;
  collect_stacks(process.value, *memory);
  TerminateProcess(process.value, fixture_failure_status);
}

}  // namespace clshutdown::os
