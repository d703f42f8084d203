// Decides when a child has hung.
#pragma once

#include <chrono>

#include "system/progress.hpp"
#include "system/windows/threads.hpp"

namespace clshutdown::os {

class HangWatch {
 public:
  HangWatch(HANDLE process, const SharedSession& shared, double seconds)
      : child(process),
        session(*shared.memory),
        capacity(shared.capacity),
        progress(shared),
        limit(seconds) {}

  bool has_hung();

 private:
  void look(double now);

  HANDLE child;
  Session& session;
  std::uint32_t capacity;
  Progress progress;
  ProcessorClock clock{child};
  double limit;
  Stopwatch age;
  double looked_at = 0;
  double processor_seconds = 0;
  double seconds_at_last_step = 0;  // of processor time
  std::uint32_t events = 0;
  double quiet_seconds = 0;    // since it last wrote an event or computed
  double waiting_seconds = 0;  // the part of those in which all its threads were waiting
};

}  // namespace clshutdown::os
