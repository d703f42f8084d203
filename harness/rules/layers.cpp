// Rules about how layers end.
#include "rules/blame.hpp"
#include "rules/facts.hpp"

namespace clshutdown {
namespace {

Outcome layer_ends_first(const History& history, const ModuleInfo& layer) {
  const auto breach = [&](const Event& event, Harm harm, Details details = {}) {
    details["layer"] = layer.name;
    return broken(event, loader_at(history, &event), harm, std::move(details));
  };
  int started = 0;
  bool owed = false;
  bool finalised = false;
  for (const Event& event : history.events) {
    const auto* close = event.as<CloseEnded>();
    if (owed && close && !history.during_exit(event) && !history.around(event).is_closing() &&
        outlived_loaders(history, layer.id, *close))
      return breach(event, Harm::layer_never_ended);
    if (event.module != layer.id) continue;
    if (const auto* start = event.as<LayerInitialised>(); start && start->code == 0) {
      ++started;
      finalised = false;
      owed = start->with_properties && !layer.layer.has(LayerTrait::no_deinit) &&
             !history.header.switches.contains(legacy_switch);
    }
    if (event.as<Finalised>()) finalised = true;
    if (const auto* ending = event.as<LayerEnding>(); ending && ending->in_deinit) {
      if (--started < 0) return breach(event, Harm::layer_ended_twice);
      if (finalised) return breach(event, Harm::layer_ended_too_late);
      owed = false;
    }
    if (const auto* ended = event.as<LayerEnded>();
        ended && ended->in_deinit && ended->code != 0 && history.first<PlatformSeen>())
      return breach(event, Harm::table_failed_in_deinit, {{"code", std::to_string(ended->code)}});
  }
  return held();
}

Outcome layers_end_first(const History& history) {
  if (history.crash && history.around(*history.crash).in_layer_end)
    if (const auto* ending = history.last_before<LayerEnding>(*history.crash); ending && ending->in_deinit)
      return broken(*history.crash, loader_at(history, history.crash), Harm::table_crashed_in_deinit,
                    {{"layer", history.name(ending->module)}});
  for (const Module layer : history.modules.with_role(Role::layer))
    if (Outcome outcome = layer_ends_first(history, history.modules[layer]); outcome.is_broken())
      return outcome;
  return held_if(history.first<LayerInitialised>());
}

// A real layer records nothing. A mock layer beside it shows which entry point the loader used.
Outcome layer_ends_in_deinit(const History& history) {
  std::vector<Module> layers = history.modules.with_role(Role::layer);
  std::erase_if(layers, [&](Module layer) { return !history.modules[layer].real; });
  const auto* witness = history.first<LayerInitialised>();
  if (layers.empty() || !witness || !witness->with_properties) return not_applicable();
  // On Linux the exit handlers are done before the host is finalised, and only then is the loader.
  const Event* handlers_done = nullptr;
  for (const Module host : history.modules.with_role(Role::host))
    if (history.header.system == System::on_linux) handlers_done = history.first<Finalising>(host);
  for (const auto& call : history.all<DriverCalled>()) {
    const Context& context = history.around(call);
    if (context.call || context.in_layer_end || call.thread != 0) continue;
    const bool in_destructor = std::find(layers.begin(), layers.end(), context.finalising) != layers.end();
    const bool in_exit_handler =
        handlers_done && history.during_exit(call) && call.at < handlers_done->at && !context.is_closing();
    if (in_destructor || in_exit_handler)
      return broken(call, in_destructor ? context.finalising : layers.front(),
                    Harm::layer_called_from_destructor, {{"entry", info_of(call.entry).name}});
  }
  return held();
}

}  // namespace

Rules layer_rules() {
  const char* basis = "cl_loader_layers, \"Layer Deinitialization\"";
  return {
      {"layers-end-first", Level::spec,
       "clDeinitLayer runs at most once, and once when the loader is unloaded, in a live layer that can use "
       "its dispatch table",
       basis, layers_end_first},
      {"layer-ends-in-deinit", Level::spec,
       "a layer that was started with clInitLayerWithProperties calls OpenCL from no exit handler or "
       "destructor",
       basis, layer_ends_in_deinit},
  };
}

}  // namespace clshutdown
