// Rules about the scenario's own part: what its clients do, and what its author demands.
#include "rules/blame.hpp"
#include "rules/growth.hpp"
#include "rules/observations.hpp"

namespace clshutdown {
namespace {

Outcome client_is_sound(const History& history) {
  const Event* misuse = history.first<Misused>();
  if (!misuse) return held_if(history.first<StepTaken>());
  const auto* step = history.step_around(*misuse);
  if (!step) return broken(*misuse, misuse->module, Harm::misuse);
  return broken(*misuse, misuse->module == Module::none ? step->module : misuse->module, Harm::misuse,
                {{"step", spell_step(step->op, step->number, history.name(step->library))}});
}

Outcome client_releases_objects(const History& history) {
  const std::optional<Growth> growth = growth_of(history, Resource::objects);
  if (!growth) return held_if(was_measured(history, Resource::objects));
  // A release that the loader swallows or refuses leaks too, and is a finding of its own.
  for (const Call& call : history.calls)
    if (call.is_release() && (!call.answer || call.answer->code != 0)) return not_applicable();
  return broken(*growth->last_count, growth->last_count->module, Harm::objects_not_released,
                details_of({*growth}));
}

Outcome assertions_hold(const History& history) {
  if (history.header.assertions.empty()) return not_applicable();
  const Variables seen = observe(history);
  Outcome outcome;
  for (const auto& [name, wanted] : history.header.assertions) {
    const std::string value = seen.contains(name) ? seen.at(name) : "";
    if (value == wanted) continue;
    outcome.violations.push_back(
        {history.events.empty() ? nullptr : &history.events.back(),
         blame_for_damage(history),
         Harm::assertion_failed,
         {{"name", name}, {"observed", truth(seen.contains(name))}, {"value", value}, {"wanted", wanted}}});
  }
  return outcome;
}

}  // namespace

Rules client_rules() {
  return {
      {"client-is-sound",
       Level::safety,
       "the scenario's clients use no object that is gone, unload no code that is in use, and wait for "
       "nothing that they hold up themselves",
       "no text; what follows such a mistake says nothing of the subject",
       client_is_sound,
       {RuleClass::stands_alone, RuleClass::needs_scenario}},
      {"client-releases-objects",
       Level::advisory,
       "the objects that the scenario's clients hold do not grow with every cycle",
       "good practice; beside such a leak the loader's own cannot be measured",
       client_releases_objects,
       {RuleClass::needs_scenario}},
      {"assertions-hold",
       Level::safety,
       "each observation that the scenario asserts has the value that it gives",
       "the scenario's own `asserts` key",
       assertions_hold,
       {RuleClass::needs_scenario}},
  };
}

}  // namespace clshutdown
