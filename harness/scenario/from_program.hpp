// Writes a watched program's ending down as a scenario.
#pragma once

#include "journal/history.hpp"

namespace clshutdown {

// The text of a scenario whose clients make the same late calls from the same kinds of hook, on the same side
// of the loader's finalisation on either system. With `needs_subject`, it is for the real driver.
std::string scenario_from_program(const History& history, const std::string& id, bool needs_subject);

}  // namespace clshutdown
