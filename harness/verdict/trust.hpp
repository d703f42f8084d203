// Whether a journal is evidence at all. Each function returns the reason why not, or an empty string.
#pragma once

#include "journal/history.hpp"

namespace clshutdown {

// The fixture could not run.
std::string harness_failure(const History& history);
// Nothing in the journal can be held against the subject: another library ran, the control run
// failed, or events are lost.
std::string wrong_subject(const History& history);
// The subject lacks a feature, so the run did not get to its point.
std::string missing_feature(const History& history);
// Something could not be watched, opened or acted on.
std::string unseen(const History& history);
// A call that creates, builds or launches failed before any teardown.
std::string failed_set_up(const History& history);
// Of a watched program: why there is no ending to judge.
std::string ending_missed(const History& history);
// A watched program that ends with another status than its usual one may not have done its work.
std::string program_failure(const History& history);

// What the processes of a watched client have looked for.
class Search {
 public:
  void add(const History& history);
  // "platform" or "device" if they asked for one and never got any, and otherwise empty.
  std::string lack() const;

 private:
  bool asked = false;
  bool asked_for_device = false;
  bool found_platform = false;
  bool found_device = false;
};

}  // namespace clshutdown
