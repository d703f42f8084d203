#include <atomic>
#include <cstdio>

#include "system/windows/win32.hpp"

namespace clshutdown::os {
namespace {

std::atomic<bool> caught{false};

// When the console closes, the process ends as soon as this returns. The main thread ends it sooner.
BOOL WINAPI on_control(DWORD /*event*/) {
  caught = true;
  Sleep(4000);
  return TRUE;
}

}  // namespace

void catch_interruptions() { SetConsoleCtrlHandler(on_control, TRUE); }
bool interrupted() { return caught; }

void yield_to_interruption() {
  std::fflush(nullptr);
  ExitProcess(STATUS_CONTROL_C_EXIT);
}

}  // namespace clshutdown::os
