// Rules about how layers start and end.
#include "rules/blame.hpp"
#include "rules/facts.hpp"

namespace clshutdown {
namespace kinds {

const FindingKind& layer_never_ended = define({
    .name = "layer-never-ended",
    .message = "the loader was unloaded without calling clDeinitLayer of {layer}",
    .remedy = "Call clDeinitLayer of every layer that has been started, before the loader goes.",
});
const FindingKind& layer_ended_twice = define({
    .name = "layer-ended-twice",
    .message = "the loader called clDeinitLayer of {layer} once too often",
    .remedy = "Call clDeinitLayer once for each start.",
});
const FindingKind& layer_ended_too_late = define({
    .name = "layer-ended-too-late",
    .message = "the loader called clDeinitLayer after the system had ended {layer}",
    .remedy = "Do not call clDeinitLayer at exit, when the system may have finalised the layer. The price is "
              "that layers make no last report, and the feature ends-layers-at-exit is lost. To end them "
              "from an exit handler is worse: every later release would miss them, or be refused.",
});
const FindingKind& table_failed_in_deinit = define({
    .name = "table-failed-in-deinit",
    .message = "in clDeinitLayer, a call of {layer} through its dispatch table got {code}",
});
const FindingKind& table_crashed_in_deinit = define({
    .name = "table-crashed-in-deinit",
    .is_damage = true,
    .message = "in clDeinitLayer, a call of {layer} through its dispatch table crashed",
    .remedy = "Keep a layer's table, and all that it leads to, until clDeinitLayer has returned.",
});
const FindingKind& layer_called_from_destructor = define({
    .name = "layer-called-from-destructor",
    .message = "the layer called {entry} from an exit handler or destructor",
    .remedy = "Make the layer's last calls in clDeinitLayer.",
    .item = "{entry}",
});
const FindingKind& layer_used_atexit = define({
    .name = "layer-used-atexit",
    .message = "the layer {event}",
    .remedy = "Clean up in clDeinitLayer, and use atexit only after a start through clInitLayer.",
});
const FindingKind& table_failed_in_atexit = define({
    .name = "table-failed-in-atexit",
    .message = "in its exit handler, a call of {layer} through its dispatch table got {code}",
});
const FindingKind& table_crashed_in_atexit = define({
    .name = "table-crashed-in-atexit",
    .is_damage = true,
    .message = "in its exit handler, a call of {layer} through its dispatch table crashed",
    .remedy = "Stay loaded, with the tables intact, once a layer has been started through clInitLayer.",
});
const FindingKind& layer_left_out = define({
    .name = "layer-left-out",
    .message = "the loader left out {layer} ({traits}), although it takes such layers",
});

}  // namespace kinds

namespace {

Outcome violation_about(const History& history, Module layer, const Event& event, const FindingKind& kind,
                        Details details = {}) {
  details["layer"] = history.name(layer);
  return broken_by_loader(history, event, kind, std::move(details));
}

// What that loader last told a client. Another loader in the process may have other platforms.
const EventOf<PlatformsListed>* last_listing_of(const History& history, Module loader, const Event& now) {
  const auto* listed = history.last_before<PlatformsListed>(now);
  while (listed && loader_at(history, listed) != loader)
    listed = history.last_before<PlatformsListed>(*listed);
  return listed;
}

// A mock layer calls its table as it ends: in clDeinitLayer, or else in its exit handler.
Outcome table_works_at_end(const History& history, bool in_deinit, const FindingKind& crashed,
                           const FindingKind& failed) {
  Outcome outcome = not_applicable();
  if (history.crash && history.around(*history.crash).in_layer_end)
    if (const auto* ending = history.last_before<LayerEnding>(*history.crash);
        ending && ending->in_deinit == in_deinit)
      outcome.add(violation_about(history, ending->module, *history.crash, crashed));
  for (const auto& ended : history.all<LayerEnded>()) {
    if (ended.in_deinit != in_deinit) continue;
    // Its call needs a platform, from the loader that gave it its table.
    const Module loader = loader_at(history, history.last_before<LayerInitialised>(ended, ended.module));
    const auto* listed = last_listing_of(history, loader, ended);
    const bool was_made_to_fail =
        history.last_before<FailureInjected>(ended) && ended.code == out_of_host_memory;
    const bool had_a_platform = history.first<PlatformSeen>() && listed &&
                                listed->code != platform_not_found &&
                                (listed->code != 0 || listed->count != 0);
    outcome.applies = true;
    if (ended.code != 0 && had_a_platform && !was_made_to_fail)
      outcome.add(broken(ended, loader, failed,
                         {{"layer", history.name(ended.module)}, {"code", std::to_string(ended.code)}}));
  }
  return outcome;
}

Outcome layers_end_first(const History& history) {
  return table_works_at_end(history, true, kinds::table_crashed_in_deinit, kinds::table_failed_in_deinit);
}

Outcome layer_atexit_can_call(const History& history) {
  return table_works_at_end(history, false, kinds::table_crashed_in_atexit, kinds::table_failed_in_atexit);
}

Outcome ends_once(const History& history, const ModuleInfo& layer) {
  int started = 0;
  bool owed = false;
  for (const Event& event : history.events) {
    const auto* close = event.as<CloseEnded>();
    if (owed && close && !history.during_exit(event) && !history.around(event).is_closing() &&
        outlived_loaders(history, layer.id, *close))
      return violation_about(history, layer.id, event, kinds::layer_never_ended);
    if (event.module != layer.id) continue;
    if (const auto* start = event.as<LayerInitialised>(); start && start->code == 0) {
      ++started;
      owed =
          start->with_properties && !layer.layer.has(LayerTrait::no_deinit) && is_off(history, legacy_switch);
    }
    if (const auto* ending = event.as<LayerEnding>(); ending && ending->in_deinit) {
      if (--started < 0) return violation_about(history, layer.id, event, kinds::layer_ended_twice);
      owed = false;
    }
  }
  return held();
}

Outcome layers_end_once(const History& history) {
  Outcome outcome = held_if(history.first<LayerInitialised>());
  for (const Module layer : history.modules.with_role(Role::layer))
    if (const Outcome own = ends_once(history, history.modules[layer]); own.is_broken()) outcome.add(own);
  return outcome;
}

Outcome layers_end_while_alive(const History& history) {
  Outcome outcome = not_applicable();
  for (const auto& ending : history.all<LayerEnding>()) {
    if (!ending.in_deinit) continue;
    const Event* finalised = history.last_before<Finalised>(ending, ending.module);
    const Event* started = history.last_before<LayerInitialised>(ending, ending.module);
    if (finalised && (!started || started->at < finalised->at))
      outcome.add(violation_about(history, ending.module, ending, kinds::layer_ended_too_late));
    outcome.applies = true;
  }
  return outcome;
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
  Outcome outcome = held();
  for (const auto& call : history.all<DriverCalled>()) {
    const Context& context = history.around(call);
    if (context.call || context.in_layer_end || call.thread != 0) continue;
    const bool in_destructor = contains(layers, context.finalising);
    const bool in_exit_handler = handlers_done && history.during_exit(call) && call.at < handlers_done->at &&
                                 !context.is_closing() && !context.in_teardown;
    if (in_destructor || in_exit_handler)
      outcome.add(broken(call, in_destructor ? context.finalising : layers.front(),
                         kinds::layer_called_from_destructor, {{"entry", info_of(call.entry).name}}));
  }
  // An exit handler that calls OpenCL is one mistake.
  const Event* registered = history.first<AtexitCalled>();
  if (registered && !outcome.is_broken())
    return broken(*registered, registered->module, kinds::layer_used_atexit);
  return outcome;
}

// Every mock layer sees clGetPlatformIDs. One that is given to two loaders can serve only one of them.
Outcome valid_layer_started(const History& history) {
  if (history.modules.with_role(Role::loader).size() != 1) return not_applicable();
  Outcome outcome = not_applicable();
  for (const Call& call : history.calls) {
    const bool has_listed =
        call.began->entry == Entry::clGetPlatformIDs && call.ended && call.ended->code == 0;
    if (!has_listed || call.late || history.during_exit(*call.ended) || !is_from_loader(history, *call.began))
      continue;
    for (const ModuleInfo& layer : history.modules) {
      if (!should_take(history, layer) || was_failed(history, layer.id, *call.ended)) continue;
      const Event* entered = history.last_before<LayerCalled>(*call.ended, layer.id);
      if (!entered || entered->at < call.began->at)
        outcome.add(violation_about(history, layer.id, *call.ended, kinds::layer_left_out,
                                    {{"traits", traits_of(layer)}}));
      outcome.applies = true;
    }
  }
  return outcome;
}

}  // namespace

Rules layer_rules() {
  const char* deinitialisation = "cl_loader_layers, \"Layer Deinitialization\"" CLSHUTDOWN_UNRATIFIED;
  return {
      {.id = "valid-layer-started",
       .level = Level::spec,
       .holds = "a loader that takes layers of a generation takes each sound one that is announced, whatever "
                "stands beside it, and again after a reload",
       .basis =
           "cl_loader_layers, \"New Environment Variables\"" CLSHUTDOWN_UNRATIFIED
           "; the text names OPENCL_LAYERS alone, and the same is inferred for the registry and .lay files",
       .check = valid_layer_started},
      {.id = "layers-end-first",
       .level = Level::spec,
       .holds = "a layer can call through its dispatch table in clDeinitLayer",
       .basis = deinitialisation,
       .check = layers_end_first},
      {.id = "layer-atexit-can-call",
       .level = Level::spec,
       .holds = "a layer that was started with clInitLayer can call through its dispatch table from its exit "
                "handler",
       .basis = deinitialisation,
       .check = layer_atexit_can_call},
      {.id = "layers-end-once",
       .level = Level::safety,
       .holds = "clDeinitLayer runs at most once for each start, and has run by the time that the loader is "
                "unloaded",
       .basis = "no specification says when it is called; a layer that is never ended loses its report and "
                "leaves its "
                "threads, and one that is ended twice frees twice",
       .check = layers_end_once},
      {.id = "layers-end-while-alive",
       .level = Level::advisory,
       .holds = "clDeinitLayer does not run after the system has finalised the layer",
       .basis = "good practice; a loader that meets this by never ending layers at exit loses the feature "
                "ends-layers-at-exit",
       .check = layers_end_while_alive},
      {.id = "layer-ends-in-deinit",
       .level = Level::spec,
       .holds = "a layer that was started with clInitLayerWithProperties does not use atexit, and calls "
                "OpenCL from no exit handler or destructor",
       .basis = "cl_loader_layers, \"New Procedures and Functions\"" CLSHUTDOWN_UNRATIFIED,
       .check = layer_ends_in_deinit},
  };
}

}  // namespace clshutdown
