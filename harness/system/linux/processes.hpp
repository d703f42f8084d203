// Looks at a child from outside, through /proc.
#pragma once

#include <sys/types.h>

#include "protocol/linux_signals.hpp"
#include "system/system.hpp"

namespace clshutdown::os {

inline constexpr int session_descriptor = 3;
// Every process that descends from one child inherits this variable, with a value of that child's own.
inline constexpr const char* family_variable = "CLSHUTDOWN_FAMILY";

struct Activity {
  bool runnable = false;  // some thread runs, or waits for a processor or a disk
  bool sleeps = false;    // some thread waits for a time to pass
  double processor_seconds = 0;
};
// Of the process and its descendants.
Activity activity_of(pid_t process);
// Whether a file whose path ends so is mapped there.
bool has_mapped(pid_t process, const std::string& end_of_path);
// Of the process or of any that descends from it.
bool has_loader_without_probe(pid_t ancestor);

// Whether every thread of the process and its descendants waits for another of them, so that none can ever go
// on. Somebody outside may send any signal that has a handler, unless it is among `unexpected`.
bool is_deadlocked(pid_t process, SignalMask unexpected = every_signal);
// Has each thread of the process and its descendants write its stack into the journal.
void collect_stacks(pid_t process, const Session& session);

// Kills the orphans of one family, which the system has handed to this process. Returns how many were alive.
std::uint32_t end_orphans(const std::string& family, const SharedSession& session);
// Kills every descendant of this process, which must adopt orphans and have one thread.
void end_descendants();

}  // namespace clshutdown::os
