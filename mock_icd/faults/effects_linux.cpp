#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "faults/effects.hpp"
#include "protocol/probe.hpp"

namespace clshutdown::mischief {
namespace {

void start(void* (*body)(void*)) {
  pthread_t thread{};
  pthread_create(&thread, nullptr, body, nullptr);
  probe::await(probe::Gate::driver_thread_waiting);
}

void* wait_for_ever(void* /*unused*/) {
  probe::open_gate(probe::Gate::driver_thread_waiting);
  probe::await(probe::Gate::never);
  return nullptr;
}

}  // namespace

void leave_thread() { start(wait_for_ever); }
void leave_signal_handler() {
  std::signal(SIGUSR2, [](int) {});
}
void leave_exit_handler() {
  on_exit([](int, void*) {}, nullptr);
}
void leak_handle() { open("/dev/null", O_RDONLY | O_CLOEXEC); }
void reset_sigpipe() { std::signal(SIGPIPE, SIG_DFL); }
unsigned long process_id() { return static_cast<unsigned long>(getpid()); }

void leave_variable() {
  static char setting[] = "MOCK_DRIVER=1";
  putenv(setting);
}

void leave_unmapped_variable() {
  constexpr std::string_view setting = "MOCK_PLUGIN=1";
  auto* page = static_cast<char*>(
      mmap(nullptr, setting.size(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  std::copy(setting.begin(), setting.end(), page);
  putenv(page);
  munmap(page, setting.size());
}

void leave_signal_stack() {
  static char room[65536];
  const stack_t stack{.ss_sp = room, .ss_flags = 0, .ss_size = sizeof room};
  sigaltstack(&stack, nullptr);
}

void leave_stream_buffer() {
  static char room[256];
  std::setvbuf(stdout, room, _IOLBF, sizeof room);
}

void crash_in_quick_exit() { std::at_quick_exit(crash); }

void leave_thread_exit_handler() {
  pthread_key_t key{};
  pthread_key_create(&key, [](void*) {});
}

void crash_a_worker_quietly() {
  std::signal(SIGSEGV, [](int) { wait_for_ever(nullptr); });
  start([](void*) -> void* { crash(); });
}

}  // namespace clshutdown::mischief
