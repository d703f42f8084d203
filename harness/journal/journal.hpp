// All that is known about one run of one process. A rule is a function of this and nothing else.
#pragma once

#include <memory>

#include "journal/header.hpp"
#include "journal/step_words.hpp"

namespace clshutdown {

template <class Fields>
struct EventOf;

// What every event has. Its other fields are those of its row in events.inc.
struct Event {
  Kind kind = Kind::Unwritten;
  Module module = Module::none;  // who acted
  std::uint32_t thread = 0;      // numbered from 0 in order of appearance
  std::size_t at = 0;            // its place in the journal

  // Null if the event is of another kind.
  template <class Fields>
  const EventOf<Fields>* as() const {
    return kind == Fields::own_kind ? static_cast<const EventOf<Fields>*>(this) : nullptr;
  }
};

template <class Fields>
struct EventOf : Event, Fields {};

struct Journal {
  Header header;
  std::vector<std::shared_ptr<const Event>> events;
  Ending ending;

  template <class Fields>
  void add(Module actor, const Fields& fields, std::uint32_t thread = 0) {
    const Event common{Fields::own_kind, actor, thread, events.size()};
    events.push_back(std::make_shared<EventOf<Fields>>(EventOf<Fields>{common, fields}));
  }
};

// Copies the events and the added modules out of a session that a child has used, and leaves it empty.
void take_events(Session& session, Journal& journal);

}  // namespace clshutdown
