// Decides when a child has hung.
#pragma once

#include <chrono>

#include "system/linux/processes.hpp"
#include "system/progress.hpp"

namespace clshutdown::os {

class HangWatch {
 public:
  HangWatch(pid_t process, const SharedSession& shared, double seconds)
      : child(process), session(*shared.memory), progress(shared), limit(seconds) {}

  bool has_hung();
  // How long to wait before asking again. A young child is asked often, since it mostly lives for
  // milliseconds.
  int milliseconds_to_wait() const;

 private:
  bool is_past_its_limit(bool is_quiet);

  pid_t child;
  const Session& session;
  Progress progress;
  double limit;
  Stopwatch age;
  double seconds_at_last_step = 0;  // of processor time
  double next_look = 0;
  int idle_looks = 0;
  std::uint32_t events = 0;
};

}  // namespace clshutdown::os
