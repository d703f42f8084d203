#include <pthread.h>
#include <unistd.h>

#include <cstdlib>

#include "library/library.hpp"

namespace clshutdown::library {

unsigned long process_id() { return static_cast<unsigned long>(getpid()); }

void set_variable(const char* name) { setenv(name, "1", 1); }

// It has begun by the time that this returns, so that it does not race with the unloading.
void start_idle_thread() {
  static pthread_barrier_t has_begun;
  pthread_barrier_init(&has_begun, nullptr, 2);
  pthread_t thread;
  const auto idle = [](void* /*unused*/) -> void* {
    pthread_barrier_wait(&has_begun);
    for (;;) pause();
  };
  if (pthread_create(&thread, nullptr, idle, nullptr) != 0) return;
  pthread_barrier_wait(&has_begun);
  usleep(20000);
}

}  // namespace clshutdown::library
