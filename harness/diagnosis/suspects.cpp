#include "diagnosis/suspects.hpp"

#include "rules/facts.hpp"

namespace clshutdown {
namespace {

template <class Trait>
void add_odd_traits(const Set<Trait>& traits, std::set<std::string>& names) {
  for (const auto& trait : definitions(Trait{}))
    if (traits.has(trait.id) && !is(trait.id, TraitClass::ordinary)) names.emplace(trait.name);
}

std::set<std::string> odd_traits_of(const ModuleInfo& module) {
  std::set<std::string> names;
  add_odd_traits(module.driver, names);
  add_odd_traits(module.layer, names);
  return names;
}

}  // namespace

Module mock_concerned(const Violation& violation, const History& history) {
  for (const char* key : {"layer", "module", "driver"})
    for (const ModuleInfo& module : history.modules)
      if (is_driver_or_layer(module.role) && violation.details.contains(key) &&
          violation.details.at(key) == module.name)
        return module.id;
  return Module::none;
}

std::set<std::string> moments_of(const Violation& violation, const History& history) {
  const Context& context = history.around(*violation.event);
  const Event* forked = history.first<Forked>();
  if (forked && forked->at < violation.event->at && history.step_around(*violation.event) &&
      is(history.step_around(*violation.event)->op, StepClass::changes_process))
    return {"forked"};
  if (context.call) return context.call->late ? std::set<std::string>{"late"} : std::set<std::string>{};
  if (context.is_closing() || history.during_exit(*violation.event)) return {"ending"};
  return {};
}

std::set<std::string> oddities_of(const Violation& violation, const History& history) {
  const Module concerned = mock_concerned(violation, history);
  std::set<std::string> oddities;
  for (const ModuleInfo& module : history.modules) {
    std::set<std::string> traits = odd_traits_of(module);
    if (concerned == Module::none || concerned == module.id)
      oddities.merge(traits);
    else if (!traits.empty())
      oddities.emplace("odd-neighbour");
  }
  const auto* failure = violation.event->as<FailureInjected>();
  if (!failure) failure = history.last_before<FailureInjected>(*violation.event);
  if (failure) oddities.emplace(std::string("failed-") + fallible_name(failure->what));
  if (history.modules.with_role(Role::loader).size() > 1) oddities.emplace("two-loaders");
  return oddities;
}

}  // namespace clshutdown
