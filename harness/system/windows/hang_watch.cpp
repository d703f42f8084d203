#include "system/windows/hang_watch.hpp"

#include <utility>

namespace clshutdown::os {
namespace {

constexpr double seconds_between_looks = 0.25;
// A wait that polls, as those of MinGW's pthreads do, takes far less of a processor than this.
constexpr double share_that_is_work = 0.1;
// A DLL may wait some seconds in vain for its thread as it is detached, and then go on.
constexpr double seconds_for_a_notice = 10;
// A virus scanner holds a load in a call of the file system, which is no wait.
constexpr double seconds_for_the_system = 60;

// Whether the system has told a DLL of an ending, and has not got its answer. It holds its loader lock so
// long.
bool is_in_a_notice(Session& session, std::uint32_t events) {
  int open = 0;
  for (const Record& record : std::span(session.records(), events)) {
    open += record.kind == Kind::Finalising || record.kind == Kind::NoticeBegan ? 1 : 0;
    open -= record.kind == Kind::Finalised || record.kind == Kind::NoticeEnded ? 1 : 0;
  }
  return open > 0;
}

}  // namespace

void HangWatch::look(double now) {
  const double passed = now - std::exchange(looked_at, now);
  const double earlier_seconds = std::exchange(processor_seconds, clock.seconds());
  const bool has_advanced = progress.has_advanced(now);
  if (has_advanced) seconds_at_last_step = processor_seconds;
  const std::uint32_t earlier_events = std::exchange(events, std::min(session.reserved.load(), capacity));
  if (has_advanced || events != earlier_events ||
      processor_seconds - earlier_seconds > share_that_is_work * passed) {
    quiet_seconds = waiting_seconds = 0;
    return;
  }
  quiet_seconds += passed;
  if (events != 0 && all_threads_wait(child)) waiting_seconds += passed;
}

// Windows does not say whether a wait has a time limit, so a deadlock shows only by lasting.
bool HangWatch::has_hung() {
  const double now = age.seconds();
  if (now < looked_at + seconds_between_looks) return false;
  look(now);
  if (waiting_seconds >= std::max(limit / 3, seconds_for_a_notice) && is_in_a_notice(session, events))
    return true;
  if (now < limit) return false;
  if (waiting_seconds >= limit / 2 || processor_seconds - seconds_at_last_step >= limit) return true;
  return quiet_seconds >= std::max(limit, seconds_for_the_system) ||
         progress.seconds_in_step(now) >= std::max(limit * patience, seconds_for_the_system);
}

}  // namespace clshutdown::os
