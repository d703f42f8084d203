// Rules about the scenario's own part: what its clients do, and what its author demands.
#include "rules/blame.hpp"
#include "rules/growth.hpp"
#include "rules/observations.hpp"

namespace clshutdown {
namespace kinds {

const FindingKind& misuse = define({
    .name = "misuse",
    .message = "{blamed} {event}{step?, in the step \"{step}\"}",
    .remedy = "Mend that step of the scenario.",
});
const FindingKind& objects_not_released = define({
    .name = "objects-not-released",
    .message = "each cycle leaves {objects#object} unreleased",
    .remedy = "Release in each cycle what it has created.",
});
const FindingKind& assertion_failed = define({
    .name = "assertion-failed",
    .message = "\"{name}\" is {observed?{value}|not observed}, and the scenario asserts {wanted}",
    .remedy = "Find what has changed the observation, or update the scenario's `asserts`.",
    .item = "{name}",
});

}  // namespace kinds

namespace {

Outcome client_is_sound(const History& history) {
  const Event* misuse = history.first<Misused>();
  if (!misuse) return held_if(history.first<StepTaken>());
  const auto* step = history.step_around(*misuse);
  if (!step) return broken(*misuse, misuse->module, kinds::misuse);
  return broken(*misuse, misuse->module == Module::none ? step->module : misuse->module, kinds::misuse,
                {{"step", spell_step(step->op, step->number, history.name(step->library))}});
}

Outcome client_releases_objects(const History& history) {
  const std::optional<Growth> growth = growth_of(history, Resource::objects);
  if (!growth) return held_if(was_measured(history, Resource::objects));
  // A release that the loader swallows or refuses leaks too, and is a finding of its own.
  for (const Call& call : history.calls)
    if (call.is_release() && (!call.answer || call.answer->code != 0)) return not_applicable();
  return broken(*growth->last_count, growth->last_count->module, kinds::objects_not_released,
                details_of({*growth}));
}

Outcome assertions_hold(const History& history) {
  if (history.header.assertions.empty()) return not_applicable();
  const Variables seen = observe(history);
  Outcome outcome;
  for (const auto& [name, wanted] : history.header.assertions) {
    const std::string value = value_in(seen, name);
    if (value == wanted) continue;
    outcome.violations.push_back(
        {history.events.empty() ? nullptr : &history.events.back(),
         blame_for_damage(history, kinds::assertion_failed),
         kinds::assertion_failed,
         {{"name", name}, {"observed", truth(seen.contains(name))}, {"value", value}, {"wanted", wanted}}});
  }
  return outcome;
}

}  // namespace

Rules client_rules() {
  return {
      {.id = "client-is-sound",
       .level = Level::safety,
       .holds = "the scenario's clients use no object that is gone, unload no code that is in use, and wait "
                "for nothing that they hold up themselves",
       .basis = "no specification demands this, but what follows such a mistake says nothing of the subject",
       .check = client_is_sound,
       .classes = {RuleClass::stands_alone, RuleClass::needs_scenario, RuleClass::judges_programs}},
      {.id = "client-releases-objects",
       .level = Level::advisory,
       .holds = "the objects that the scenario's clients hold do not grow with every cycle",
       .basis = "good practice; beside such a leak the loader's own cannot be measured",
       .check = client_releases_objects,
       .classes = {RuleClass::needs_scenario}},
      {.id = "assertions-hold",
       .level = Level::safety,
       .holds = "each observation that the scenario asserts has the value that it gives",
       .basis = "the scenario's own `asserts` key",
       .check = assertions_hold,
       .classes = {RuleClass::needs_scenario, RuleClass::judges_programs}},
  };
}

}  // namespace clshutdown
