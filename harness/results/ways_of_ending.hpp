// Which question about its ending a case answers.
#pragma once

#include "scenario/case.hpp"

namespace clshutdown {

inline constexpr const char* being_unloaded = "being unloaded";

// None for a case that is about something else. A return from main is a call of exit, so a case with either
// answers for both.
std::vector<std::string> ways_of_ending(const Case& definition);

// A subject that does not survive the part does not survive the whole. A whole comes after its own parts.
struct Inclusion {
  std::string whole;
  std::string part;
};
std::vector<Inclusion> inclusions();

}  // namespace clshutdown
