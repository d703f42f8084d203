#include "diagnosis/circumstances.hpp"

#include <cstring>

#include "rules/facts.hpp"
#include "text/compose.hpp"

namespace clshutdown {
namespace {

struct Generalisation {
  const char* name;
  const char* words;
  const char* members;
};

constexpr Generalisation generalisations[] = {
    {"missing-entries", "with a driver that lacks entry points", "lacks-entries lacks-every-entry old-table"},
    {"half-tagged", "with a driver that has one ICD2 tag of the two", "first-tag-only second-tag-only"},
    {"refused-set", "after a refused set call",
     "refuses-set refuses-second-set failed-clIcdSetPlatformDispatchDataKHR"},
    {"failed-layer", "with a layer that fails to start", "fails-init failed-clInitLayer"},
};

template <class Trait>
void add_traits(const Set<Trait>& traits, Surroundings& around) {
  for (const Trait trait : values_of<Trait>())
    if (traits.has(trait) && !is(trait, TraitClass::ordinary)) around.to_try.insert(name_of(trait));
}

std::string words_for(const std::string& need) {
  if (need == second_loader) return "beside a second loader";
  if (need == unusual_neighbour) return "beside another driver or layer that is unusual or fails";
  for (const Generalisation& general : generalisations)
    if (need == general.name) return general.words;
  if (need.starts_with(failure_prefix))
    return compose("after a failed {}", need.substr(std::strlen(failure_prefix)));
  if (need == switch_circumstances[0].name) return compose("in legacy mode ({})", legacy_switch);
  for (const auto& [name, variable] : switch_circumstances) {
    if (need == name) return compose("with {} on", variable);
    if (need == compose("{}-off", name)) return compose("with {} set, and off", variable);
  }
  return compose("with the trait {}", need);
}

}  // namespace

std::string generalised(const std::string& circumstance) {
  for (const Generalisation& general : generalisations)
    for (const std::string& member : words_of(general.members))
      if (member == circumstance) return general.name;
  return circumstance;
}

Module mock_concerned(const Violation& violation, const History& history) {
  for (const char* key : {"layer", "module", "driver"})
    for (const ModuleInfo& module : history.modules)
      if (is_driver_or_layer(module.role) && violation.details.contains(key) &&
          violation.details.at(key) == module.name)
        return module.id;
  return Module::none;
}

std::string moment_of(const Violation& violation, const History& history) {
  const Event& event = *violation.event;
  const Context& context = history.around(event);
  const auto* step = history.step_around(event);
  if (history.last_before<Forked>(event) && step && is(step->op, StepClass::forks)) return "forked";
  if (context.call) return context.call->late ? "late" : "";
  return context.is_closing() || context.ending || history.during_exit(event) ? "ending" : "";
}

Surroundings surroundings_of(const Violation& violation, const History& history) {
  const Module concerned = mock_concerned(violation, history);
  Surroundings around;
  for (const ModuleInfo& module : history.modules) {
    Surroundings neighbours;
    Surroundings& its = concerned == Module::none || concerned == module.id ? around : neighbours;
    add_traits(module.driver, its);
    add_traits(module.layer, its);
    if (!neighbours.to_try.empty()) around.to_try.insert(unusual_neighbour);
  }
  const auto* failure = violation.event->as<FailureInjected>();
  if (!failure) failure = history.last_before<FailureInjected>(*violation.event);
  if (failure) {
    const std::string name = compose("{}{}", failure_prefix, fallible_name(failure->what));
    const bool hit_a_neighbour =
        concerned != Module::none && failure->target != Module::none && failure->target != concerned;
    around.present.insert(name);
    around.to_try.insert(hit_a_neighbour ? unusual_neighbour : name);
  }
  if (history.modules.with_role(Role::loader).size() > 1) around.to_try.insert(second_loader);
  for (const auto& [name, variable] : switch_circumstances)
    if (history.header.switches.contains(variable))
      around.to_try.insert(is_off(history, variable) ? compose("{}-off", name) : name);
  for (const std::string& one : around.to_try) around.present.insert({one, generalised(one)});
  return around;
}

std::string describe_needs(const Signature& signature) {
  std::vector<std::string> parts;
  for (const std::string& need : signature.needs.value_or(Circumstances{})) parts.push_back(words_for(need));
  return parts.empty() ? "" : "only " + join(parts, ", and ");
}

}  // namespace clshutdown
