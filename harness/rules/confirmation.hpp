// Whether a run is evidence at all. Each function returns the reason why not, or an empty string.
#pragma once

#include "journal/history.hpp"

namespace clshutdown {

// The fixture could not run.
std::string harness_failure(const History& history);
// Nothing in the journal can be held against the subject: another library ran, the control run
// failed, or events are lost.
std::string wrong_subject(const History& history);
// The subject lacks what the case is about, so even a crash says nothing of it.
std::string missing_premise(const History& history);
// The subject lacks a feature, so the case did not get to its point.
std::string missing_feature(const History& history);
// The planned order or unloading did not happen, or could not be watched.
std::string unconfirmed(const History& history);
// The part of that which the scenario spells out.
std::string unconfirmed_order(const History& history);
// A call that creates, builds or launches failed before any teardown.
std::string failed_set_up(const History& history);

}  // namespace clshutdown
