#include "results/ways_of_ending.hpp"

#include "engine/participants.hpp"
#include "text/compose.hpp"

namespace clshutdown {
namespace {

constexpr const char* beside_a_thread = "exit beside a thread that calls OpenCL";

std::string way_for(Op ending, bool is_unfinished) {
  return compose("{}{}", definition_of(ending).name, is_unfinished ? " with work unfinished" : "");
}

std::string releases_in(Hook hook) { return compose("releases in {}", name_of(hook)); }

bool leaves_work_unfinished(const Case& definition) {
  bool unfinished = false;
  for (const Step& step : definition.client(the_host)[Hook::run])
    unfinished = is_unfinished_after(step.op, unfinished);
  return unfinished;
}

bool has_failures(const Case& definition) {
  return std::ranges::any_of(step_definitions, [&](const StepDefinition& step) {
    return step.operand == Operand::failure && definition.has_step(step.id);
  });
}

// Empty if no client has steps in such a hook.
std::string way_of_teardown(const Case& definition) {
  for (const Client& client : definition.clients)
    for (const auto& hook : hooks) {
      const Steps& steps = client[hook.id];
      if (steps.empty() || !is(hook.id, HookClass::teardown)) continue;
      if (!is(steps.front().op, StepClass::releases)) return "new work after main";
      if (definition.has_step(Op::close)) return "releases while a plugin is unloaded";
      if (definition.has_step(Op::finish_thread)) return "releases while a thread ends";
      return releases_in(hook.id);
    }
  return "";
}

// Empty if only the last step of main tells the case from others.
std::string special_way(const Case& definition) {
  if (wants_idle_driver(definition)) return "reloading without hardware";
  if (has_failures(definition)) return "a failed first use";
  if (definition.has_step(StepClass::forks)) return "fork";
  if (definition.has_step(Op::start_busy_thread)) return beside_a_thread;
  if (definition.has_step(Op::close_loader))
    return definition.has_binding(Binding::direct) ? being_unloaded : "unloading the loader";
  return way_of_teardown(definition);
}

}  // namespace

std::vector<std::string> ways_of_ending(const Case& definition) {
  for (const Op op : {Op::unload_compiler, Op::race_stages, Op::set_dispatch_data})
    if (definition.has_step(op)) return {};
  if (std::string way = special_way(definition); !way.empty()) return {way};
  const Op ending = definition.client(the_host)[Hook::run].back().op;
  const bool is_unfinished = leaves_work_unfinished(definition);
  if (ending != Op::exit && ending != Op::return_from_main) return {way_for(ending, is_unfinished)};
  return {way_for(Op::exit, is_unfinished), way_for(Op::return_from_main, is_unfinished)};
}

std::vector<Inclusion> inclusions() {
  std::vector<Inclusion> all{{way_for(Op::end_main_thread, false), way_for(Op::exit, false)}};
  for (const StepDefinition& step : step_definitions)
    if (is(step.id, StepClass::ending)) all.push_back({way_for(step.id, true), way_for(step.id, false)});
  all.push_back({beside_a_thread, way_for(Op::exit, true)});
  for (const auto& hook : hooks) all.push_back({releases_in(hook.id), way_for(Op::exit, false)});
  return all;
}

}  // namespace clshutdown
