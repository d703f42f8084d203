// What is unusual around a finding. Only an experiment can show which of it matters.
#pragma once

#include "diagnosis/signature.hpp"
#include "rules/rule.hpp"

namespace clshutdown {

// The circumstances that are not named after a trait or a failure.
inline constexpr const char* second_loader = "two-loaders";
inline constexpr const char* unusual_neighbour =
    "odd-neighbour";  // another mock has an unusual trait, or was made to fail
inline constexpr const char* failure_prefix = "failed-";

struct SwitchCircumstance {
  const char* name;
  const char* variable;
};
inline constexpr SwitchCircumstance switch_circumstances[] = {{"legacy", legacy_switch},
                                                              {"no-unloading", no_unloading_switch}};

// The driver or layer that the violation is about, or none.
Module mock_concerned(const Violation& violation, const History& history);
// What the thread was in the middle of: "late", "ending", "forked", or nothing special.
std::string moment_of(const Violation& violation, const History& history);

struct Surroundings {
  Circumstances present;
  Circumstances to_try;  // those that an experiment can take away
};
// The traits are those of the mock concerned, or else of every mock.
Surroundings surroundings_of(const Violation& violation, const History& history);
// The name for all the circumstances that put a loader in the same position. It is the circumstance's own if
// there is no other.
std::string generalised(const std::string& circumstance);

// "only in legacy mode and beside a second loader", or nothing.
std::string describe_needs(const Signature& signature);

}  // namespace clshutdown
