#include "journal/history.hpp"

namespace clshutdown {
namespace {

constexpr std::pair<Kind, Kind> spans[] = {{Kind::hook_began, Kind::hook_ended},
                                           {Kind::call_began, Kind::call_ended},
                                           {Kind::close_began, Kind::close_ended},
                                           {Kind::layer_ending, Kind::layer_ended},
                                           {Kind::finalising, Kind::finalised}};

struct Span {
  const Line* began = nullptr;
  Context inside;
  Call* call = nullptr;
  const Line* step = nullptr;
  std::vector<std::size_t> faults;
};

Span enter(const Span& outer, const Line& line) {
  Span span{&line, outer.inside, outer.call, outer.step};
  if (line.kind == Kind::hook_began && is_teardown(static_cast<Hook>(line.index)))
    span.inside.in_teardown = true;
  if (line.kind == Kind::close_began) span.inside.closing = true;
  if (line.kind == Kind::layer_ending) span.inside.in_layer_end = true;
  if (line.kind == Kind::finalising) span.inside.finalising = line.module;
  return span;
}

// Ends the span that `line` closes. Spans inside it that are still open were cut short, and keep their
// faults.
void leave(std::vector<Span>& stack, const Line& line, Kind opening, std::vector<const Line*>& unended) {
  for (std::size_t depth = stack.size() - 1; depth > 0; --depth) {
    const Span& span = stack[depth];
    if (span.began->kind != opening || span.began->module != line.module) continue;
    if (line.kind == Kind::call_ended) span.call->ended = &line;
    for (const std::size_t fault : span.faults) unended[fault] = nullptr;
    stack.resize(depth);
    return;
  }
}

}  // namespace

History::History(const Journal& source)
    : journal(source), definition(source.definition), exit(first(Kind::exit_began)) {
  follow_threads();
  find_crash();
}

void History::follow_threads() {
  contexts.resize(journal.lines.size());
  unended.resize(journal.lines.size());
  calls.reserve(all(Kind::call_began).size());  // contexts point into it
  std::map<std::uint32_t, std::vector<Span>> stacks;
  for (const Line& line : journal.lines) {
    std::vector<Span>& stack = stacks.try_emplace(line.thread, 1).first->second;
    for (const auto& [opening, closing] : spans)
      if (line.kind == closing) leave(stack, line, opening, unended);
    Span& around = stack.back();
    contexts[line.at] = around.inside;

    if (line.kind == Kind::step) around.step = &line;
    if (line.kind == Kind::close_ended && !around.inside.closing && !during_exit(line))
      closes.emplace_back(line);
    if (line.kind == Kind::driver_called && around.call && around.call->began->index == line.index)
      around.call->answer = &line;
    if (line.kind == Kind::fault) {
      around.faults.push_back(line.at);
      unended[line.at] = around.began;
    }
    // The hooks that lead to an ending never end, by design.
    if (line.kind == Kind::exit_began)
      while (stack.size() > 1) leave(stack, *stack.back().began, stack.back().began->kind, unended);

    if (std::none_of(std::begin(spans), std::end(spans),
                     [&](const auto& span) { return span.first == line.kind; }))
      continue;
    Span span = enter(stack.back(), line);
    if (line.kind == Kind::call_began) {
      const Op op = span.step
                        ? definition.client(span.step->module).scripts[span.step->index][span.step->value].op
                        : Op::enumerate;
      calls.push_back({.began = &line,
                       .step = span.step,
                       .op = op,
                       .late = span.inside.in_teardown || during_exit(line)});
      span.inside.call = span.call = &calls.back();
    }
    stack.push_back(std::move(span));
  }
}

// On Linux a thread has recovered from a fault if it was heard of again. Windows lets a thread go on after
// swallowing a crash, but then the call or detach around the fault never ends.
void History::find_crash() {
  std::map<std::uint32_t, std::size_t> last_heard;
  for (const Line& line : journal.lines)
    if (line.kind != Kind::fault && line.kind != Kind::frame && line.kind != Kind::unwritten)
      last_heard[line.thread] = line.at;
  const Lines faults = all(Kind::fault);
  for (const Line& fault : faults) {
    const bool died =
        &fault == &faults.back().get() && !ended_as_planned() && journal.ending.how != Ending::How::hung;
    const bool unrecovered = journal.setup.system == System::on_linux
                                 ? last_heard[fault.thread] <= fault.at
                                 : fault.flag || unended[fault.at] || died;
    if (!unrecovered && fault.index == as_index(FaultSite::elsewhere)) continue;
    crash = &fault;
    return;
  }
}

Lines History::all(Kind kind) const {
  Lines found;
  for (const Line& line : journal.lines)
    if (line.kind == kind) found.emplace_back(line);
  return found;
}

const Line* History::first(Kind kind, Module module) const {
  for (const Line& line : journal.lines)
    if (line.kind == kind && (module == Module::none || line.module == module)) return &line;
  return nullptr;
}

const Line* History::last_before(const Line& line, Kind kind, Module module) const {
  for (std::size_t at = line.at; at-- > 0;)
    if (const Line& earlier = journal.lines[at];
        earlier.kind == kind && (module == Module::none || earlier.module == module))
      return &earlier;
  return nullptr;
}

bool History::is_unloading(const Line& line) const {
  return line.kind == Kind::finalised && (!line.flag || around(line).closing);
}

bool History::was_taken(Module module, const Line& line) const {
  return std::any_of(journal.lines.data(), &line, [&](const Line& earlier) {
    if (earlier.kind == Kind::layer_initialised) return earlier.module == module && earlier.code == 0;
    const bool seen = earlier.kind == Kind::platform_seen ||
                      (earlier.kind == Kind::layer_seen && module == definition.vendors_module());
    return seen && earlier.target == module;
  });
}

bool History::outlived_loaders(Module module, const Line& close) const {
  return (close.value & (bit(Module::loader) | bit(Module::loader_copy))) == 0 &&
         definition.uses(Module::loader) && !definition.has_static_loader() && was_taken(module, close);
}

bool History::ended_as_planned() const {
  return exit && journal.ending.how == Ending::How::exited &&
         journal.ending.status == static_cast<std::uint32_t>(exit->code);
}

}  // namespace clshutdown
