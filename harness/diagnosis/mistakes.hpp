// Known mistakes. One names a cause, and gives its remedy, only if the journal shows both the mistake and its
// way to the harm.
#pragma once

#include "diagnosis/signature.hpp"
#include "rules/rule.hpp"

namespace clshutdown {

struct Mistake {
  const char* name;
  // The event at which the mistake was made, or else the violation's own. Null if it is another mistake.
  const Event* (*find)(const Violation&, const History&);
  const char* remedy;
  // Its harm shows wherever the program goes next, so another place is no sign of another bug.
  bool shows_anywhere = false;
};

// The first that fits is the one.
std::span<const Mistake> known_mistakes();

const Mistake* find_mistake(std::string_view name);
bool shows_anywhere(std::string_view mistake);

// The kinds of memory error, each of which several kinds of finding can show.
inline constexpr const char* used_after_free = "used-after-free";
inline constexpr const char* out_of_bounds = "out-of-bounds";

// It is empty unless one holds for whatever bug has this signature.
std::string remedy_for(const Signature& signature);

// The request to unload the module, or else the close that took it along. Null if there was neither.
const Event* unloading_of(const History& history, Module module, const Event& before);

}  // namespace clshutdown
