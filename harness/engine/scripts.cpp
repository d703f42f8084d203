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

void write_scripts(const Case& definition, const ModuleTable& modules, const Participants& participants,
                   const SubjectOptions& options, Plan& plan) {
  std::uint8_t place = 0;
  for (const Member member : definition.client_members()) {
    for (const auto& hook : hooks)
      write_script(definition.client(member)[hook.id], modules, plan.scripts[place][ordinal(hook.id)]);
    plan.modules[place_of(modules.with_key(member.key()))].client = place++;
  }
  for (const Member member : definition.members()) {
    ModulePlan& module = plan.modules[place_of(modules.with_key(member.key()))];
    if (const Part* part = participants.part_for(member)) module.fault = part->fault;
    // The mock that stands in for a vendor's driver has every feature, so that no case skips it.
    if (module.real && module.role == Role::driver)
      module.driver.add({DriverTrait::icd2, DriverTrait::unloadable});
  }
  plan.assume_unloadable = options.assume_unloadable || definition.assume_unloadable;
  plan.measures = definition.has_step(Op::measure);
  plan.trace = definition.trace;
  // Only a block's whole stack tells a library's loss from its driver's.
  if (plan.measures && definition.subject_client() != nobody) plan.trace.allocations = true;
  std::ranges::fill(plan.function, '\0');
  options.called_function().copy(plan.function, max_text - 1);
  plan.platform = definition.has_real(Role::driver) ? options.platform : 0;
  plan.device = definition.has_real(Role::driver) ? options.device : 0;
}

}  // namespace clshutdown
