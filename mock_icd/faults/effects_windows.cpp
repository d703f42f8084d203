#include <windows.h>

#include "faults/effects.hpp"
#include "protocol/probe.hpp"

namespace clshutdown::mischief {
namespace {

DWORD WINAPI wait_for_ever(void* /*unused*/) {
  probe::open_gate(probe::Gate::driver_thread_waiting);
  probe::await(probe::Gate::never);
  return 0;
}

LONG WINAPI on_exception(EXCEPTION_POINTERS* /*unused*/) { return EXCEPTION_CONTINUE_SEARCH; }
void WINAPI on_thread_exit(void* /*unused*/) {}

}  // namespace

void leave_thread() {
  CloseHandle(CreateThread(nullptr, 0, wait_for_ever, nullptr, 0, nullptr));
  probe::await(probe::Gate::driver_thread_waiting);
}

void leave_signal_handler() { AddVectoredExceptionHandler(0, on_exception); }
void leave_thread_exit_handler() { FlsAlloc(on_thread_exit); }
void leak_handle() { CreateEventW(nullptr, FALSE, FALSE, nullptr); }
unsigned long process_id() { return GetCurrentProcessId(); }

// The harness offers the faults that need these on Linux alone.
void leave_exit_handler() {}
void leave_variable() {}
void leave_unmapped_variable() {}
void leave_signal_stack() {}
void leave_stream_buffer() {}
void crash_in_quick_exit() {}
void crash_a_worker_quietly() {}
void reset_sigpipe() {}

}  // namespace clshutdown::mischief
