#include <windows.h>

#include <cstdlib>

#include "library/library.hpp"

namespace clshutdown::library {
namespace {

DWORD WINAPI idle(void* has_begun) {
  SignalObjectAndWait(has_begun, GetCurrentThread(), INFINITE, FALSE);
  return 0;
}

}  // namespace

unsigned long process_id() { return GetCurrentProcessId(); }

void set_variable(const char* name) { _putenv_s(name, "1"); }

// It has begun by the time that this returns, so that it does not race with the unloading.
void start_idle_thread() {
  HANDLE has_begun = CreateEventW(nullptr, TRUE, FALSE, nullptr);
  CloseHandle(CreateThread(nullptr, 0, idle, has_begun, 0, nullptr));
  WaitForSingleObject(has_begun, INFINITE);
  CloseHandle(has_begun);
}

}  // namespace clshutdown::library
