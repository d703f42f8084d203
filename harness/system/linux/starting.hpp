// What starting a case's child and starting a watched program have in common.
#pragma once

#include <sys/resource.h>
#include <sys/wait.h>

#include <fstream>

#include "system/system.hpp"

namespace clshutdown::os {

// Texts as the exec functions take them.
class TextVector {
 public:
  explicit TextVector(std::vector<std::string> given) : texts(std::move(given)) {
    for (std::string& text : texts) pointers.push_back(text.data());
    pointers.push_back(nullptr);
  }
  TextVector(const TextVector&) = delete;
  TextVector& operator=(const TextVector&) = delete;

  char* const* data() const { return pointers.data(); }

 private:
  std::vector<std::string> texts;
  std::vector<char*> pointers;
};

// A crash that the suite has provoked must leave no core dump. Only a limit of 1 stops one that would be
// piped to a crash reporter. Under that limit, qemu leaves a file for each crash in the working folder.
inline rlim_t limit_without_core_dumps() {
  static const rlim_t limit = std::ifstream("/proc/sys/kernel/core_pattern").get() == '|' ? 1 : 0;
  return limit;
}

// From what waitpid has given.
inline void note_status(int status, Ending& ending) {
  ending.how = WIFEXITED(status) ? Ending::How::exited : Ending::How::signalled;
  ending.status = static_cast<std::uint32_t>(WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status));
}

}  // namespace clshutdown::os
