// Ways of leaving something behind in a process, for the seeded faults of mock drivers and layers.
#pragma once

// Its full name is part of the ids of causes, which baselines hold.
namespace clshutdown::mischief {

[[noreturn]] inline void crash() {
  int* volatile nowhere = nullptr;
  for (;;) *static_cast<volatile int*>(nowhere) = 0;
}

void leave_thread();
void leave_signal_handler();
void leave_thread_exit_handler();
void leave_exit_handler();
void leave_variable();
void leave_unmapped_variable();
void leave_signal_stack();
void leave_stream_buffer();
void crash_in_quick_exit();
void leak_handle();
void crash_a_worker_quietly();
void reset_sigpipe();
unsigned long process_id();

}  // namespace clshutdown::mischief
