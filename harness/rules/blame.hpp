// Which module is to blame for an event.
#pragma once

#include "journal/history.hpp"

namespace clshutdown {

enum class Blame : std::uint8_t { loader, driver, layer, client };
constexpr const char* spellings(Blame /*tag*/) { return "loader driver layer client"; }

Blame blame_for(Role role);

// The loader that was at work around the event, or else the first. Without a loader it is the first driver.
Module loader_at(const History& history, const Event* event);

// The mock or client that the case itself has made unsound, if any. Whatever breaks after that is its doing.
Module unsound_by_design(const History& history);

// For a crash, a hang or a wrong result. `where` is null if no event shows the place.
Module blame_for_damage(const History& history, const Event* where = nullptr);

}  // namespace clshutdown
