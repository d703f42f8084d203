// Rules about how layers end.
#include "rules/facts.hpp"

namespace clshutdown {
namespace {

Breaches layer_ends_first(const History& history, Module layer) {
  const std::string name = history.name(layer);
  int started = 0;
  bool owed = false;
  bool finalised = false;
  for (const Line& line : history.journal.lines) {
    const bool loaders_gone = line.kind == Kind::close_ended && !history.during_exit(line) &&
                              !history.around(line).closing && history.outlived_loaders(layer, line);
    if (owed && loaders_gone)
      return broken(line, "the loader was unloaded without calling clDeinitLayer of {}", name);
    if (line.module != layer) continue;
    if (line.kind == Kind::layer_initialised && line.code == 0) {
      ++started;
      finalised = false;
      owed = line.flag && !history.definition.layer(layer).has(LayerTrait::no_deinit) &&
             !history.definition.variables.contains(legacy_switch);
    }
    if (line.kind == Kind::finalised) finalised = true;
    if (line.kind == Kind::layer_ending && line.flag) {
      if (--started < 0) return broken(line, "the loader called clDeinitLayer of {} once too often", name);
      if (finalised)
        return broken(line, "the loader called clDeinitLayer after the system had ended {}", name);
      owed = false;
    }
    if (line.kind == Kind::layer_ended && line.flag && line.code != 0 && history.first(Kind::platform_seen))
      return broken(line, "in clDeinitLayer, a call of {} through its dispatch table got {}", name,
                    line.code);
  }
  return {};
}

Breaches layers_end_first(const History& history) {
  if (history.crash && history.around(*history.crash).in_layer_end)
    if (const Line* ending = history.last_before(*history.crash, Kind::layer_ending); ending && ending->flag)
      return broken(*history.crash, "in clDeinitLayer, a call of {} through its dispatch table crashed",
                    history.name(ending->module));
  for (const Module layer : history.definition.layer_modules())
    if (Breaches breaches = layer_ends_first(history, layer); !breaches.empty()) return breaches;
  return {};
}

// The vendor's layer records nothing. A mock layer beside it shows which entry point the loader used.
Breaches layer_ends_in_deinit(const History& history) {
  const Line* witness = history.first(Kind::layer_initialised);
  if (history.definition.vendors_module() != Module::layer1 || !witness || !witness->flag) return {};
  // On Linux the exit handlers are done before the host is finalised, and only then is the loader.
  const Line* handlers_done = history.journal.setup.system == System::on_linux
                                  ? history.first(Kind::finalising, Module::host)
                                  : nullptr;
  for (const Line& call : history.all(Kind::driver_called)) {
    const Context& context = history.around(call);
    if (context.call || context.in_layer_end || call.thread != 0) continue;
    if (context.finalising == Module::layer1 ||
        (handlers_done && history.during_exit(call) && call.at < handlers_done->at && !context.closing))
      return blaming(Blame::layer, broken(call, "the layer called {} from an exit handler or destructor",
                                          find_entry(call.index)->name));
  }
  return {};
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
