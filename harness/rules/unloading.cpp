// Rules about what a loader unloads, and when.
#include "rules/blame.hpp"
#include "rules/facts.hpp"

namespace clshutdown {
namespace kinds {

const FindingKind& unloaded_during_exit = define({
    .name = "unloaded-during-exit",
    .message = "the loader unloaded {module} while the process was exiting",
    .remedy = "Unload nothing once the process is exiting. The system takes the libraries back. "
              "docs/endings.md says how to tell an exit from an unloading.",
});
const FindingKind& unloaded_without_consent = define({
    .name = "unloaded-without-consent",
    .message = "the loader unloaded {module}, which had not agreed to it",
    .remedy =
        "Unload a driver only if each of its platforms names cl_khr_icd_unloadable and answers CL_TRUE.",
});
const FindingKind& left_mapped = define({
    .name = "left-mapped",
    .message = "the loader has gone and left {module} mapped",
    .remedy = "Close each layer, and each driver that agrees to it, as often as it was opened.",
});
const FindingKind& deinitialised_despite_switch = define({
    .name = "deinitialised-despite-switch",
    .message = "the loader called clDeinitLayer in spite of {switch}",
    .remedy = "Skip the whole deinitialisation while the switch is true.",
});
const FindingKind& unloaded_despite_switch = define({
    .name = "unloaded-despite-switch",
    .message = "the loader unloaded {module} in spite of {switch}",
    .remedy = "Unload no driver and no layer while the switch is true.",
});
const FindingKind& refused_despite_switch = define({
    .name = "refused-despite-switch",
    .message = "the loader refused a late {entry} in spite of {switch}",
    .remedy = "Go on passing calls to the drivers while the switch is true.",
    .item = "{entry}",
});
const FindingKind& old_layer_left_out = define({
    .name = "old-layer-left-out",
    .message = "the loader left out the old {layer} in spite of {switch}",
    .remedy = "In legacy mode, start a layer that has only clInitLayer.",
});
const FindingKind& legacy_despite_switch = define({
    .name = "legacy-despite-switch",
    .message = "the loader started {layer} in legacy mode, although {switch} is {value}",
    .remedy = "Leave legacy mode off while the switch is 0 or false.",
});

}  // namespace kinds

namespace {

// While glibc runs the finalisers, it unmaps only a library that it has finalised already.
bool may_do_harm(const History& history, const EventOf<UnloadRequested>& unload) {
  for (const auto& unmapped : history.all<UnmappedAtExit>())
    if (unmapped.target == unload.target && unmapped.at > unload.at) return true;
  return history.header.system != System::on_linux;
}

Outcome no_unload_during_exit(const History& history) {
  Outcome outcome = held_if(history.exit && (history.first<Bound>() || history.header.watched));
  for (const auto& unload : history.all<UnloadRequested>()) {
    // A client that closes the loader, or makes its first call, during exit has brought the unloading about.
    const Context& context = history.around(unload);
    if (unload.exiting && !context.is_closing() && !context.call && may_do_harm(history, unload))
      outcome.add(broken_by_loader(history, unload, kinds::unloaded_during_exit,
                                   {{"module", history.name(unload.target)}}));
  }
  return outcome;
}

Outcome resident_driver_stays(const History& history) {
  const auto must_stay = [&](const ModuleInfo& module) {
    return module.role == Role::driver && !module.real && !consents_to_unloading(module.driver);
  };
  Outcome outcome = held_if(history.first<PlatformSeen>() && std::ranges::any_of(history.modules, must_stay));
  for (const auto& unloading : unloadings(history))
    if (must_stay(history.modules[unloading.module]))
      outcome.add(broken_by_loader(history, unloading, kinds::unloaded_without_consent,
                                   {{"module", history.name(unloading.module)}}));
  return outcome;
}

// A loader shows that it deinitialises by its features, by asking the driver, or by using the layer's newer
// entry point. A driver that has run and is then rejected may have to stay.
bool should_go(const History& history, const ModuleInfo& module, const EventOf<CloseEnded>& close) {
  const bool unloads = history.header.features.has(Feature::unloadable);
  if (module.role == Role::driver)
    return !is_opened_by_client(history, module.id) && consents_to_unloading(module.driver) &&
           (unloads || history.first<UnloadableAsked>(module.id)) &&
           !module.driver.has(DriverTrait::null_platform) && !history.last_before<FailureInjected>(close) &&
           was_taken(history, module.id, close);
  if (module.role != Role::layer) return false;
  const auto* started = history.first<LayerInitialised>(module.id);
  if (!was_taken(history, module.id, close)) return unloads && history.last_before<Loaded>(close, module.id);
  return started && started->with_properties;
}

Outcome unloadable_driver_unloads(const History& history) {
  const auto is_other_loader = [](const ModuleInfo& module) {
    return module.role == Role::loader && !module.real;
  };
  if (!is_off(history, legacy_switch) || !is_off(history, no_unloading_switch) ||
      std::ranges::any_of(history.modules, is_other_loader))
    return not_applicable();
  Outcome outcome = not_applicable();
  for (const auto& close : history.closes)
    for (const ModuleInfo& module : history.modules) {
      if (!loaders_are_gone(history, close) || !should_go(history, module, close)) continue;
      if (close.mapped.has(module.id))
        outcome.add(broken_by_loader(history, close, kinds::left_mapped, {{"module", module.name}}));
      outcome.applies = true;
    }
  return outcome;
}

Outcome nothing_unloaded_under(const History& history, const char* name) {
  Outcome outcome = held();
  for (const auto& unloading : unloadings(history))
    outcome.add(broken_by_loader(history, unloading, kinds::unloaded_despite_switch,
                                 {{"module", history.name(unloading.module)}, {"switch", name}}));
  return outcome;
}

// A spelling that only the Khronos loader documents binds no other.
Outcome under_switch(const History& history, const char* name, Outcome (*check)(const History&)) {
  const Setting setting = setting_of(history, name);
  if (setting == Setting::off || setting == Setting::unclear) return not_applicable();
  Outcome outcome = check(history);
  for (Violation& violation : outcome.violations)
    violation.only_advisory = setting == Setting::on_for_khronos;
  return outcome;
}

bool was_refused_late(const History& history, const Call& call) {
  return call.late && call.is_release() && call.was_refused() && !call.answer &&
         drivers_are_visible(history) && driver_has_entry(history, call);
}

bool old_layer_was_left_out(const History& history, const ModuleInfo& module) {
  const bool is_due = module.layer.has(LayerTrait::old_init) &&
                      !any_is(module.layer, TraitClass::may_be_left_out) &&
                      !any_is(module.layer, TraitClass::needs_feature) && !history.first<FailureInjected>();
  // A loader that took no layer at all may have no layer support.
  return is_due && history.first<LayerInitialised>() && !history.first<LayerInitialised>(module.id);
}

Outcome terminates_as_before(const History& history) {
  Outcome outcome = held();
  for (const auto& ending : history.all<LayerEnding>())
    if (ending.in_deinit)
      outcome.add(broken_by_loader(history, ending, kinds::deinitialised_despite_switch,
                                   {{"switch", legacy_switch}}));
  outcome.add(nothing_unloaded_under(history, legacy_switch));
  for (const Call& call : history.calls)
    if (was_refused_late(history, call))
      outcome.add(broken_by_loader(history, *call.ended, kinds::refused_despite_switch,
                                   {{"entry", call.entry().name}, {"switch", legacy_switch}, {"due", "0"}}));
  const Event* listed = history.first<PlatformsListed>();
  for (const ModuleInfo& module : history.modules)
    if (listed && old_layer_was_left_out(history, module))
      outcome.add(broken_by_loader(history, *listed, kinds::old_layer_left_out,
                                   {{"layer", module.name}, {"switch", legacy_switch}}));
  return outcome;
}

// The features were found with the switch unset.
Outcome off_is_as_unset(const History& history) {
  const Features& features = history.header.features;
  if (!features.has(Feature::new_layers) || features.has(Feature::old_layers)) return not_applicable();
  Outcome outcome = held_if(history.first<LayerInitialised>());
  for (const auto& started : history.all<LayerInitialised>())
    if (!started.with_properties)
      outcome.add(broken_by_loader(history, started, kinds::legacy_despite_switch,
                                   {{"layer", history.name(started.module)},
                                    {"switch", legacy_switch},
                                    {"value", history.header.switches.at(legacy_switch)}}));
  return outcome;
}

Outcome legacy_termination(const History& history) {
  if (history.header.switches.contains(legacy_switch) && is_off(history, legacy_switch))
    return off_is_as_unset(history);
  return under_switch(history, legacy_switch, terminates_as_before);
}

Outcome unloading_switch_holds(const History& history) {
  return under_switch(history, no_unloading_switch,
                      [](const History& of) { return nothing_unloaded_under(of, no_unloading_switch); });
}

}  // namespace

Rules unloading_rules() {
  return {
      {.id = "no-unload-during-exit",
       .level = Level::platform,
       .holds = "once the process is exiting, the loader does not call FreeLibrary, and on Linux unmaps "
                "nothing (advisory there)",
       .basis = "Microsoft, \"DllMain entry point\", Remarks",
       .check = no_unload_during_exit,
       .classes = {RuleClass::advisory_on_linux, RuleClass::judges_programs},
       .basis_on_linux =
           "good practice; no specification forbids dlclose during exit, but another thread or a later "
           "exit handler may still need the library"},
      {.id = "resident-driver-stays",
       .level = Level::spec,
       .holds = "an accepted driver is unloaded only if all its platforms name cl_khr_icd_unloadable exactly "
                "and answer CL_TRUE",
       .basis =
           "cl_khr_icd, the resolved issue on unloading" CLSHUTDOWN_INFORMATIVE
           "; cl_khr_icd_unloadable" CLSHUTDOWN_UNRATIFIED
           "; the texts say when a loader may unload a driver, and it is inferred that it must not otherwise",
       .check = resident_driver_stays},
      {.id = "unloadable-driver-unloads",
       .level = Level::advisory,
       .holds = "a deinitialising loader, once unloaded, leaves no unloadable driver and no layer mapped",
       .basis = "good practice; cl_khr_icd_unloadable allows it and does not demand it",
       .check = unloadable_driver_unloads},
      {.id = "legacy-termination",
       .level = Level::spec,
       .holds = "with OCL_ICD_FORCE_LEGACY_TERMINATION set to 1 or true, nothing is deinitialised and old "
                "layers work (advisory for T and True); set to 0 or false, it changes nothing",
       .basis = "cl_khr_icd, the issue on old layers" CLSHUTDOWN_INFORMATIVE
                ". It says only \"evaluates to true\"; the spellings are the Khronos loader's",
       .check = legacy_termination},
      {.id = "unloading-switch-holds",
       .level = Level::advisory,
       .holds =
           "with OCL_ICD_DISABLE_DYNAMIC_LIBRARY_UNLOADING set to 1 or true, no driver or layer is unloaded",
       .basis = "good practice; the switch is the Khronos loader's own, and leak checkers rely on it",
       .check = unloading_switch_holds},
  };
}

}  // namespace clshutdown
