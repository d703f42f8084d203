#include "journal/history.hpp"

#include <utility>

namespace clshutdown {
namespace {

constexpr std::pair<Kind, Kind> spans[] = {
    {Kind::HookBegan, Kind::HookEnded},     {Kind::CallBegan, Kind::CallEnded},
    {Kind::CloseBegan, Kind::CloseEnded},   {Kind::LayerEnding, Kind::LayerEnded},
    {Kind::NoticeBegan, Kind::NoticeEnded}, {Kind::Finalising, Kind::Finalised},
    {Kind::EndingBegan, Kind::EndingEnded}};

struct Span {
  const Event* began = nullptr;
  Context inside;
  Call* call = nullptr;
  std::vector<std::size_t> faults;
};

bool opens_a_span(Kind kind) { return find_by(spans, &std::pair<Kind, Kind>::first, kind) != nullptr; }

Span enter(const Span& outer, const Event& event) {
  Span span{&event, outer.inside, outer.call};
  if (const auto* hook = event.as<HookBegan>(); hook && is(hook->hook, HookClass::teardown))
    span.inside.in_teardown = true;
  if (const auto* close = event.as<CloseBegan>()) span.inside.closing = close->target;
  if (const auto* ending = event.as<EndingBegan>()) span.inside.ending = ending;
  if (event.as<LayerEnding>()) span.inside.in_layer_end = true;
  if (event.as<Finalising>() || event.as<NoticeBegan>()) span.inside.finalising = event.module;
  return span;
}

// Ends the span that `event` closes. Spans inside it that are still open were cut short, and keep their
// faults.
void leave(std::vector<Span>& open, const Event& event, Kind opening, std::vector<const Event*>& unended) {
  for (std::size_t depth = open.size() - 1; depth > 0; --depth) {
    const Span& span = open[depth];
    if (span.began->kind != opening || span.began->module != event.module) continue;
    // A watched client's ending is recorded only once something happens in it, and so may outlast the span
    // in which it was first seen.
    std::optional<Span> ending;
    if (opening == Kind::Finalising && open.back().began->as<EndingBegan>()) {
      ending = open.back();
      ending->inside.finalising = open[depth - 1].inside.finalising;
    }
    if (const auto* ended = event.as<CallEnded>()) span.call->ended = ended;
    for (const std::size_t fault : span.faults) unended[fault] = nullptr;
    open.resize(depth);
    if (ending) open.push_back(*ending);
    return;
  }
}

}  // namespace

History::History(const Journal& source)
    : header(source.header), modules(header.modules), ending(source.ending) {
  for (const auto& event : source.events) {
    events.add(*event);
    by_kind[ordinal(event->kind)].push_back(event.get());
  }
  exit = first<ExitBegan>();
  follow_threads();
  find_crash();
}

void History::follow_threads() {
  contexts.resize(events.size());
  unended.resize(events.size());
  calls.reserve(by_kind[ordinal(Kind::CallBegan)].size());  // contexts point into it
  std::map<std::uint32_t, std::vector<Span>> by_thread;
  std::map<std::uint32_t, const EventOf<CalledLate>*> announced;
  std::map<std::uint32_t, const EventOf<ExtensionCalled>*> named;
  for (const Event& event : events) {
    if (const auto* late = event.as<CalledLate>()) announced[event.thread] = late;
    if (const auto* extension = event.as<ExtensionCalled>()) named[event.thread] = extension;
    std::vector<Span>& open = by_thread.try_emplace(event.thread, 1).first->second;
    for (const auto& [opening, closing] : spans)
      if (event.kind == closing) leave(open, event, opening, unended);
    Span& around = open.back();
    contexts[event.at] = around.inside;

    if (const auto* step = event.as<StepTaken>()) around.inside.step = step;
    if (const auto* close = event.as<CloseEnded>();
        close && !around.inside.is_closing() && !during_exit(event))
      closes.add(*close);
    if (const auto* answer = event.as<DriverCalled>();
        answer && around.call && around.call->began->entry == answer->entry &&
        !(around.call->answer && around.call->answer->arguments == around.call->began->arguments))
      around.call->answer = answer;
    if (event.as<Faulted>()) {
      around.faults.push_back(event.at);
      unended[event.at] = around.began;
    }
    // The hooks that lead to an ending never end, by design.
    if (event.as<ExitBegan>())
      while (open.size() > 1) leave(open, *open.back().began, open.back().began->kind, unended);

    if (!opens_a_span(event.kind)) continue;
    Span span = enter(open.back(), event);
    if (const auto* began = event.as<CallBegan>()) {
      const auto* watched = std::exchange(announced[event.thread], nullptr);
      calls.push_back({.began = began,
                       .op = span.inside.step ? span.inside.step->op : Op::enumerate,
                       .late = watched ? !watched->is_in_time : span.inside.in_teardown || during_exit(event),
                       .watched = watched,
                       .extension = std::exchange(named[event.thread], nullptr)});
      span.inside.call = span.call = &calls.back();
    }
    open.push_back(std::move(span));
  }
}

// Each report that a handler was left belongs to the innermost fault of that thread that a handler has got.
std::set<std::size_t> History::faults_still_in_handlers() const {
  std::map<std::uint32_t, std::vector<std::size_t>> by_thread;
  for (const Event& event : events) {
    std::vector<std::size_t>& open = by_thread[event.thread];
    if (const auto* fault = event.as<Faulted>(); fault && !fault->fatal) open.push_back(event.at);
    if (event.as<FaultHandled>() && !open.empty()) open.pop_back();
  }
  std::set<std::size_t> places;
  for (const auto& [thread, open] : by_thread) places.insert(open.begin(), open.end());
  return places;
}

namespace {

// A thread that faults for ever keeps leaving its handler.
bool is_sign_of_life(const Event& event) {
  return !event.as<Faulted>() && !event.as<FaultHandled>() && !is(event.kind, EventClass::frame) &&
         !event.as<Unwritten>();
}

}  // namespace

// On Linux a thread has recovered from a fault if it has left the handler, and from one that seemed fatal if
// it was heard of again. Windows lets a thread go on after swallowing a crash, but then the call or detach
// around the fault never ends.
void History::find_crash() {
  const Events<Faulted> faults = all<Faulted>();
  if (faults.empty()) return;
  std::map<std::uint32_t, std::size_t> last_heard;
  for (const Event& event : events)
    if (is_sign_of_life(event)) last_heard[event.thread] = event.at;
  const std::set<std::size_t> in_handlers = faults_still_in_handlers();
  const auto has_recovered = [&](const EventOf<Faulted>& fault) {
    if (header.system == System::on_linux)
      return fault.fatal ? last_heard[fault.thread] > fault.at : !in_handlers.contains(fault.at);
    const bool died = &fault == &faults.back() && !ended_as_planned() && !ending.has_hung();
    return !fault.fatal && !unended[fault.at] && !died;
  };
  for (const auto& fault : faults) {
    if (has_recovered(fault) && fault.site == FaultSite::elsewhere) continue;
    crash = &fault;
    return;
  }
}

const Event* History::first_of(Kind kind, Module actor) const {
  for (const Event* event : by_kind[ordinal(kind)])
    if (actor == Module::none || event->module == actor) return event;
  return nullptr;
}

const Event* History::last_of(Kind kind, Module actor, std::size_t before) const {
  const std::vector<const Event*>& all = by_kind[ordinal(kind)];
  auto place = std::ranges::partition_point(all, [&](const Event* event) { return event->at < before; });
  while (place != all.begin())
    if (const Event* event = *--place; actor == Module::none || event->module == actor) return event;
  return nullptr;
}

const EventOf<StepTaken>* History::first_step(Op op) const {
  for (const auto& step : all<StepTaken>())
    if (step.op == op) return &step;
  return nullptr;
}

const EventOf<StepTaken>* History::step_around(const Event& event) const {
  if (const auto* step = around(event).step) return step;
  return last_before<StepTaken>(during_exit(event) ? *exit : event);
}

Events<FrameSeen> History::stack_after(const Event& event) const {
  Events<FrameSeen> frames;
  for (std::size_t at = event.at + 1; at < events.size(); ++at) {
    if (events[at].thread != event.thread) continue;
    const auto* frame = events[at].as<FrameSeen>();
    if (!frame) break;
    frames.add(*frame);
  }
  return frames;
}

Events<DeedFrame> History::stack_from(const EventOf<DeedFrame>& top) const {
  Events<DeedFrame> frames;
  frames.add(top);
  for (std::size_t at = top.at + 1; at < events.size(); ++at) {
    if (events[at].thread != top.thread) continue;
    const auto* frame = events[at].as<DeedFrame>();
    if (!frame || frame->depth == 0) break;
    frames.add(*frame);
  }
  return frames;
}

Events<DeedFrame> History::stack_of(const Event& event, Deed deed) const {
  for (std::size_t at = event.at + 1; at < events.size(); ++at) {
    if (events[at].thread != event.thread) continue;
    if (!is(events[at].kind, EventClass::frame)) break;
    if (const auto* top = events[at].as<DeedFrame>(); top && top->deed == deed) return stack_from(*top);
  }
  return {};
}

const EventOf<Forked>* History::hung_child() const {
  const Events<Forked> forks = all<Forked>();
  if (!ending.has_hung() || forks.empty()) return nullptr;
  const Event* ended = last_of(Kind::ChildEnded, Module::none, events.size());
  if (ended && ended->at > forks.back().at) return nullptr;
  for (const auto& frame : all<FrameSeen>())
    if (frame.thread == forks.back().thread) return &forks.back();
  return nullptr;
}

bool History::ended_as_planned() const {
  return exit && ending.how == Ending::How::exited &&
         ending.status == static_cast<std::uint32_t>(exit->status);
}

}  // namespace clshutdown
