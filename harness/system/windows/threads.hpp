// Looks at another process's threads.
#pragma once

#include <functional>
#include <map>

#include "system/windows/win32.hpp"

namespace clshutdown::os {

// Each thread is suspended while it is visited.
void for_each_thread(HANDLE process, const std::function<void(HANDLE thread, const CONTEXT&)>& visit);
DWORD64 instruction_of(const CONTEXT& context);
// Whether each sleeps, or waits for a lock or another object. One that is in any other system call does not.
bool all_threads_wait(HANDLE process);

// Adds up the processor time of a process's threads, as far as it has seen them. Wine's GetProcessTimes gives
// the time of its caller, whichever process it is asked about.
class ProcessorClock {
 public:
  explicit ProcessorClock(HANDLE watched) : process(watched) {}

  double seconds();

 private:
  HANDLE process;
  std::map<DWORD, double> used_by;
  double total = 0;
};

}  // namespace clshutdown::os
