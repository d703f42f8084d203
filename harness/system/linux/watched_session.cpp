#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

#include "system/linux/processes.hpp"
#include "system/watching.hpp"
#include "text/compose.hpp"

namespace clshutdown::os {

WatchedSession::WatchedSession(Path file, std::size_t bytes)
    : path(std::move(file)), size(bytes), handle(open(path.c_str(), O_RDWR | O_CLOEXEC)) {
  const int descriptor = static_cast<int>(handle);
  void* mapped = lseek(descriptor, 0, SEEK_END) == static_cast<off_t>(size)
                     ? mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0)
                     : MAP_FAILED;
  if (mapped == MAP_FAILED)
    throw std::system_error(errno, std::generic_category(), "cannot read the journal " + path.string());
  memory = static_cast<Session*>(mapped);
}

WatchedSession::~WatchedSession() {
  munmap(memory, size);
  close(static_cast<int>(handle));
}

bool WatchedSession::is_in_use() const { return flock(static_cast<int>(handle), LOCK_EX | LOCK_NB) != 0; }

bool has_watched_processes(const Path& folder) {
  const int settings = open((folder / watch_settings_file).c_str(), O_RDONLY | O_CLOEXEC);
  const bool is_locked = settings >= 0 && flock(settings, LOCK_EX | LOCK_NB) != 0;
  close(settings);
  return is_locked;
}

// In a namespace of its own a process goes by a number that is another's here.
bool WatchedSession::belongs_to_its_process() const {
  const auto process = static_cast<pid_t>(memory->process);
  return process != getpid() && has_mapped(process, path.parent_path().filename() / path.filename());
}

bool WatchedSession::is_deadlocked() const {
  return os::is_deadlocked(static_cast<pid_t>(memory->process), memory->unexpected_signals) &&
         belongs_to_its_process();
}

void WatchedSession::end_hung_process() const {
  if (!belongs_to_its_process()) return;
  collect_stacks(static_cast<pid_t>(memory->process), *memory);
  kill(static_cast<pid_t>(memory->process), SIGKILL);
}

}  // namespace clshutdown::os
