// Which module is to blame for an event.
#pragma once

#include "rules/rule.hpp"

namespace clshutdown {

enum class Blame : std::uint8_t { loader, driver, layer, client };
constexpr const char* spellings(Blame /*tag*/) { return "loader driver layer client"; }

Blame blame_for(Role role);
// The module itself, or the part of the subject that has brought it along. None for any other library.
Module party_behind(const History& history, Module module);
// The watched program, or the library under test.
Module judged_client(const History& history);
// Whether the stack that begins there was recorded because what it takes grows with each cycle, and the
// nearest party on it is a watched client. A driver may lose memory with each context.
bool is_clients_growing_site(const History& history, const EventOf<DeedFrame>& top);
// The loader, driver or layer that has ended an exiting process with another status, if one has.
Module non_client_that_changed_status(const History& history);
// The use of a released object, or of a parent process's, in which a watched client came to that harm.
const Event* misuse_before(const History& history, const Event& harm);

// The first time that a loader opened a library by name and got another loader, whose code it may then have
// run as its own. Null if none did.
const Event* opening_of_another_loader(const History& history, const Event& before);
// The loader that was at work around the event, or else the first. Without a loader it is the first driver.
Module loader_at(const History& history, const Event* event);

// The mock or client that the case itself has made unsound, if any. Whatever breaks after that is its doing.
Module unsound_by_design(const History& history);

// For a crash, a hang or a wrong result. `where` is null if no event shows the place.
Module blame_for_damage(const History& history, const FindingKind& kind, const Event* where = nullptr);
// The usual two violations: the loader at work has done it, or the subject as a whole.
inline Outcome broken_by_loader(const History& history, const Event& event, const FindingKind& kind,
                                Details details = {}) {
  return broken(event, loader_at(history, &event), kind, std::move(details));
}
inline Outcome broken_by_subject(const History& history, const Event& event, const FindingKind& kind,
                                 Details details = {}) {
  return broken(event, blame_for_damage(history, kind), kind, std::move(details));
}

// For a call that was refused on its way to a mock driver. A vendor's layer does not say what it passes on.
Module blame_for_lost_call(const History& history, const Call& call, const FindingKind& kind);
// The driver or layer in whose code the event lies, if a watched program called it after Windows had detached
// it. Nobody may call such a DLL.
Module called_after_its_end(const History& history, const Event& event);

}  // namespace clshutdown
