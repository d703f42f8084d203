// Tells a child that is getting on with its script from one that is only busy.
#pragma once

#include <utility>

#include "system/system.hpp"

namespace clshutdown::os {

class Progress {
 public:
  explicit Progress(const SharedSession& shared) : session(*shared.memory), steps(session.main_steps) {}

  // Whether the main thread has taken a step since the last call. Its scripts end, while another thread may
  // go on taking steps beside a main thread that has hung.
  bool has_advanced(double now) {
    const std::uint32_t earlier = std::exchange(steps, session.main_steps);
    if (steps != earlier) advanced_at = now;
    return steps != earlier;
  }

  double seconds_in_step(double now) const { return now - advanced_at; }

 private:
  const Session& session;
  std::uint32_t steps;
  double advanced_at = 0;
};

}  // namespace clshutdown::os
