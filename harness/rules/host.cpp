// Rules about what a subject does to the program around it.
#include "rules/blame.hpp"
#include "rules/facts.hpp"

namespace clshutdown {
namespace {

Outcome host_is_left_alone(const History& history) {
  for (const auto& check : history.all<HostChecked>())
    if (check.changed) return broken(check, blame_for_damage(history), Harm::host_changed);
  // What a close of the client's leaves behind is a matter of whether the library could be unloaded.
  if (const auto* left = history.first<LeftBehind>(); left && left->dangling && !history.first<CloseEnded>())
    return broken(*left, blame_for_damage(history), Harm::left_dangling, {{"what", phrase_of(left->what)}});
  return held_if(history.first<HostChecked>());
}

Outcome unused_loads_nothing(const History& history) {
  for (const auto& step : history.all<StepTaken>())
    if (is(step.op, StepClass::opencl)) return not_applicable();
  if (!history.calls.empty() || !history.exit || history.modules.with_role(Role::loader).empty())
    return not_applicable();
  for (const auto& loaded : history.all<Loaded>())
    if (!is_opened_by_client(history, loaded.module) &&
        !history.modules[loaded.module].driver.has(DriverTrait::interposer))
      return broken(loaded, loader_at(history, &loaded), Harm::loaded_unasked,
                    {{"module", history.name(loaded.module)}});
  return held();
}

Outcome exports_are_not_called(const History& history) {
  bool was_tested = false;
  for (const ModuleInfo& tool : history.modules) {
    if (!tool.driver.has(DriverTrait::interposer) || is_opened_by_client(history, tool.id) ||
        !vendors_of(history).empty())
      continue;
    if (const auto* call = history.first<DriverCalled>(tool.id))
      return broken(*call, loader_at(history, call), Harm::called_own_export,
                    {{"entry", info_of(call->entry).name}});
    was_tested = history.first<Loaded>(tool.id) && !history.calls.empty();
  }
  return held_if(was_tested);
}

}  // namespace

Rules host_rules() {
  return {
      {"host-is-left-alone", Level::safety,
       "the environment, the working folder, the locale, and the signal handlers and mask are as the program "
       "left them; a driver or layer may change them, but leaves none pointing into what it has unloaded",
       "no text; the program, its child processes and the next loader all rely on them", host_is_left_alone},
      {"unused-loads-nothing", Level::safety, "a program that never calls OpenCL gets no driver and no layer",
       "no text; such a program would meet every driver's faults, threads and trouble with fork",
       unused_loads_nothing},
      {"exports-are-not-called", Level::safety,
       "the loader does not call its own exports by their global names",
       "no text; a tool that replaces them is entered from within its own call, before it is ready",
       exports_are_not_called},
  };
}

}  // namespace clshutdown
