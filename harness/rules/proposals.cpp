// Rules for the changes that are proposed to cl_khr_icd and cl_loader_layers. They bind no loader yet.
#include <set>

#include "rules/blame.hpp"
#include "rules/facts.hpp"

namespace clshutdown {
namespace kinds {

const FindingKind& shared_platform_used = define({
    .name = "shared-platform-used",
    .message = "the loader {set?set the dispatch data of|lists} a platform of {driver}, and not its instance",
    .remedy = "Set the dispatch data on the instance, and list the instance.",
});
const FindingKind& instance_left = define({
    .name = "instance-left",
    .message = "the loader was unloaded without destroying its instance of a platform of {driver}",
    .remedy = "Destroy each instance platform before the loader goes.",
});
const FindingKind& dead_instance_used = define({
    .name = "dead-instance-used",
    .is_damage = true,
    .message = "{driver} {event}, and the instance was gone",
    .remedy = "Destroy an instance platform once, after its last use.",
});
const FindingKind& wrong_layer_start = define({
    .name = "wrong-layer-start",
    .message = "the loader started {layer} {known?with clInitLayer, although it reports version 200|without "
               "knowing its version}",
    .remedy = "Ask a layer for its version first, and start it as that version demands.",
});

}  // namespace kinds

namespace {

Outcome about_driver(const History& history, const Event& event, Module driver, const FindingKind& kind,
                     Details details = {}) {
  details["driver"] = history.name(driver);
  return broken_by_loader(history, event, kind, std::move(details));
}

Outcome instances_are_private(const History& history) {
  if (!history.first<InstanceCreated>()) return not_applicable();
  std::map<std::uint64_t, Module> live;
  // By thread, those that the current call has made an instance of. Another loader may know no better.
  std::map<std::uint32_t, std::set<std::pair<Module, std::uint64_t>>> shared;
  Outcome outcome = held();
  for (const Event& event : history.events) {
    if (event.as<CallBegan>()) shared.erase(event.thread);
    if (const auto* created = event.as<InstanceCreated>()) {
      live[created->instance] = event.module;
      shared[event.thread].insert({event.module, created->platform});
    }
    if (const auto* set = event.as<DataSet>();
        set && shared[event.thread].contains({event.module, set->platform}))
      outcome.add(
          about_driver(history, event, event.module, kinds::shared_platform_used, {{"set", truth(true)}}));
    if (const auto* seen = event.as<PlatformSeen>();
        seen && shared[event.thread].contains({seen->target, seen->handle}))
      outcome.add(about_driver(history, event, seen->target, kinds::shared_platform_used));
    const auto* destroyed = event.as<InstanceDestroyed>();
    const auto* call = event.as<DriverCalled>();
    if ((destroyed && !destroyed->existed) || (call && call->dead_instance))
      outcome.add(about_driver(history, event, event.module, kinds::dead_instance_used));
    if (destroyed) live.erase(destroyed->instance);
    if (const auto* close = event.as<CloseEnded>();
        close && !live.empty() && is_off(history, legacy_switch) && !history.during_exit(event) &&
        loaders_are_gone(history, *close))
      outcome.add(about_driver(history, event, live.begin()->second, kinds::instance_left));
  }
  return outcome;
}

Outcome layer_version_decides(const History& history) {
  Outcome outcome = held_if(std::ranges::any_of(history.modules, [&](const ModuleInfo& module) {
    return module.layer.has_any(LayerTrait::layer_api_200, LayerTrait::unknown_version,
                                LayerTrait::failing) &&
           history.first<Loaded>(module.id);
  }));
  for (const auto& started : history.all<LayerInitialised>()) {
    const ModuleInfo& layer = history.modules[started.module];
    const auto* failure = history.last_before<FailureInjected>(started, layer.id);
    const bool gave_none = failure && failure->disqualifies && is_of_this_load(history, *failure, started) &&
                           history.around(*failure).call == history.around(started).call &&
                           !layer.layer.has(LayerTrait::listed_twice);
    const bool is_unknown = gave_none || layer.layer.has(LayerTrait::unknown_version);
    const bool is_started_wrongly = layer.layer.has(LayerTrait::layer_api_200) && !started.with_properties &&
                                    is_off(history, legacy_switch);
    if (is_unknown || is_started_wrongly)
      outcome.add(broken_by_loader(history, started, kinds::wrong_layer_start,
                                   {{"layer", layer.name}, {"known", truth(!is_unknown)}}));
  }
  return outcome;
}

}  // namespace

Rules proposed_rules() {
  return {
      {.id = "instances-are-private",
       .level = Level::advisory,
       .holds = "a loader that creates an instance platform sets data on it and lists it, in place of the "
                "shared platform, destroys it once by the time that the loader is unloaded, and does not use "
                "it afterwards",
       .basis = "cl_khr_icd 2.0.2, in OpenCL-Docs pull request 1527" CLSHUTDOWN_PROPOSED,
       .check = instances_are_private},
      {.id = "layer-version-decides",
       .level = Level::advisory,
       .holds = "a layer that reports API version 200 is started with clInitLayerWithProperties, and one "
                "whose version is unknown is not started",
       .basis = "OpenCL-ICD-Loader pull request 281" CLSHUTDOWN_PROPOSED,
       .check = layer_version_decides},
  };
}

}  // namespace clshutdown
