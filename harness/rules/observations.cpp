// What the specification leaves open: recorded and compared, never judged.
#include <set>

#include "rules/facts.hpp"
#include "rules/judge.hpp"

namespace clshutdown {
namespace {

constexpr std::size_t most_calls_named = 10;

std::string listed(const std::set<std::string>& values) { return join({values.begin(), values.end()}, ", "); }

std::string answer_to(const Call& call) {
  if (!call.ended) return "no return";
  if (call.entry().result == Result::NOTHING) return "returned";
  if (call.entry().result == Result::POINTER) return call.ended->flag ? "a pointer" : "NULL";
  return call.ended->code == errcode_unset ? "errcode_ret unset" : std::to_string(call.ended->code);
}

void observe_calls(const History& history, Variables& seen) {
  std::map<std::string, std::set<std::string>> answers;
  std::map<std::string, std::size_t> totals;
  std::set<std::string> reached;
  for (const Call& call : history.calls) {
    const bool is_asked_for = call.op == Op::call_entry || call.op == Op::call_every_entry;
    // Whether another thread's call gets in before the end is chance.
    if (!(call.late || is_asked_for) || (call.began->thread != 0 && history.during_exit(*call.began) &&
                                         !history.around(*call.began).in_teardown))
      continue;
    answers[compose("{}{}", call.late ? "late " : "", call.entry().name)].insert(answer_to(call));
    ++totals[answer_to(call)];
    if (call.late && call.answer) reached.insert(call.answer->flag ? "a destroyed driver" : "a live driver");
  }
  if (answers.size() <= most_calls_named)
    for (const auto& [name, values] : answers) seen[name] = listed(values);
  else
    for (const auto& [answer, count] : totals) seen["calls answered " + answer] = std::to_string(count);
  const bool any_late =
      std::any_of(history.calls.begin(), history.calls.end(), [](const Call& call) { return call.late; });
  if (any_late && !is_driver(history.definition.vendors_module()))
    seen["late calls reach"] = reached.empty() ? "no driver" : listed(reached);
}

void observe_modules(const History& history, Variables& seen) {
  const Case& in = history.definition;
  for (const Module module : in.modules()) {
    if (!is_driver(module) && !is_layer(module)) continue;
    for (const Line& close : history.closes)
      if (close.target == module || history.outlived_loaders(module, close))
        seen[in.name(module) + " after unloading"] = (close.value & bit(module)) != 0 ? "mapped" : "unmapped";
    if (const Line* started = history.first(Kind::layer_initialised, module)) {
      const Line* ended = history.first(Kind::layer_ending, module);
      seen[in.name(module) + " started by"] = started->flag ? "clInitLayerWithProperties" : "clInitLayer";
      seen[in.name(module) + " ended by"] = !ended ? "nothing" : ended->flag ? "clDeinitLayer" : "atexit";
    }
  }
}

void observe_events(const History& history, Variables& seen) {
  for (const Line& line : history.journal.lines) {
    if (line.kind == Kind::platforms_listed)
      seen["platforms"] = line.code == 0 ? std::to_string(line.index) : compose("error {}", line.code);
    if (line.kind == Kind::errors_reported) seen["errors reported"] = std::to_string(line.value);
    if (line.kind == Kind::reentered) seen["call back into the loader"] = std::to_string(line.code);
    if (line.kind == Kind::data_offered) seen["second set call"] = line.code == 0 ? "accepted" : "refused";
    if (line.kind == Kind::claim) seen["claims to be unloadable"] = line.flag ? "yes" : "no";
    if (line.kind == Kind::driver_called && history.around(line).in_layer_end)
      seen["an ending layer reaches"] = line.flag ? "a destroyed driver" : "a live driver";
  }
  if (history.first(Kind::measured)) seen["heap bytes lost per cycle"] = "0";
  for (const Growth& growth : steady_growth(history))
    seen[phrase_of(growth.resource) + " lost per cycle"] = std::to_string(growth.per_cycle);
}

}  // namespace

Variables observe(const History& history) {
  const Ending& ending = history.journal.ending;
  Variables seen;
  if (history.crash || ending.is_crash())
    seen["ending"] = "crash";
  else
    seen["ending"] = ending.how == Ending::How::hung ? "hang" : compose("status {}", ending.status);
  observe_calls(history, seen);
  observe_modules(history, seen);
  observe_events(history, seen);
  return seen;
}

}  // namespace clshutdown
