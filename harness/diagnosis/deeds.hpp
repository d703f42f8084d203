// The stacks that explain a finding, and what a second run must record for those that are missing.
#pragma once

#include "diagnosis/stacks.hpp"
#include "protocol/trace.hpp"
#include "rules/rule.hpp"

namespace clshutdown {

// `origin` is the event at which the mistake behind the violation was made, or else the violation's own.
std::vector<Stack> stacks_for(const Violation& violation, const Event& origin, const History& history);
Trace trace_for(const Violation& violation, const Event& origin, const History& history);

// Who freed the block that the violation is about. It is empty for any other violation.
Frames freer_frames(const Violation& violation, const History& history);
// Who took what the violation says is lost. Likewise.
std::vector<Frames> leaker_frames(const Violation& violation, const History& history);
// Who made a watched program's late call, and which function the exit was running.
std::vector<Stack> late_call_stacks(const History& history, const Event& late);
// Where a watched client did what the event tells of.
Frames client_frames(const History& history, const Event& event);

}  // namespace clshutdown
