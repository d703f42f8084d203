#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "system/system.hpp"

namespace clshutdown::os {
namespace {

std::atomic<int> caught{0};

}  // namespace

void catch_interruptions() {
  // A closed pipe counts too, so that "run | head" cleans up after itself.
  for (const int signal : {SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGPIPE}) {
    const auto earlier = std::signal(signal, [](int number) { caught = number; });
    if (signal == SIGHUP && earlier == SIG_IGN) std::signal(signal, SIG_IGN);  // under nohup
  }
  std::signal(SIGXFSZ, SIG_IGN);
}

bool interrupted() { return caught != 0; }

void yield_to_interruption() {
  std::fflush(nullptr);
  std::signal(caught, SIG_DFL);
  std::raise(caught);
  std::_Exit(128 + caught);
}

}  // namespace clshutdown::os
