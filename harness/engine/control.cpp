// A vendor's library is blamed for how a program ends only if the same work succeeds in the middle of one.
#include "engine/engine.hpp"
#include "rules/facts.hpp"
#include "verdict/trust.hpp"

namespace clshutdown {

namespace {

// A race becomes what one of its threads does.
Steps in_control(const Step& step) {
  if (!is(step.op, StepClass::opencl) || is(step.op, StepClass::not_in_control)) return {};
  if (step.op == Op::race_first_calls) return {{Op::enumerate}};
  if (step.op == Op::race_stages) return {{Op::launch}, {Op::finish}};
  return {step};
}

}  // namespace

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
        for (const Step& plain : in_control(step))
          if (main.size() < max_steps - 1) main.push_back(plain);
  // _exit would still detach the DLLs on Windows.
  main.push_back({os::system == System::on_linux ? Op::immediate_exit : Op::terminate_process});
  return control;
}

bool needs_control(const Evidence& evidence) {
  const History history(evidence.journal);
  const auto went_wrong = [](const Call& call) {
    return call.began->entry != Entry::clGetDeviceInfo && call.ended && call.ended->code != 0;
  };
  const Judgement judgement = judge(evidence);
  return judgement.verdict > Verdict::skip || std::ranges::any_of(history.calls, went_wrong);
}

std::string control_failure(const Journal& journal) {
  const History history(journal);
  if (std::string reason = harness_failure(history); !reason.empty()) return reason;
  for (const Rule& rule : all_rules())
    if (rule.classes.has(RuleClass::judges_control))
      for (const Violation& violation : rule.check(history).violations) return describe(violation, history);
  if (std::string call = failed_set_up(history); !call.empty()) return call;
  const auto* listed = history.first<PlatformsListed>();
  return listed && listed->count < platforms_due(history) ? history.says(*listed) : "";
}

}  // namespace clshutdown
