// Whether a scenario reached its point. This is the only part of judging that sees the case.
#pragma once

#include <functional>

#include "rules/crash_level.hpp"
#include "verdict/judge.hpp"

namespace clshutdown {

// What a scenario lets pass.
struct Allowances {
  bool saw_order = true;
  CrashLevel crash_level = CrashLevel::safety;
  std::function<bool(const Event&)> is_planned_point;  // the level holds there and nowhere else
  std::vector<std::string> declared;                   // the rules that its client breaks on purpose

  bool declares(std::string_view rule) const { return contains(declared, rule); }
};
Allowances allowances(const Case& scenario, const History& history);

// The rest return the reason, or an empty string.

// The subject lacks what the case is about, so even a crash says nothing of it.
std::string missing_premise(const Case& scenario, const History& history);
// A library under test stayed mapped where the case needs it gone. That is an answer, and no failure.
std::string subject_stayed_mapped(const Case& scenario, const History& history);
// The planned order or unloading did not happen, or could not be watched.
std::string point_missed(const Case& scenario, const History& history, const Judgement& so_far);

}  // namespace clshutdown
