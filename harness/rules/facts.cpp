#include "rules/facts.hpp"

#include "text/compose.hpp"

namespace clshutdown {

std::vector<Module> vendors_of(const History& history) {
  std::vector<Module> vendors;
  for (const ModuleInfo& module : history.modules)
    if (is_vendors(module)) vendors.push_back(module.id);
  return vendors;
}

std::size_t platforms_due(const History& history) {
  return std::ranges::count_if(vendors_of(history), [&](Module one) {
    return history.role(one) == Role::driver && !history.modules[one].driver.has(DriverTrait::no_platforms);
  });
}

bool was_left_to_chance(const History& history) {
  if (vendors_of(history).empty() || history.header.watched) return false;
  bool stops_a_caller = false;
  for (const auto& step : history.all<StepTaken>()) {
    stops_a_caller =
        stops_a_caller || (step.op == Op::stop_caller && history.header.system == System::on_linux);
    if ((step.op == Op::start_busy_thread || step.op == Op::race_stages) && !stops_a_caller) return true;
  }
  const bool crashed_beside_exit =
      history.crash && history.exit && history.crash->thread != 0 && !history.around(*history.crash).step;
  // Only on Linux is the exit sure to wait for such a thread.
  return history.first<OthersAtWork>() || (crashed_beside_exit && history.header.system != System::on_linux);
}

bool drivers_are_visible(const History& history) {
  return !history.header.watched && std::ranges::none_of(history.modules, [](const ModuleInfo& module) {
    return module.role == Role::driver && module.real;
  });
}

bool has_direct_client(const History& history) {
  return find_by(history.modules, &ModuleInfo::binding, Binding::direct) != nullptr;
}

std::string traits_of(const ModuleInfo& mock) {
  return join(mock.role == Role::driver ? names_in(mock.driver) : names_in(mock.layer), " ");
}

bool consents_to_unloading(const DriverTraits& driver) {
  using enum DriverTrait;
  return driver.has(unloadable) && !driver.has(answers_false) &&
         !(driver.has(two_platforms) && driver.has(second_platform_resident));
}

Setting setting_of(const History& history, const char* name) {
  const std::string value = value_in(history.header.switches, name);
  if (value == "1" || value == "true") return Setting::on;
  if (value == "T" || value == "True") return Setting::on_for_khronos;
  return value.empty() || value == "0" || lower_case(value) == "false" ? Setting::off : Setting::unclear;
}

bool is_opened_by_client(const History& history, Module driver) {
  return find_by(history.modules, &ModuleInfo::source, driver) != nullptr;
}

bool should_take(const History& history, const ModuleInfo& layer) {
  const Features& features = history.header.features;
  const LayerTraits& traits = layer.layer;
  if (layer.role != Role::layer || layer.real || any_is(traits, TraitClass::may_be_left_out)) return false;
  if (!features.has_all(features_for(traits))) return false;
  if (traits.has(LayerTrait::layer_api_200))
    return is_off(history, legacy_switch) && !traits.has(LayerTrait::old_init);
  if (setting_of(history, legacy_switch) == Setting::on)
    return features.has(Feature::legacy_layers) && !traits.has(LayerTrait::new_only);
  if (!is_off(history, legacy_switch)) return false;
  if (traits.has(LayerTrait::old_init)) return features.has(Feature::old_layers);
  return features.has(traits.has(LayerTrait::new_only) ? Feature::new_layers : Feature::layers);
}

bool is_from_loader(const History& history, const Event& event) {
  return history.role(history.modules[event.module].source) == Role::loader;
}

bool loader_is_up(const History& history, const Call& call) {
  const ModuleInfo& loader = history.modules[history.modules[call.began->module].source];
  if (loader.role != Role::loader || !call.ended || history.during_exit(*call.ended) ||
      call.ended->code <= runtime_loader_errors)
    return false;
  if (loader.linked_in) return !call.late;
  const Event* ended = history.last_before<Finalising>(*call.ended, loader.id);
  const Event* bound = history.last_before<Bound>(*call.ended, call.began->module);
  return !ended || (bound && bound->at > ended->at);
}

bool goes_to_closed_loader(const History& history, const Call& call) {
  if (!call.watched || call.watched->is_in_time) return false;
  // A loader that is being unloaded along with its caller is still there to answer.
  if (history.around(*call.began).ending)
    return history.crash && history.crash->site == FaultSite::unloaded_code &&
           history.around(*history.crash).call == &call;
  const auto* ended = history.last_before<Finalising>(*call.began, call.began->owner);
  return !history.during_exit(*call.began) ||
         (ended && !history.during_exit(*ended) && call.watched->finalised.has(ended->module));
}

bool is_of_this_load(const History& history, const Event& event, const Event& now) {
  const std::vector<Module> loaders = history.modules.with_role(Role::loader);
  const Event* unloaded = loaders.size() == 1 ? history.last_before<Finalised>(now, loaders[0]) : nullptr;
  return event.at < now.at && (!unloaded || unloaded->at < event.at);
}

bool was_failed(const History& history, Module module, const Event& now) {
  for (const auto* failure = history.last_before<FailureInjected>(now);
       failure && is_of_this_load(history, *failure, now);
       failure = history.last_before<FailureInjected>(*failure))
    if (failure->target == module || failure->target == Module::none) return true;
  return false;
}

bool driver_has_entry(const History& history, const Call& call) {
  const ModuleInfo& owner = history.modules[call.began->owner];
  const auto* failure = history.last_before<FailureInjected>(*call.began, owner.id);
  return !lacks_entry(owner.driver, call.entry()) &&
         !(failure && failure->what == fallible(FailurePoint::get_function));
}

bool has_icd2(const History& history, Module loader) {
  for (const Event& asked : history.all<Icd2Asked>()) {
    const Context& context = history.around(asked);
    // Any loader may pass on a client's own request for those functions, which is no traced call.
    if (!context.call && context.step && context.step->op == Op::look_up_icd_functions) continue;
    const Module asker =
        context.step
            ? history.modules[context.call ? context.call->began->module : context.step->module].source
            : loader;
    if (loader == Module::none || asker == loader || history.role(asker) != Role::loader) return true;
  }
  return history.first<ObjectSeen>() != nullptr;
}

bool unloads_without_claim(const History& history) {
  const auto* claim = history.first<ClaimRead>();
  return claim && !claim->unloadable && !claim->is_idle && history.first<CloseBegan>();
}

bool was_taken(const History& history, Module module, const Event& event) {
  for (const auto* seen = history.last_before<PlatformSeen>(event); seen;
       seen = history.last_before<PlatformSeen>(*seen))
    if (seen->target == module) return true;
  for (const auto* started = history.last_before<LayerInitialised>(event, module); started;
       started = history.last_before<LayerInitialised>(*started, module))
    if (started->code == 0) return true;
  if (!history.modules[module].real) return false;
  if (history.role(module) == Role::library) return true;
  for (const auto& seen : history.all<LayerSeen>())
    if (seen.target == module && seen.at < event.at) return true;
  return false;
}

bool loaders_are_gone(const History& history, const EventOf<CloseEnded>& close) {
  bool had_loader = false;
  for (const Module loader : history.modules.with_role(Role::loader)) {
    if (close.mapped.has(loader) || history.modules[loader].linked_in) return false;
    had_loader = had_loader || history.modules[loader].real;
  }
  return had_loader;
}

bool outlived_loaders(const History& history, Module module, const EventOf<CloseEnded>& close) {
  return loaders_are_gone(history, close) && was_taken(history, module, close);
}

Events<Finalised> unloadings(const History& history) {
  Events<Finalised> found;
  for (const auto& ended : history.all<Finalised>()) {
    const ModuleInfo& module = history.modules[ended.module];
    // At exit a module is merely ended with the process, unless a client is closing something just then.
    const bool is_unmapped = !ended.exiting || history.around(ended).is_closing();
    if (is_driver_or_layer(module.role) && is_unmapped && !is_opened_by_client(history, module.id) &&
        was_taken(history, module.id, ended) && !was_failed(history, module.id, ended))
      found.add(ended);
  }
  return found;
}

}  // namespace clshutdown
