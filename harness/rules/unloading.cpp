// Rules about what a loader unloads, and when.
#include "rules/facts.hpp"

namespace clshutdown {
namespace {

Breaches no_unload_during_exit(const History& history) {
  for (const Line& unload : history.all(Kind::unload_requested)) {
    // A client that closes the loader, or makes its first call, during exit has brought the unloading about.
    const Context& context = history.around(unload);
    if (!unload.flag || context.closing || context.call) continue;
    Breaches breaches = broken(unload, "the loader unloaded {} while the process was exiting",
                               unload.target == Module::none ? unload.text : history.name(unload.target));
    breaches[0].only_advisory = history.journal.setup.system == System::on_linux;
    return breaches;
  }
  return {};
}

Breaches resident_driver_stays(const History& history) {
  const Case& in = history.definition;
  const Line* unloading = first_unloading(history, [&](Module module) {
    const bool opened_by_client = std::any_of(in.clients.begin(), in.clients.end(),
                                              [&](const Client& one) { return one.source == module; });
    return is_driver(module) && module != in.vendors_module() && !opened_by_client &&
           !consents_to_unloading(in.driver(module));
  });
  return unloading ? broken(*unloading, "the loader unloaded {}, which had not agreed to it",
                            history.name(unloading->module))
                   : Breaches{};
}

Breaches unloadable_driver_unloads(const History& history) {
  const Case& in = history.definition;
  if (in.variables.contains(legacy_switch) || in.variables.contains(no_unloading_switch) ||
      in.copy != Copy::subject)
    return {};
  for (const Line& close : history.closes)
    for (const Module module : in.modules()) {
      // A loader shows that it deinitialises by asking the driver, or by using the layer's newer entry point.
      const Line* started = history.first(Kind::layer_initialised, module);
      const bool should_go = is_driver(module) ? consents_to_unloading(in.driver(module)) &&
                                                     history.first(Kind::unloadable_asked, module)
                                               : started && started->flag;
      if (should_go && (close.value & bit(module)) != 0 && history.outlived_loaders(module, close))
        return broken(close, "the loader has gone and left {} mapped", history.name(module));
    }
  return {};
}

Breaches legacy_termination(const History& history) {
  const Case& in = history.definition;
  if (!is_switched_on(in, legacy_switch)) return {};
  for (const Line& ending : history.all(Kind::layer_ending))
    if (ending.flag) return broken(ending, "the loader called clDeinitLayer in spite of {}", legacy_switch);
  if (const Line* unloading = first_unloading(history, [](Module /*any*/) { return true; }))
    return broken(*unloading, "the loader unloaded {} in spite of {}", history.name(unloading->module),
                  legacy_switch);
  for (const Call& call : history.calls)
    if (call.late && call.ended && call.ended->code == invalid_operation && call.is_release() &&
        !call.answer && !is_driver(in.vendors_module()))
      return broken(*call.ended, "the loader refused a late {} in spite of {}", call.entry().name,
                    legacy_switch);
  // A loader that took no layer at all may have no layer support.
  const Line* listed = history.first(Kind::platforms_listed);
  for (const Module layer : in.layer_modules())
    if (listed && in.layer(layer).has(LayerTrait::old_init) && history.first(Kind::layer_initialised) &&
        !history.first(Kind::layer_initialised, layer))
      return broken(*listed, "the loader left out the old {} in spite of {}", history.name(layer),
                    legacy_switch);
  return {};
}

Breaches unloading_switch_holds(const History& history) {
  if (!is_switched_on(history.definition, no_unloading_switch)) return {};
  const Line* unloading = first_unloading(history, [](Module /*any*/) { return true; });
  return unloading ? broken(*unloading, "the loader unloaded {} in spite of {}",
                            history.name(unloading->module), no_unloading_switch)
                   : Breaches{};
}

Breaches reload_leaks_nothing(const History& history) {
  const std::vector<Growth> growth = steady_growth(history);
  const Case& in = history.definition;
  // In legacy mode a loader is bound to leave everything as it is.
  if (growth.empty() || in.vendors_module() != Module::none || in.variables.contains(legacy_switch))
    return {};
  return broken(*growth.front().last_count, "{}", describe(growth));
}

}  // namespace

Rules unloading_rules() {
  return {
      {"no-unload-during-exit", Level::platform,
       "the loader calls neither FreeLibrary nor dlclose once the process is exiting (advisory on Linux)",
       "Microsoft, \"DllMain entry point\", Remarks", no_unload_during_exit},
      {"resident-driver-stays", Level::spec,
       "an accepted driver is unloaded only if all its platforms name cl_khr_icd_unloadable exactly and "
       "answer CL_TRUE",
       "cl_khr_icd, \"Issues\", on unloading; cl_khr_icd_unloadable", resident_driver_stays},
      {"unloadable-driver-unloads", Level::advisory,
       "a deinitialising loader, once unloaded, leaves no unloadable driver and no layer mapped",
       "good practice; cl_khr_icd_unloadable allows it and does not demand it", unloadable_driver_unloads},
      {"legacy-termination", Level::spec,
       "with OCL_ICD_FORCE_LEGACY_TERMINATION set to 1 or true, nothing is deinitialised and old layers work",
       "cl_khr_icd, \"Issues\", on compatibility with old layers", legacy_termination},
      {"unloading-switch-holds", Level::advisory,
       "with OCL_ICD_DISABLE_DYNAMIC_LIBRARY_UNLOADING set to 1 or true, no driver or layer is unloaded",
       "good practice; the switch is the Khronos loader's own, and leak checkers rely on it",
       unloading_switch_holds},
      {"reload-leaks-nothing", Level::advisory,
       "heap, threads, handles and mappings do not grow with every reload", "good practice",
       reload_leaks_nothing},
  };
}

}  // namespace clshutdown
