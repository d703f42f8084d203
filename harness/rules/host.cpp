// Rules about what a subject does to the program around it.
#include "rules/blame.hpp"
#include "rules/facts.hpp"

namespace clshutdown {
namespace kinds {

const FindingKind& host_changed = define({
    .name = "host-changed",
    .message = "{event}",
    .remedy = "Work on a copy of what belongs to the program, or put it back.",
    .check = "{what}",
    .item = "{name}",
});
const FindingKind& setting_touched = define({
    .name = "setting-touched",
    .message = "{event}{lasts?|, which any other thread may see}",
    .remedy = "Leave the process's settings alone.{locale? uselocale changes the locale of one thread.}"
              "{working-folder? openat takes a folder of its own.}",
    .check = "{what}",
    .item = "{name}",
});
const FindingKind& left_dangling = define({
    .name = "left-dangling",
    .message = "the {what} that {blamed} left points into memory which has been unmapped",
    .remedy = "Take the entry out of the process's table before its memory goes, or keep it on the heap.",
    .check = "{leftover}",
});
const FindingKind& loaded_unasked = define({
    .name = "loaded-unasked",
    .message = "the loader loaded {module} into a program that never calls OpenCL",
    .remedy = "Load drivers and layers in the first call, and not in a constructor.",
});
const FindingKind& called_own_export = define({
    .name = "called-own-export",
    .message = "the loader called the global {entry}, which a tool had replaced",
    .remedy = "Call the driver's table or an internal function, and not the exported name.",
    .item = "{entry}",
});

}  // namespace kinds

namespace {

Outcome host_is_left_alone(const History& history) {
  Outcome outcome = held_if(history.first<HostChecked>());
  for (const auto& check : history.all<HostChecked>())
    if (check.changed)
      outcome.add(
          broken_by_subject(history, check, kinds::host_changed,
                            {{"what", name_of(check.what)}, {"name", std::string(check.name.view())}}));
  // What a close of the client's leaves behind is a matter of whether the library could be unloaded.
  if (history.first<CloseEnded>()) return outcome;
  for (const auto& left : history.all<LeftBehind>())
    if (left.dangling)
      outcome.add(broken_by_subject(history, left, kinds::left_dangling,
                                    {{"what", phrase_of(left.what)}, {"leftover", name_of(left.what)}}));
  return outcome;
}

// A change that is put back harms only a program whose other thread looks just then.
Outcome host_settings_untouched(const History& history) {
  if (vendors_of(history).empty()) return not_applicable();
  Outcome outcome = held_if(history.first_step(Op::guard_settings));
  Set<HostSetting> lasting;
  for (const auto& touch : history.all<SettingTouched>())
    if (touch.lasts) lasting.add(touch.what);
  for (const auto& touch : history.all<SettingTouched>()) {
    if (lasting.has(touch.what) && !touch.lasts) continue;
    const Details details{{"what", name_of(touch.what)},
                          {"name", std::string(touch.name.view())},
                          {"lasts", truth(touch.lasts)}};
    outcome.violations.push_back({&touch, blame_for_damage(history, kinds::setting_touched, &touch),
                                  kinds::setting_touched, details, !touch.lasts});
  }
  return outcome;
}

Outcome unused_loads_nothing(const History& history) {
  for (const auto& step : history.all<StepTaken>())
    if (is(step.op, StepClass::opencl)) return not_applicable();
  if (!history.calls.empty() || !history.exit || history.modules.with_role(Role::loader).empty())
    return not_applicable();
  Outcome outcome = held();
  for (const auto& loaded : history.all<Loaded>())
    if (!is_opened_by_client(history, loaded.module) &&
        !history.modules[loaded.module].driver.has(DriverTrait::interposer))
      outcome.add(broken_by_loader(history, loaded, kinds::loaded_unasked,
                                   {{"module", history.name(loaded.module)}}));
  return outcome;
}

Outcome exports_are_not_called(const History& history) {
  Outcome outcome = not_applicable();
  if (!vendors_of(history).empty()) return outcome;
  for (const ModuleInfo& tool : history.modules) {
    if (!tool.driver.has(DriverTrait::interposer) || is_opened_by_client(history, tool.id)) continue;
    outcome.add(held_if(history.first<Loaded>(tool.id) && !history.calls.empty()));
    for (const auto& call : history.all<DriverCalled>())
      if (call.module == tool.id)
        outcome.add(
            broken_by_loader(history, call, kinds::called_own_export, {{"entry", info_of(call.entry).name}}));
  }
  return outcome;
}

}  // namespace

Rules host_rules() {
  return {
      {.id = "host-is-left-alone",
       .level = Level::safety,
       .holds = "the environment, the working folder, the locale, and the signal handlers and mask are as "
                "the program left them; of a driver or layer it asks only that none points into what it has "
                "unloaded",
       .basis = "no specification demands this, but the program, its child processes and the next loader all "
                "rely on them",
       .check = host_is_left_alone},
      {.id = "host-settings-untouched",
       .level = Level::safety,
       .holds =
           "a driver or layer does not change the locale, the working folder, the umask or the environment, "
           "even for a moment (advisory if it puts the setting back, and for the environment)",
       .basis = "no specification demands this, but the program then reads and writes numbers in another "
                "way, or its files in another "
                "place or with other rights",
       .check = host_settings_untouched},
      {.id = "unused-loads-nothing",
       .level = Level::safety,
       .holds = "a program that never calls OpenCL gets no driver and no layer",
       .basis = "no specification demands this, but such a program would meet every driver's faults, threads "
                "and trouble with fork",
       .check = unused_loads_nothing},
      {.id = "exports-are-not-called",
       .level = Level::safety,
       .holds = "the loader does not call its own exports by their global names",
       .basis = "no specification demands this, but a tool that replaces them is entered from within its own "
                "call, before it is ready",
       .check = exports_are_not_called},
  };
}

}  // namespace clshutdown
