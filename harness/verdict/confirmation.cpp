#include "verdict/confirmation.hpp"

#include "rules/facts.hpp"
#include "scenario/phrases.hpp"
#include "text/compose.hpp"
#include "verdict/trust.hpp"

namespace clshutdown {
namespace {

Module module_of(const History& history, Member member) { return history.modules.with_key(member.key()); }

bool is_at(const Event& event, Module module, const Mark& mark) {
  const bool acts = event.module == module;
  switch (mark.moment) {
    case Moment::hook: return acts && event.as<HookBegan>() && event.as<HookBegan>()->hook == mark.hook;
    case Moment::opened: return event.as<Opened>() && event.as<Opened>()->target == module;
    case Moment::unmapped: return event.as<CloseEnded>() && !event.as<CloseEnded>()->mapped.has(module);
    case Moment::exit: return acts && event.as<ExitBegan>();
    case Moment::finalised: return acts && event.as<Finalised>();
    case Moment::destroyed: return acts && event.as<StaticsDestroyed>();
    case Moment::torn_down: return acts && event.as<TornDown>();
    case Moment::stalled: return acts && event.as<Stalled>();
    case Moment::callback: return acts && event.as<CallbackRan>();
  }
  return false;
}

// The place of the first such event from `from` on, or the journal's length.
std::size_t find_mark(const History& history, const Mark& mark, std::size_t from) {
  const Module module = module_of(history, mark.member);
  while (from < history.events.size() && !is_at(history.events[from], module, mark)) ++from;
  return from;
}

// Whether the ending that the case reached promises to run this hook.
bool is_due(const Case& scenario, Member client, Hook hook) {
  if (!is(hook, HookClass::teardown)) return true;
  if (is(hook, HookClass::thread_key) ||
      (hook == Hook::thread_local_destructor && !scenario.client(client)[Hook::thread].empty()))
    return scenario.has_step(Op::finish_thread);
  // glibc destroys the main thread's thread_local objects only in exit.
  if (hook == Hook::thread_local_destructor && scenario.has_step(Op::end_main_thread)) return false;
  if (scenario.has_step(Op::exit_process)) return client != the_host && hook != Hook::thread_local_destructor;
  return !scenario.has_step(StepClass::skips_teardown);
}

std::string hook_not_run(const Case& scenario, const History& history) {
  for (const Member client : scenario.client_members())
    for (const auto& hook : hooks)
      if (!scenario.client(client)[hook.id].empty() && is_due(scenario, client, hook.id) &&
          find_mark(history, {client, Moment::hook, hook.id}, 0) == history.events.size())
        return compose("the {} steps of {} never ran", hook_key(client.role, hook.id), scenario.name(client));
  return "";
}

// Staying mapped is how a loader can keep an old layer's exit handler safe.
bool may_stay_for_a_layer(const Case& scenario, const History& history, Module module) {
  return history.role(module) == Role::loader && !scenario.layers.empty() && !is_off(history, legacy_switch);
}

// Whether the case itself keeps the closed module mapped: by another handle, a link or a thread_local.
bool is_held(const Case& scenario, const History& history, const EventOf<CloseEnded>& close) {
  int handles = 0;
  for (const auto& opened : history.all<Opened>())
    handles += opened.target == close.target && opened.at < close.at ? 1 : 0;
  for (const auto& closed : history.all<CloseEnded>())
    handles -= closed.target == close.target && closed.at <= close.at ? 1 : 0;
  for (const Member client : scenario.client_members()) {
    const Module module = module_of(history, client);
    if (!close.mapped.has(module)) continue;
    if (module == close.target && !scenario.client(client)[Hook::thread_local_destructor].empty())
      return true;
    for (const Member link : scenario.client(client).links)
      if (module_of(history, link) == close.target) return true;
  }
  return handles > 0 || may_stay_for_a_layer(scenario, history, close.target);
}

std::string stayed_mapped(const Case& scenario, const History& history) {
  for (const auto& close : history.closes) {
    if (!close.mapped.has(close.target) || is_held(scenario, history, close)) continue;
    return compose("{} stayed mapped after it was closed", history.name(close.target));
  }
  return "";
}

// `last` becomes the place of the last mark that was seen.
std::string follow_order(const Case& scenario, const History& history, std::size_t& last) {
  std::size_t at = 0;
  for (auto mark = scenario.order.begin(); mark != scenario.order.end(); ++mark) {
    last = at = find_mark(history, *mark, at);
    if (at == history.events.size())
      return compose(
          "the journal does not show \"{}\"{}", spell(*mark, scenario),
          mark == scenario.order.begin() ? "" : compose(" after \"{}\"", spell(mark[-1], scenario)));
    // One close can unmap several modules.
    if (mark->moment != Moment::unmapped || mark + 1 == scenario.order.end() ||
        mark[1].moment != Moment::unmapped)
      ++at;
  }
  return "";
}

std::string order_not_seen(const Case& scenario, const History& history) {
  std::size_t last = 0;
  return follow_order(scenario, history, last);
}

// A case that names no step is taken to end where its order does: before the process's ending, or in it.
bool is_planned_point(const Case& scenario, const History& history, std::size_t last_mark,
                      const Event& event) {
  if (event.as<Faulted>() && event.at < last_mark) return false;
  if (scenario.excuses.empty())
    return !history.during_exit(event) || (!scenario.order.empty() && last_mark >= history.exit->at);
  const auto* step = history.step_around(event);
  return step && std::ranges::any_of(scenario.excuses, [&](const Step& excused) {
           return excused.op == step->op && excused.number == step->number &&
                  module_of(history, excused.library) == step->library;
         });
}

bool misses_its_unmapping(const Case& scenario, const History& history, Module module) {
  return std::ranges::any_of(scenario.order, [&](const Mark& mark) {
    return mark.moment == Moment::unmapped && module_of(history, mark.member) == module &&
           find_mark(history, mark, 0) == history.events.size();
  });
}

// Whether the case needs that module unmapped after this close.
bool should_have_gone(const Case& scenario, const History& history, const ModuleInfo& module,
                      const EventOf<CloseEnded>& close) {
  if (close.target == module.id) return !is_held(scenario, history, close);
  for (const Mark& mark : scenario.order)
    if (mark.moment == Moment::unmapped && module_of(history, mark.member) == module.id)
      return find_mark(history, mark, 0) == history.events.size();
  return module.role == Role::layer && history.header.features.has(Feature::unloadable) &&
         is_off(history, legacy_switch) && is_off(history, no_unloading_switch) &&
         outlived_loaders(history, module.id, close);
}

Set<Feature> needs_of(const Case& scenario) {
  Set<Feature> needs = scenario.needs;
  for (const DriverTraits& driver : scenario.drivers) needs.add(features_for(driver));
  for (const LayerTraits& layer : scenario.layers) needs.add(features_for(layer));
  bool holds_initialisation = scenario.has_step(Op::race_first_calls);
  for (const Client& client : scenario.clients)
    for (const Step& step : client[Hook::thread])
      holds_initialisation = holds_initialisation || step == step_on(Op::stall, StallPoint::initialisation);
  return holds_initialisation ? needs.add(Feature::starts_lazily) : needs;
}

std::string course_not_taken(const Case& scenario, const History& history) {
  if (std::string reason = unseen(history); !reason.empty()) return reason;
  if (scenario.uses(the_loader) && !history.first<Bound>() && !history.first<FirstCalled>())
    return "no client reached the loader";
  if ((scenario.has_step(Op::race_first_calls) || scenario.has_step(Op::stall)) && !history.first<Stalled>())
    return "the thread never reached the point where it was to be held";
  if (std::string reason = failed_set_up(history); !reason.empty()) return reason;
  for (const auto check : {hook_not_run, stayed_mapped, order_not_seen})
    if (std::string reason = check(scenario, history); !reason.empty()) return reason;
  return "";
}

}  // namespace

Allowances allowances(const Case& scenario, const History& history) {
  std::size_t last_mark = 0;
  const bool saw_order = follow_order(scenario, history, last_mark).empty();
  return {
      saw_order, saw_order ? scenario.crash_level : CrashLevel::safety,
      [&, last_mark](const Event& event) { return is_planned_point(scenario, history, last_mark, event); },
      scenario.expects};
}

std::string missing_premise(const Case& scenario, const History& history) {
  const Features& features = history.header.features;
  const Set<Feature> needs = needs_of(scenario);
  for (const Feature feature : values_of<Feature>())
    if (feature != Feature::icd2 && needs.has(feature) && features.lacks(feature))
      return compose("the loader lacks the feature {}", name_of(feature));
  if (!needs.has(Feature::icd2)) return "";
  // A journal that does not know its loader's features may still show this one.
  const bool shows_none = history.first<PlatformsListed>() && !has_icd2(history);
  if (scenario.has_binding(Binding::direct)) return shows_none ? "the driver is not ICD2" : "";
  return features.lacks(Feature::icd2) || (shows_none && !features.has(Feature::icd2))
             ? "the loader does not support ICD2"
             : "";
}

std::string subject_stayed_mapped(const Case& scenario, const History& history) {
  for (const auto& close : history.closes)
    if (may_stay_for_a_layer(scenario, history, close.target) &&
        misses_its_unmapping(scenario, history, close.target))
      return compose("{} stayed mapped, as it may in legacy mode for a layer's exit handler",
                     history.name(close.target));
  for (const auto& close : history.closes)
    for (const ModuleInfo& module : history.modules) {
      if (!module.real || !close.mapped.has(module.id) || !should_have_gone(scenario, history, module, close))
        continue;
      for (const auto& pinned : history.all<Pinned>())
        if (pinned.target == module.id)
          return compose("{} stayed mapped, because {}", module.name, pinned.why.view());
      // Without a reason of its own, it is an answer only where the case has done its part.
      const bool was_let_go = close.target == module.id || outlived_loaders(history, module.id, close);
      if (was_let_go || history.header.features.lacks(Feature::unmaps))
        return compose("{} stayed mapped, because a reference or a thread_local object still holds it",
                       module.name);
    }
  return "";
}

std::string point_missed(const Case& scenario, const History& history, const Judgement& so_far) {
  // Without OpenCL, the subject need not get as far as the scenario's steps.
  if (history.header.lacks_opencl()) return "";
  if (scenario.runs_program()) return unseen(history);
  // A crash or hang that the scenario allows for is its point, and nothing can follow it.
  const bool was_cut_short = history.crash || !history.ended_as_planned();
  // So is work that fails after a provocation, and succeeds without it.
  const bool has_stopped_working = find_by(so_far.findings, &Finding::rule, "work-succeeds") != nullptr;
  if (std::string reason = was_cut_short || has_stopped_working ? order_not_seen(scenario, history)
                                                                : course_not_taken(scenario, history);
      !reason.empty())
    return reason;
  for (const std::string& rule : scenario.expects)
    if (std::ranges::none_of(so_far.findings,
                             [&](const Finding& one) { return one.declared && one.rule == rule; }))
      return compose("the client did not break {}, as the scenario says it does", rule);
  for (const auto& [name, wanted] : scenario.shows)
    if (const auto seen = so_far.observations.find(name);
        seen == so_far.observations.end() || seen->second != wanted)
      return compose("\"{}\" is {}, and the scenario needs {}", name,
                     seen == so_far.observations.end() ? "not observed" : seen->second, wanted);
  return "";
}

}  // namespace clshutdown
