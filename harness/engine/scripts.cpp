#include "engine/scripts.hpp"

namespace clshutdown {
namespace {

void write_script(const Steps& steps, const ModuleTable& modules, Script& script) {
  script.size = static_cast<std::uint32_t>(std::min(steps.size(), max_steps));
  for (std::size_t at = 0; at < script.size; ++at) {
    const Step& step = steps[at];
    script.steps[at] = {step.op, step.library == nobody ? Module::none : modules.with_key(step.library.key()),
                        step.number};
  }
}

}  // namespace

void write_scripts(const Case& definition, const ModuleTable& modules, const Subject& subject, Plan& plan) {
  std::uint8_t place = 0;
  for (const Member member : definition.client_members()) {
    for (const auto& hook : hooks)
      write_script(definition.client(member)[hook.id], modules, plan.scripts[place][ordinal(hook.id)]);
    plan.modules[place_of(modules.with_key(member.key()))].client = place++;
  }
  for (ModulePlan& module : std::span(plan.modules, plan.planned_count)) {
    if (!module.real || !is_driver_or_layer(module.role)) continue;
    if (const Part* part = subject.part(module.role)) module.fault = part->fault;
    // The mock that stands in for a vendor's driver has every feature, so that no case skips it.
    if (module.role == Role::driver) module.driver.add({DriverTrait::icd2, DriverTrait::unloadable});
  }
  plan.assume_unloadable = subject.options.assume_unloadable;
  plan.platform = definition.has_real(Role::driver) ? subject.options.platform : 0;
  plan.device = definition.has_real(Role::driver) ? subject.options.device : 0;
}

}  // namespace clshutdown
