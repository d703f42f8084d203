#include <sys/mman.h>
#include <unistd.h>

#include "system/linux/processes.hpp"
#include "text/compose.hpp"

namespace clshutdown::os {

// Memory and not a file, so that a full disk cannot turn a journal entry into SIGBUS in the child.
SharedSession::SharedSession(const Path& /*folder*/, std::uint32_t events)
    : capacity(events), path(compose("/proc/self/fd/{}", session_descriptor)) {
  const int file = memfd_create("clshutdown-session", MFD_CLOEXEC);
  void* mapped =
      file < 0 || ftruncate(file, static_cast<off_t>(Session::size_for(capacity))) != 0
          ? MAP_FAILED
          : mmap(nullptr, Session::size_for(capacity), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (mapped == MAP_FAILED)
    throw std::system_error(errno, std::generic_category(), "cannot make the journal's memory");
  memory = static_cast<Session*>(mapped);
  handle = file;
}

SharedSession::~SharedSession() {
  munmap(memory, Session::size_for(capacity));
  close(static_cast<int>(handle));
}

}  // namespace clshutdown::os
