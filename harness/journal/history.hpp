// A journal with its structure recovered: which call or hook each event lies in, and which faults were
// crashes.
#pragma once

#include <set>

#include "journal/describe.hpp"
#include "journal/references.hpp"

namespace clshutdown {

template <class Fields>
using Events = References<EventOf<Fields>>;

struct Call {
  const EventOf<CallBegan>* began = nullptr;
  const EventOf<CallEnded>* ended = nullptr;      // null if it never returned
  const EventOf<DriverCalled>* answer = nullptr;  // the mock driver's, if the call reached one
  Op op = Op::enumerate;                          // of the step that made it
  bool late = false;                              // made from a teardown hook, or during exit
  const EventOf<CalledLate>* watched =
      nullptr;  // what the probe knows of a watched client's call in an ending
  const EventOf<ExtensionCalled>* extension = nullptr;

  const EntryInfo& entry() const { return info_of(began->entry); }
  std::string name() const { return std::string(extension ? extension->name.view() : entry().name); }
  bool has_code() const {
    return entry().result == Result::STATUS || (entry().result == Result::OBJECT && !began->without_errcode);
  }
  // As far as its kind of result can show. The call must have ended.
  bool has_failed() const { return !ended->gave_pointer && (!has_code() || ended->code < 0); }
  // Whether the case cannot get to its point without it. A device may refuse a question about what it lacks.
  bool is_vital() const { return is(op, StepClass::work) && !late && began->entry != Entry::clGetDeviceInfo; }
  bool was_refused() const { return ended && ended->code == invalid_operation; }
  bool is_release() const { return std::string_view(entry().name).starts_with("clRelease"); }
};

// What its thread was doing when an event happened.
struct Context {
  const Call* call = nullptr;
  const EventOf<StepTaken>* step = nullptr;
  Module closing = Module::none;  // what a client was closing
  Module finalising = Module::none;
  const EventOf<EndingBegan>* ending = nullptr;  // of a library or a thread, in a watched client
  bool in_teardown = false;
  bool in_layer_end = false;

  bool is_closing() const { return closing != Module::none; }
};

class History {
 public:
  explicit History(const Journal& source);
  History(const History&) = delete;
  History& operator=(const History&) = delete;

  const Header& header;
  const ModuleTable& modules;
  const Ending& ending;
  References<Event> events;
  std::vector<Call> calls;
  const EventOf<ExitBegan>* exit = nullptr;  // the first
  const EventOf<Faulted>* crash = nullptr;   // the first fault that nothing recovered from
  Events<CloseEnded> closes;                 // those before exit that were not inside another

  template <class Fields>
  Events<Fields> all() const {
    Events<Fields> found;
    for (const Event* event : by_kind[ordinal(Fields::own_kind)]) found.add(*event->as<Fields>());
    return found;
  }
  // Of any module if `actor` is none. Null if there is no such event.
  template <class Fields>
  const EventOf<Fields>* first(Module actor = Module::none) const {
    return static_cast<const EventOf<Fields>*>(first_of(Fields::own_kind, actor));
  }
  template <class Fields>
  const EventOf<Fields>* last_before(const Event& event, Module actor = Module::none) const {
    return static_cast<const EventOf<Fields>*>(last_of(Fields::own_kind, actor, event.at));
  }

  const EventOf<StepTaken>* first_step(Op op) const;
  // The events of that kind that lie inside the call, on its thread.
  template <class Fields>
  Events<Fields> within(const Call& call) const {
    Events<Fields> found;
    for (std::size_t at = call.began->at; at < (call.ended ? call.ended->at : events.size()); ++at)
      if (const auto* event = events[at].as<Fields>(); event && around(*event).call == &call)
        found.add(*event);
    return found;
  }

  const Context& around(const Event& event) const { return contexts[event.at]; }
  bool during_exit(const Event& event) const { return exit && event.at > exit->at; }
  bool ended_as_planned() const;
  bool has_late_call() const { return std::ranges::any_of(calls, &Call::late); }
  // The step in which the event happened. For a thread without one it is the ending, or else the latest step.
  const EventOf<StepTaken>* step_around(const Event& event) const;
  // The start of a child that the scenario has forked, if the process has hung waiting for that.
  const EventOf<Forked>* hung_child() const;
  // The frames that the thread recorded right after this event.
  Events<FrameSeen> stack_after(const Event& event) const;
  // The frames of a deed, from its first on.
  Events<DeedFrame> stack_from(const EventOf<DeedFrame>& top) const;
  // Empty unless the thread recorded that deed right after this event.
  Events<DeedFrame> stack_of(const Event& event, Deed deed) const;

  Role role(Module module) const { return modules[module].role; }
  const std::string& name(Module module) const { return modules[module].name; }
  std::string says(const Event& event) const { return describe(event, header); }

 private:
  const Event* first_of(Kind kind, Module actor) const;
  const Event* last_of(Kind kind, Module actor, std::size_t before) const;
  void follow_threads();
  std::set<std::size_t> faults_still_in_handlers() const;
  void find_crash();

  std::array<std::vector<const Event*>, event_definitions.size()> by_kind;
  std::vector<Context> contexts;
  std::vector<const Event*> unended;  // by event: the innermost span around a fault, if that never ended
};

}  // namespace clshutdown
