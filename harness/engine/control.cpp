// A vendor's library is blamed for how a program ends only if the same work succeeds in the middle of one.
#include "engine/engine.hpp"
#include "rules/confirmation.hpp"
#include "rules/judge.hpp"

namespace clshutdown {

Case control_of(const Case& definition) {
  Case control{.id = "control",
               .drivers = definition.drivers,
               .layers = definition.layers,
               .variables = definition.variables};
  Client& host = control.client(Module::host);
  const bool direct = definition.has_binding(Binding::direct);
  host.binding = direct ? Binding::direct : Binding::opened;
  host.source = direct ? Module::driver1 : Module::loader;
  Steps& main = host[Hook::run];
  for (std::size_t hook = 0; hook < hook_count; ++hook)
    for (const Client& client : definition.clients)
      for (const Step& step : client.scripts[hook])
        if (calls_opencl(step.op) && main.size() < max_steps - 1)
          main.push_back(step.op == Op::race_first_calls ? Step{Op::enumerate} : step);
  // _exit would still detach the DLLs on Windows.
  main.push_back({os::system == System::on_linux ? Op::immediate_exit : Op::terminate_process});
  return control;
}

std::string control_failure(const Journal& journal) {
  const History history(journal);
  if (std::string reason = harness_failure(history); !reason.empty()) return reason;
  for (const char* rule : {"ends-cleanly", "work-is-right"})
    for (const Breach& breach : find_rule(rule)->check(history)) return breach.message;
  return failed_set_up(history);
}

}  // namespace clshutdown
