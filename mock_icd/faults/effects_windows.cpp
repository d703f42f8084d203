#include <windows.h>

#include "faults/effects.hpp"
#include "protocol/probe.hpp"

namespace clshutdown::mischief {
namespace {

// With two calls, a slow thread would come back here after the unloading, and crash.
DWORD WINAPI wait_for_ever(void* started) {
  SignalObjectAndWait(started, GetCurrentProcess(), INFINITE, FALSE);
  return 0;
}

LONG WINAPI on_exception(EXCEPTION_POINTERS* /*unused*/) { return EXCEPTION_CONTINUE_SEARCH; }
void WINAPI on_thread_exit(void* /*unused*/) {}
DWORD WINAPI do_nothing(void* /*unused*/) { return 0; }

DWORD state_slot = FLS_OUT_OF_INDEXES;
std::atomic<std::uint32_t> thread_without_state{0};
void WINAPI destroy_state(void* /*unused*/) { thread_without_state = probe::thread_id(); }

}  // namespace

void leave_thread() {
  HANDLE started = CreateEventW(nullptr, FALSE, FALSE, nullptr);
  CloseHandle(CreateThread(nullptr, 0, wait_for_ever, started, 0, nullptr));
  WaitForSingleObject(started, INFINITE);
  CloseHandle(started);
}

void leave_signal_handler() { AddVectoredExceptionHandler(0, on_exception); }
void leave_thread_exit_handler() { FlsAlloc(on_thread_exit); }
void leak_handle() { CreateEventW(nullptr, FALSE, FALSE, nullptr); }
unsigned long process_id() { return GetCurrentProcessId(); }

void leak_address_space() { VirtualAlloc(nullptr, 16U << 20U, MEM_RESERVE, PAGE_NOACCESS); }

// Every thread needs that lock to begin.
bool run_helper_thread() {
  HANDLE thread = CreateThread(nullptr, 0, do_nothing, nullptr, 0, nullptr);
  return thread && WaitForSingleObject(thread, INFINITE) == WAIT_OBJECT_0 && CloseHandle(thread);
}

void make_thread_state() {
  if (state_slot == FLS_OUT_OF_INDEXES) state_slot = FlsAlloc(destroy_state);
  FlsSetValue(state_slot, &state_slot);
}

bool is_thread_state_destroyed() { return thread_without_state == probe::thread_id(); }

void delete_thread_key() {
  if (state_slot != FLS_OUT_OF_INDEXES) FlsFree(state_slot);
}

// The harness offers the faults that need these on Linux alone.
void leave_exit_handler() {}
void leave_variable() {}
void leave_unmapped_variable() {}
void leave_signal_stack() {}
void leave_timer() {}
void leak_process() {}
void leak_timer() {}
void switch_locale() {}
void change_folder() {}
void handle_one_fault() {}
bool* shared_flag() { return nullptr; }
bool try_file() { return true; }
bool try_library() { return true; }
void crash_in_quick_exit() {}
void crash_a_worker_quietly() {}
void report_back_before(void (* /*function*/)()) {}
void reset_sigpipe() {}
void handle_termination_for_parent() {}

}  // namespace clshutdown::mischief
