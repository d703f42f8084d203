// Rules about how layers start and end.
#include "rules/blame.hpp"
#include "rules/facts.hpp"

namespace clshutdown {
namespace {

Outcome violation_about(const History& history, Module layer, const Event& event, Harm harm,
                        Details details = {}) {
  details["layer"] = history.name(layer);
  return broken(event, loader_at(history, &event), harm, std::move(details));
}

// What that loader last told a client. Another loader in the process may have other platforms.
const EventOf<PlatformsListed>* last_listing_of(const History& history, Module loader, const Event& now) {
  const auto* listed = history.last_before<PlatformsListed>(now);
  while (listed && loader_at(history, listed) != loader)
    listed = history.last_before<PlatformsListed>(*listed);
  return listed;
}

// A mock layer calls its table as it ends: in clDeinitLayer, or else in its exit handler.
Outcome table_works_at_end(const History& history, bool in_deinit, Harm crashed, Harm failed) {
  if (history.crash && history.around(*history.crash).in_layer_end)
    if (const auto* ending = history.last_before<LayerEnding>(*history.crash);
        ending && ending->in_deinit == in_deinit)
      return violation_about(history, ending->module, *history.crash, crashed);
  bool was_tested = false;
  for (const auto& ended : history.all<LayerEnded>()) {
    if (ended.in_deinit != in_deinit) continue;
    // Its call needs a platform, from the loader that gave it its table.
    const Module loader = loader_at(history, history.last_before<LayerInitialised>(ended, ended.module));
    const auto* listed = last_listing_of(history, loader, ended);
    const bool was_made_to_fail =
        history.last_before<FailureInjected>(ended) && ended.code == out_of_host_memory;
    if (ended.code != 0 && history.first<PlatformSeen>() && listed && listed->code != platform_not_found &&
        !was_made_to_fail)
      return broken(ended, loader, failed,
                    {{"layer", history.name(ended.module)}, {"code", std::to_string(ended.code)}});
    was_tested = true;
  }
  return held_if(was_tested);
}

Outcome layers_end_first(const History& history) {
  return table_works_at_end(history, true, Harm::table_crashed_in_deinit, Harm::table_failed_in_deinit);
}

Outcome layer_atexit_can_call(const History& history) {
  return table_works_at_end(history, false, Harm::table_crashed_in_atexit, Harm::table_failed_in_atexit);
}

Outcome ends_once(const History& history, const ModuleInfo& layer) {
  int started = 0;
  bool owed = false;
  for (const Event& event : history.events) {
    const auto* close = event.as<CloseEnded>();
    if (owed && close && !history.during_exit(event) && !history.around(event).is_closing() &&
        outlived_loaders(history, layer.id, *close))
      return violation_about(history, layer.id, event, Harm::layer_never_ended);
    if (event.module != layer.id) continue;
    if (const auto* start = event.as<LayerInitialised>(); start && start->code == 0) {
      ++started;
      owed =
          start->with_properties && !layer.layer.has(LayerTrait::no_deinit) && is_off(history, legacy_switch);
    }
    if (const auto* ending = event.as<LayerEnding>(); ending && ending->in_deinit) {
      if (--started < 0) return violation_about(history, layer.id, event, Harm::layer_ended_twice);
      owed = false;
    }
  }
  return held();
}

Outcome layers_end_once(const History& history) {
  for (const Module layer : history.modules.with_role(Role::layer))
    if (Outcome outcome = ends_once(history, history.modules[layer]); outcome.is_broken()) return outcome;
  return held_if(history.first<LayerInitialised>());
}

Outcome layers_end_while_alive(const History& history) {
  bool was_tested = false;
  for (const auto& ending : history.all<LayerEnding>()) {
    if (!ending.in_deinit) continue;
    const Event* finalised = history.last_before<Finalised>(ending, ending.module);
    const Event* started = history.last_before<LayerInitialised>(ending, ending.module);
    if (finalised && (!started || started->at < finalised->at))
      return violation_about(history, ending.module, ending, Harm::layer_ended_too_late);
    was_tested = true;
  }
  return held_if(was_tested);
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
    const bool in_exit_handler = handlers_done && history.during_exit(call) && call.at < handlers_done->at &&
                                 !context.is_closing() && !context.in_teardown;
    if (in_destructor || in_exit_handler)
      return broken(call, in_destructor ? context.finalising : layers.front(),
                    Harm::layer_called_from_destructor, {{"entry", info_of(call.entry).name}});
  }
  const Event* registered = history.first<AtexitCalled>();
  return registered ? broken(*registered, registered->module, Harm::layer_used_atexit) : held();
}

// Every mock layer sees clGetPlatformIDs. One that is given to two loaders can serve only one of them.
Outcome valid_layer_started(const History& history) {
  if (history.modules.with_role(Role::loader).size() != 1) return not_applicable();
  bool was_tested = false;
  for (const Call& call : history.calls) {
    if (call.began->entry != Entry::clGetPlatformIDs || !call.ended || call.ended->code != 0 || call.late ||
        history.during_exit(*call.ended) ||
        history.role(history.modules[call.began->module].source) != Role::loader)
      continue;
    for (const ModuleInfo& layer : history.modules) {
      if (!should_take(history, layer) || was_failed(history, layer.id, *call.ended)) continue;
      const Event* entered = history.last_before<LayerCalled>(*call.ended, layer.id);
      if (!entered || entered->at < call.began->at)
        return violation_about(history, layer.id, *call.ended, Harm::layer_left_out,
                               {{"traits", traits_of(layer)}});
      was_tested = true;
    }
  }
  return held_if(was_tested);
}

}  // namespace

Rules layer_rules() {
  const char* deinitialisation = "cl_loader_layers, \"Layer Deinitialization\"" CLSHUTDOWN_UNRATIFIED;
  return {
      {"valid-layer-started", Level::spec,
       "a loader that takes layers of a generation takes each sound one that is announced, whatever stands "
       "beside it, and again after a reload",
       "cl_loader_layers, \"New Environment Variables\"" CLSHUTDOWN_UNRATIFIED, valid_layer_started},
      {"layers-end-first", Level::spec, "a layer can call through its dispatch table in clDeinitLayer",
       deinitialisation, layers_end_first},
      {"layer-atexit-can-call",
       Level::spec,
       "a layer that was started with clInitLayer can call through its dispatch table from its exit handler",
       deinitialisation,
       layer_atexit_can_call,
       {},
       "ends-cleanly"},
      {"layers-end-once",
       Level::safety,
       "clDeinitLayer runs at most once for each start, and has run by the time that the loader is unloaded",
       "no text says when it is called; a layer that is never ended loses its report and leaves its threads, "
       "and one that is ended twice frees twice",
       layers_end_once,
       {},
       "layers-end-first"},
      {"layers-end-while-alive",
       Level::advisory,
       "clDeinitLayer does not run after the system has finalised the layer",
       "good practice; a loader that meets this by never ending layers at exit loses the feature "
       "ends-layers-at-exit",
       layers_end_while_alive,
       {},
       "layers-end-first"},
      {"layer-ends-in-deinit", Level::spec,
       "a layer that was started with clInitLayerWithProperties does not use atexit, and calls OpenCL from "
       "no exit handler or destructor",
       "cl_loader_layers, \"New Procedures and Functions\"" CLSHUTDOWN_UNRATIFIED, layer_ends_in_deinit},
  };
}

}  // namespace clshutdown
