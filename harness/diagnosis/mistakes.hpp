// Mistakes that show as many kinds of finding, in many places. Each is known by what the journal has before
// it.
#pragma once

#include "rules/rule.hpp"

namespace clshutdown {

struct Mistake {
  const char* name;
  // The event at which the mistake was made, or else the violation's own. Null if it is another mistake.
  const Event* (*find)(const Violation&, const History&);
  const char* remedy;
};

// The first that fits is the one.
std::span<const Mistake> known_mistakes();

// These are named by their place or by a driver's traits, and need no search.
inline constexpr const char* used_after_free = "used-after-free";
inline constexpr const char* out_of_bounds = "out-of-bounds";
inline constexpr const char* misreads_extension_names = "misreads-extension-names";

// For a mistake or a kind of finding. It is empty for a name that this version does not know.
std::string remedy_for(const std::string& what);

// The request to unload the module, or else the close that took it along. Null if there was neither.
const Event* unloading_of(const History& history, Module module, const Event& before);

}  // namespace clshutdown
