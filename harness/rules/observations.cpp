#include "rules/observations.hpp"

#include <set>

#include "rules/facts.hpp"
#include "rules/growth.hpp"
#include "text/compose.hpp"

namespace clshutdown {
namespace {

constexpr std::size_t most_calls_named = 10;

void observe_calls(const History& history, Variables& seen) {
  std::map<std::pair<std::string, bool>, std::set<std::string>>
      answers;  // by the entry point, and whether late
  std::map<std::string, std::size_t> totals;
  std::set<std::string> reached;
  for (const Call& call : history.calls) {
    const bool is_asked_for = is(call.op, StepClass::by_name);
    // Whether another thread's call gets in before the end is chance.
    const bool is_chance = call.watched ? call.watched->hook == Hook::thread
                                        : call.began->thread != 0 && history.during_exit(*call.began) &&
                                              !history.around(*call.began).in_teardown;
    if (!(call.late || is_asked_for) || is_chance) continue;
    const std::string answer = answer_to(call);
    answers[{call.name(), call.late}].insert(answer);
    ++totals[answer];
    if (call.late && call.answer)
      reached.insert(call.answer->after_statics ? "a destroyed driver" : "a live driver");
  }
  if (answers.size() <= most_calls_named)
    for (const auto& [call, values] : answers)
      seen[compose("{}{}", call.second ? "late " : "", call.first)] = join(values, ", ");
  else
    for (const auto& [answer, count] : totals) seen["calls answered " + answer] = std::to_string(count);
  if (history.has_late_call() && drivers_are_visible(history))
    seen["late calls reach"] = reached.empty() ? "no driver" : join(reached, ", ");
}

void observe_modules(const History& history, Variables& seen) {
  for (const ModuleInfo& module : history.modules) {
    if (!is_driver_or_layer(module.role)) continue;
    for (const auto& close : history.closes)
      if (close.target == module.id || outlived_loaders(history, module.id, close))
        seen[after_unloading(module.name)] = close.mapped.has(module.id) ? "mapped" : "unmapped";
    for (const auto& unload : history.all<UnloadRequested>())
      if (unload.target == module.id && unload.exiting) seen[at_exit(module.name)] = "closed";
    for (const auto& unmapped : history.all<UnmappedAtExit>())
      if (unmapped.target == module.id) seen[at_exit(module.name)] = "unmapped";
    if (const auto* started = history.first<LayerInitialised>(module.id)) {
      const auto* ended = history.first<LayerEnding>(module.id);
      seen[module.name + " started by"] =
          started->with_properties ? "clInitLayerWithProperties" : "clInitLayer";
      seen[module.name + " ended by"] = !ended ? "nothing" : ended->in_deinit ? "clDeinitLayer" : "atexit";
    }
  }
}

void observe_events(const History& history, Variables& seen) {
  for (const auto& listed : history.all<PlatformsListed>())
    seen["platforms"] = listed.code == 0 ? std::to_string(listed.count) : compose("error {}", listed.code);
  for (const auto& errors : history.all<ErrorsReported>())
    seen["errors reported"] = std::to_string(errors.count);
  for (const auto& call : history.all<Reentered>())
    seen["call back into the loader"] = std::to_string(call.code);
  for (const auto& offer : history.all<DataOffered>())
    seen["second set call"] = offer.code == 0 ? "accepted" : "refused";
  for (const auto& claim : history.all<ClaimRead>())
    seen["claims to be unloadable"] = claim.unloadable ? "yes" : "no";
  for (const auto& call : history.all<DriverCalled>())
    if (history.around(call).in_layer_end)
      seen["an ending layer reaches"] = call.after_statics ? "a destroyed driver" : "a live driver";
  if (const Event* omitted = history.first<SearchOmitted>()) seen[blind_spot] = history.says(*omitted);
  if (history.first<Measured>())
    seen[heap_lost] = was_measured(history, Resource::heap_blocks) ? "0" : not_measured;
  for (const Growth& growth : steady_growth(history))
    seen[phrase_of(growth.last_count->resource) + " lost per cycle"] = std::to_string(growth.per_cycle);
  if (history.first<SitesUnseen>() && !steady_growth(history).empty()) seen[heap_lost] = not_measured;
}

void observe_threads(const History& history, Variables& seen) {
  std::set<std::string> stopped;
  for (const auto& stop : history.all<Stopped>()) stopped.insert(stop.is_worker ? "a worker" : "a caller");
  if (!stopped.empty()) seen[stopped_threads] = join(stopped, ", ");
  if (const auto* ended = history.first<MainEnded>())
    seen[after_pthread_exit] = ended->workers == 0 ? process_ends
                               : ended->for_good   ? process_never_ends
                                                   : "lives on";
}

void observe_objects(const History& history, Variables& seen) {
  std::map<Object, std::uint64_t> live;
  for (const auto& made : history.all<ObjectsMade>())
    if (made.live != 0) live[made.object] += made.live;
  std::vector<std::string> counts;
  counts.reserve(live.size());
  for (const auto& [object, count] : live) counts.push_back(counted(count, name_of(object)));
  if (history.header.watched) seen["never released"] = counts.empty() ? "nothing" : join(counts, ", ");
}

}  // namespace

std::string answer_to(const Call& call) {
  if (!call.ended) return "no return";
  if (call.entry().result == Result::NOTHING) return "returned";
  if (call.extension && (call.ended->gave_pointer || call.ended->code == errcode_unset))
    return call.ended->gave_pointer ? "a pointer" : "NULL";
  if (!call.has_code()) return call.ended->gave_pointer ? "a pointer" : "NULL";
  return call.ended->code == errcode_unset ? "errcode_ret unset" : std::to_string(call.ended->code);
}

Variables observe(const History& history) {
  const Ending& ending = history.ending;
  Variables seen;
  if (history.crash || ending.is_crash())
    seen["ending"] = "crash";
  else if (ending.how == Ending::How::unseen)
    seen["ending"] = "unseen";
  else
    seen["ending"] = ending.has_hung() ? "hang" : compose("status {}", ending.status);
  observe_calls(history, seen);
  observe_modules(history, seen);
  observe_events(history, seen);
  observe_threads(history, seen);
  observe_objects(history, seen);
  return seen;
}

}  // namespace clshutdown
