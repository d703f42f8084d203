#include "diagnosis/deeds.hpp"

#include <set>

#include "diagnosis/circumstances.hpp"
#include "diagnosis/mistakes.hpp"

namespace clshutdown {
namespace {

constexpr std::size_t most_leaks_shown = 8;

bool is_use_after_free(const Event& event) {
  return event.as<WroteFreed>() ||
         (event.as<Faulted>() && event.as<Faulted>()->site == FaultSite::freed_memory);
}

bool loses_only_handles(const Violation& violation) {
  return violation.details.contains(name_of(Resource::handles)) &&
         !violation.details.contains(name_of(Resource::heap_blocks));
}

// A client sees the harm once the subject has returned. The subject was last on the stack when it called the
// mock.
const Event* last_with_subject(const Violation& violation, const History& history) {
  const Event& event = *violation.event;
  const Module mock = mock_concerned(violation, history);
  const Event* call = history.last_before<CallBegan>(event, event.module);
  const std::size_t earliest = call && (mock == Module::none || event.as<CallEnded>()) ? call->at : 0;
  for (std::size_t at = event.at; at-- > earliest;) {
    const Event& earlier = history.events[at];
    const bool is_from_mock =
        mock == Module::none ? is_driver_or_layer(history.role(earlier.module)) : earlier.module == mock;
    const bool is_an_answer = earlier.as<DriverCalled>() || earlier.as<LayerCalled>();
    if (is_from_mock && earlier.thread == event.thread && !is(earlier.kind, EventClass::frame) &&
        !earlier.as<Finalising>() && !earlier.as<Finalised>() && !earlier.as<StaticsDestroyed>() &&
        (!is_an_answer || event.as<CallEnded>() || mock == Module::none))
      return &earlier;
  }
  return call && event.as<CallEnded>() ? call : &event;
}

const Event* making_of_live_instance(const Violation& violation, const History& history) {
  std::set<std::uint64_t> destroyed;
  for (std::size_t at = violation.event->at; at-- > 0;) {
    const Event& event = history.events[at];
    if (const auto* end = event.as<InstanceDestroyed>()) destroyed.insert(end->instance);
    if (const auto* made = event.as<InstanceCreated>(); made && destroyed.erase(made->instance) == 0)
      return made;
  }
  return nullptr;
}

// For a hang, the last thing that the thread did. Null for a crash that has no earlier deed.
const Event* telling_event(const Violation& violation, const Event& origin, const History& history) {
  if (&origin != violation.event) return &origin;
  if (const auto* fault = origin.as<Faulted>())
    return fault->site == FaultSite::unloaded_code ? unloading_of(history, fault->target, origin) : nullptr;
  if (origin.as<WroteFreed>() || origin.as<SettingTouched>() || origin.as<HandlerChecked>()) return nullptr;
  if (origin.as<Finalised>()) return unloading_of(history, origin.module, origin);
  if (violation.is(kinds::entered_ended_layer))
    return history.last_before<LayerEnding>(origin, origin.module);
  if (violation.is(kinds::left_mapped))
    return history.last_before<Loaded>(origin, mock_concerned(violation, history));
  if (violation.is(kinds::instance_left)) return making_of_live_instance(violation, history);
  if (is(origin.kind, EventClass::from_client)) return last_with_subject(violation, history);
  for (std::size_t at = origin.at + 1; at-- > 0;)
    if (const Event& event = history.events[at];
        event.thread == origin.thread && !is(event.kind, EventClass::frame))
      return &event;
  return nullptr;
}

const char* deed_of(const Event& event) {
  if (event.as<UnloadRequested>() || event.as<CloseBegan>()) return "unloaded by";
  if (event.as<Loaded>()) return "loaded by";
  if (event.as<LoadRequested>()) return "looked up by";
  if (event.as<InstanceCreated>()) return "made by";
  if (event.as<WroteOutside>()) return "freed by";
  if (event.as<LayerInitialised>()) return "started by";
  if (event.as<LayerEnding>() || event.as<LayerEnded>()) return "ended by";
  if (event.as<DataSet>() || event.as<AtexitCalled>()) return "set by";
  return event.as<FailureInjected>() ? "failed in" : "called by";
}

// A loader's entry point mostly ends in a jump, and so is not on the stack. The journal knows the call.
Frames crash_frames(const History& history, const EventOf<Faulted>& fault) {
  Frames frames = own_frames(history, fault);
  const Call* call = history.around(fault).call;
  if (!call || fault.place.module != Module::none || (!frames.empty() && frames.front().in_subject))
    return frames;
  const ModuleInfo& called = history.modules[history.modules[call->began->module].source];
  frames.insert(frames.begin(), {{call->entry().name}, called.name, called.file_name(), 0, called.real});
  return frames;
}

}  // namespace

Frames freer_frames(const Violation& violation, const History& history) {
  const Frames frames = deed_frames(history, *violation.event, Deed::freed);
  const auto* write = violation.event->as<WroteFreed>();
  return frames.empty() && write ? frames_at(history, write->place) : frames;
}

std::vector<Frames> leaker_frames(const Violation& violation, const History& history) {
  if (!violation.is(kinds::leak)) return {};
  return all_deed_frames(history, loses_only_handles(violation) ? Deed::opened : Deed::allocated);
}

Frames client_frames(const History& history, const Event& event) {
  return deed_frames(history, event, event.as<ObjectsMade>() ? Deed::allocated : Deed::happened);
}

std::vector<Stack> late_call_stacks(const History& history, const Event& late) {
  std::vector<Stack> stacks;
  // A hook that has jumped to OpenCL is not on the stack.
  if (const Frames callers = deed_frames(history, late, Deed::happened);
      !callers.empty() && (callers.front().in_subject || !is_runtime(callers.front())))
    stacks.push_back({"called by", callers});
  if (const Frames hook = deed_frames(history, late, Deed::hooked); !hook.empty())
    stacks.push_back({"hook", {hook.back()}});
  return stacks;
}

std::vector<Stack> stacks_for(const Violation& violation, const Event& origin, const History& history) {
  const Event& event = *violation.event;
  std::vector<Stack> stacks;
  const auto add = [&](const std::string& deed, const Frames& frames) {
    if (!frames.empty() && !contains(stacks, Stack{deed, frames})) stacks.push_back({deed, frames});
  };
  if (violation.is(kinds::hang)) return hung_threads(history);
  if (const auto* busy = event.as<StillInCall>()) return {{"called by", frames_at(history, busy->place)}};
  if (event.as<CalledLate>()) return late_call_stacks(history, event);
  if (history.header.watched && is(event.kind, EventClass::from_client)) {
    add(event.as<CallbackLeft>()  ? "set by"
        : event.as<ObjectsMade>() ? "made by"
                                  : "called by",
        client_frames(history, event));
    add("released by", deed_frames(history, event, Deed::freed));
    return stacks;
  }
  if (const auto* fault = event.as<Faulted>())
    add(fault->site == FaultSite::elsewhere ? "crashed in" : "used by", crash_frames(history, *fault));
  add("freed by", freer_frames(violation, history));
  if (const auto* write = event.as<WroteOutside>();
      write && deed_frames(history, event, Deed::happened).empty())
    add("freed by", frames_at(history, write->place));
  if (!is_on_clients_thread(history, event)) add("started by", deed_frames(history, event, Deed::started));
  add("set by", deed_frames(history, event, Deed::set));
  if (const auto* failure = history.last_before<FailureInjected>(event); failure && violation.is_damage())
    add(deed_of(*failure), deed_frames(history, *failure, Deed::happened));
  for (const Frames& frames : leaker_frames(violation, history))
    if (stacks.size() < most_leaks_shown)
      add(loses_only_handles(violation) ? "opened by" : "allocated by", frames);
  if (const Event* telling = telling_event(violation, origin, history))
    if (const Frames frames = deed_frames(history, *telling, Deed::happened);
        likeliest_frame(frames) || telling->as<CloseBegan>())
      add(deed_of(*telling), frames);
  return stacks;
}

Trace trace_for(const Violation& violation, const Event& origin, const History& history) {
  Trace trace{.allocations = violation.is(kinds::leak)};
  if (const Frames freer = freer_frames(violation, history);
      is_use_after_free(*violation.event) && !freer.empty()) {
    trace.frees = true;
    trace.freer = place_in_page(freer.front().offset);
  }
  if (const auto* write = violation.event->as<WroteFreed>()) trace.guarded_size = write->size;
  const Event* telling = telling_event(violation, origin, history);
  // The probe has taken a watched client's stacks already.
  if (!telling || (history.header.watched && is(origin.kind, EventClass::from_client))) return trace;
  trace.kind = telling->kind;
  for (const Event& event : history.events)
    trace.nth += event.kind == trace.kind && event.at <= telling->at ? 1 : 0;
  return trace;
}

}  // namespace clshutdown
