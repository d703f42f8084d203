#include "system/linux/hang_watch.hpp"

#include <algorithm>
#include <utility>

namespace clshutdown::os {
namespace {

// A short limit is not held against a child that sleeps for less than this.
constexpr double seconds_for_a_sleeper = 10;

}  // namespace

int HangWatch::milliseconds_to_wait() const {
  return std::clamp(static_cast<int>(age.seconds() * 250), 2, 20);
}

// Once one step has lasted past the limit, a child has hung if it has had that much processor time for it, or
// wants none. One that is only waiting its turn on a loaded machine has not.
bool HangWatch::is_past_its_limit(bool is_quiet) {
  const double now = age.seconds();
  const bool has_advanced = progress.has_advanced(now);
  if (!is_quiet || has_advanced) idle_looks = 0;
  // Most children end before they are worth the look.
  if (has_advanced && now > limit / 10) seconds_at_last_step = activity_of(child).processor_seconds;
  if (progress.seconds_in_step(now) < limit || now < next_look) return false;
  next_look = now + 0.02;
  const Activity activity = activity_of(child);
  const bool may_go_on = activity.runnable || (activity.sleeps && now < seconds_for_a_sleeper);
  idle_looks = may_go_on ? 0 : idle_looks + 1;
  return idle_looks >= 5 || activity.processor_seconds - seconds_at_last_step >= limit ||
         progress.seconds_in_step(now) >= limit * patience;
}

bool HangWatch::has_hung() {
  const bool is_quiet = std::exchange(events, session.reserved) == session.reserved;
  return (is_quiet && events != 0 && is_deadlocked(child)) || is_past_its_limit(is_quiet);
}

}  // namespace clshutdown::os
