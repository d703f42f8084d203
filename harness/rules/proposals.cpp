// Rules for the changes that are proposed to cl_khr_icd and cl_loader_layers. They bind no loader yet.
#include <set>

#include "rules/blame.hpp"
#include "rules/facts.hpp"

namespace clshutdown {
namespace {

Outcome about_driver(const History& history, const Event& event, Module driver, Harm harm,
                     Details details = {}) {
  details["driver"] = history.name(driver);
  return broken(event, loader_at(history, &event), harm, std::move(details));
}

Outcome instances_are_private(const History& history) {
  if (!history.first<InstanceCreated>()) return not_applicable();
  std::map<std::uint64_t, Module> live;
  // By thread, those that the current call has made an instance of. Another loader may know no better.
  std::map<std::uint32_t, std::set<std::pair<Module, std::uint64_t>>> shared;
  for (const Event& event : history.events) {
    if (event.as<CallBegan>()) shared.erase(event.thread);
    if (const auto* created = event.as<InstanceCreated>()) {
      live[created->instance] = event.module;
      shared[event.thread].insert({event.module, created->platform});
    }
    if (const auto* set = event.as<DataSet>();
        set && shared[event.thread].contains({event.module, set->platform}))
      return about_driver(history, event, event.module, Harm::shared_platform_used, {{"set", truth(true)}});
    if (const auto* seen = event.as<PlatformSeen>();
        seen && shared[event.thread].contains({seen->target, seen->handle}))
      return about_driver(history, event, seen->target, Harm::shared_platform_used);
    const auto* destroyed = event.as<InstanceDestroyed>();
    const auto* call = event.as<DriverCalled>();
    if ((destroyed && !destroyed->existed) || (call && call->dead_instance))
      return about_driver(history, event, event.module, Harm::dead_instance_used);
    if (destroyed) live.erase(destroyed->instance);
    if (const auto* close = event.as<CloseEnded>();
        close && !live.empty() && is_off(history, legacy_switch) && !history.during_exit(event) &&
        loaders_are_gone(history, *close))
      return about_driver(history, event, live.begin()->second, Harm::instance_left);
  }
  return held();
}

Outcome layer_version_decides(const History& history) {
  for (const auto& started : history.all<LayerInitialised>()) {
    const ModuleInfo& layer = history.modules[started.module];
    const auto* failure = history.last_before<FailureInjected>(started, layer.id);
    const bool gave_none = failure && failure->disqualifies &&
                           history.around(*failure).call == history.around(started).call &&
                           !layer.layer.has(LayerTrait::listed_twice);
    const bool is_unknown = gave_none || layer.layer.has(LayerTrait::unknown_version);
    const bool is_started_wrongly = layer.layer.has(LayerTrait::layer_api_200) && !started.with_properties &&
                                    is_off(history, legacy_switch);
    if (is_unknown || is_started_wrongly)
      return broken(started, loader_at(history, &started), Harm::wrong_layer_start,
                    {{"layer", layer.name}, {"known", truth(!is_unknown)}});
  }
  return held_if(std::any_of(history.modules.begin(), history.modules.end(), [&](const ModuleInfo& module) {
    return module.layer.has_any(LayerTrait::layer_api_200, LayerTrait::unknown_version,
                                LayerTrait::failing) &&
           history.first<Loaded>(module.id);
  }));
}

}  // namespace

Rules proposed_rules() {
  return {
      {"instances-are-private", Level::advisory,
       "a loader that creates an instance platform sets data on it and lists it, in place of the shared "
       "platform, "
       "destroys it once by the time that the loader is unloaded, and does not use it afterwards",
       "cl_khr_icd 2.0.2, in OpenCL-Docs pull request 1527" CLSHUTDOWN_PROPOSED, instances_are_private},
      {"layer-version-decides", Level::advisory,
       "a layer that reports API version 200 is started with clInitLayerWithProperties, and one whose "
       "version is "
       "unknown is not started",
       "OpenCL-ICD-Loader pull request 281" CLSHUTDOWN_PROPOSED, layer_version_decides},
  };
}

}  // namespace clshutdown
