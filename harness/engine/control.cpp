// A vendor's library is blamed for how a program ends only if the same work succeeds in the middle of one.
#include "engine/engine.hpp"
#include "verdict/trust.hpp"

namespace clshutdown {

Case control_of(const Case& definition) {
  Case control{.id = "control",
               .drivers = definition.drivers,
               .layers = definition.layers,
               .variables = definition.variables};
  Client& host = control.client(the_host);
  const bool direct = definition.has_binding(Binding::direct);
  host.binding = direct ? Binding::direct : Binding::opened;
  host.source = direct ? first_driver : the_loader;
  Steps& main = host[Hook::run];
  for (const auto& hook : hooks)
    for (const Client& client : definition.clients)
      for (const Step& step : client[hook.id])
        if (is(step.op, StepClass::opencl) && main.size() < max_steps - 1)
          main.push_back(step.op == Op::race_first_calls ? Step{Op::enumerate} : step);
  // _exit would still detach the DLLs on Windows.
  main.push_back({os::system == System::on_linux ? Op::immediate_exit : Op::terminate_process});
  return control;
}

std::string control_failure(const Journal& journal) {
  const History history(journal);
  if (std::string reason = harness_failure(history); !reason.empty()) return reason;
  for (const Rule& rule : all_rules())
    if (rule.classes.has(RuleClass::judges_control))
      for (const Breach& breach : rule.check(history).breaches) return describe(breach, history);
  return failed_set_up(history);
}

}  // namespace clshutdown
