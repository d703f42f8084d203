// One child for each part of the subject, so that an unusable one gets one message and not a page of
// failures.
#include <chrono>

#include "engine/engine.hpp"
#include "scenario/scenario_file.hpp"
#include "text/compose.hpp"
#include "text/demangle.hpp"
#include "verdict/trust.hpp"

namespace clshutdown {
namespace {

Case short_case(Binding binding, DriverTrait driver) {
  Case definition{.drivers = {DriverTraits{}.add(driver)}};
  definition.client(the_host).binding = binding;
  definition.client(the_host)[Hook::run] = {{Op::identify}};
  return control_of(definition);
}

std::string identity(const History& history, Identity what) {
  for (const auto& answer : history.all<Identified>())
    if (answer.what == what) return std::string(answer.text.view());
  return "";
}

[[noreturn]] void refuse(const Part& part, const std::string& why) {
  throw SubjectError(compose("{}: {}", part.name, why));
}

// A line for each of the first frames that are no part of the system.
std::string where_it_ended(const Journal& journal) {
  constexpr std::size_t most_lines = 6;
  std::vector<std::string> lines;
  for (const Finding& finding : judge(journal, nullptr).findings)
    for (const Stack& stack :
         lines.empty() && finding.is_damage() ? finding.diagnosis.stacks : std::vector<Stack>{})
      for (const Frame& frame : stack.frames)
        if (!is_runtime(frame) && lines.size() < most_lines)
          lines.push_back(compose("\n  {}  {}  {}  ({})", stack.deed, bare_name(frame.function),
                                  frame.place(), frame.module));
  return join(lines, "");
}

void check_it_ran(const Part& part, const Journal& journal) {
  const History history(journal);
  if (const std::string failure = harness_failure(history); !failure.empty()) throw SubjectError(failure);
  if (const auto* failed = history.first<OpenFailed>())
    refuse(part, compose("the system cannot load it: {}", failed->reason.view()));
  if (const std::string wrong = wrong_subject(history); !wrong.empty()) {
    const auto* bound = history.first<Bound>();
    refuse(part, bound && bound->target == Module::none
                     ? "this is not an ICD loader: it does not export clGetPlatformIDs"
                     : "it cannot be judged: " + wrong);
  }
  if (!history.exit)
    refuse(part, compose("it does not survive being asked for its platforms: {}{}\n{}",
                         control_failure(journal), where_it_ended(journal), trimmed(journal.ending.output)));
}

void try_loader(Part& loader, const Journal& journal) {
  check_it_ran(loader, journal);
  const History history(journal);
  if (!history.first<PlatformsGiven>())
    refuse(loader, os::system == System::on_linux
                       ? "this is not an ICD loader: it does not load the driver that OCL_ICD_VENDORS names. "
                         "To judge a driver, use --driver"
                       : "this is not an ICD loader: it does not load the driver that the registry names. To "
                         "judge a driver, use --driver");
  loader.version = identity(history, Identity::loader);
  loader.vendor = identity(history, Identity::loader_vendor);
}

// Empty if the mock driver was called by a module that the case has planned.
std::string unplanned_caller_of_driver(const History& history) {
  for (const auto& frame : history.all<DeedFrame>()) {
    const ModuleInfo& module = history.modules[frame.place.module];
    if (module.role == Role::driver || module.is_probe()) continue;
    return module.role == Role::other ? module.path : "";
  }
  return "";
}

void try_driver(Part& driver, const SubjectOptions& options, const Journal& journal) {
  check_it_ran(driver, journal);
  const History history(journal);
  if (const auto* flaw = history.first<FlawFound>(); flaw && !history.first<ClaimRead>())
    refuse(driver, compose("this is not an ICD: {}", flaw->flaw.view()));
  if (!driver.path.empty() && driver.hash.empty()) {
    driver.path = to_path(identity(history, Identity::driver_file));
    driver.set_hash(read_file(driver.path, largest_library_mebibytes));
  }
  const auto* listed = history.first<PlatformsListed>();
  const bool has_platform = listed && listed->count != 0;
  if (has_platform && listed->count <= options.platform)
    refuse(driver, compose("it has no platform {}; they count from 0", options.platform));
  if (has_platform && identity(history, Identity::device).empty() && options.device != 0)
    refuse(driver, compose("it has no device {}; they count from 0", options.device));
  driver.is_idle = identity(history, Identity::device).empty();
  if (driver.is_idle)
    refuse(driver, has_platform ? "it has no device" : "it has no platform, and so no device");
  driver.version = compose("{}, {}, {}", identity(history, Identity::platform),
                           identity(history, Identity::device), identity(history, Identity::driver_version));
}

// A loader may take a layer only in legacy mode, which is for the cases to say.
void try_layer(Part& layer, const RunOnce& run) {
  Case definition = short_case(Binding::opened, DriverTrait::icd1);
  definition.layers = {LayerTraits{}.add(LayerTrait::subject)};
  for (const bool legacy : {false, true}) {
    definition.variables[legacy_switch] = legacy ? "1" : "0";
    const Journal journal = run(definition, Participants::of(layer));
    check_it_ran(layer, journal);
    layer.needs_legacy_mode = legacy;
    if (History(journal).first<LayerSeen>()) return;
  }
  refuse(layer,
         "the loader does not take it: it is no layer, it fails to load, or the loader has no layer support");
}

void try_vendor(Part& part, const Subject& subject, const RunOnce& run) {
  try {
    if (part.role == Role::driver)
      try_driver(part, subject.options,
                 run(short_case(Binding::direct, DriverTrait::subject), Participants::of(part)));
    else
      try_layer(part, run);
  } catch (const SubjectError& error) {
    part.trouble = error.what();
  }
}

void try_library(const Part& library, Subject& subject, const RunOnce& run) {
  if (subject.with_role(Role::driver).empty() && !subject.options.has_mock_library())
    refuse(library,
           "this machine has no OpenCL device for it. Give --driver mock to judge it on the null device");
  const char* ending = os::system == System::on_linux ? "_exit" : "TerminateProcess";
  const Case first_call =
      read_scenario(
          compose("id = 'first-call'\nsummary = 'It tries the library.'\n[library.it]\nfile = 'subject'\n"
                  "[host]\nmain = ['open it', 'call it', '{}']",
                  ending),
          "first-call", os::system)
          .front();
  const Stopwatch stopwatch;
  const Journal journal = run(first_call, participants_for(first_call, subject));
  subject.first_call_seconds = stopwatch.seconds();
  const History history(journal);
  const std::string function = subject.options.called_function();
  const auto give_up = [&](const std::string& why) {
    refuse(library, compose("{}\n{}", why, trimmed(journal.ending.output)));
  };
  if (const std::string failure = harness_failure(history); !failure.empty()) throw SubjectError(failure);
  if (const auto* failed = history.first<OpenFailed>())
    give_up(compose("the system cannot load it: {}", failed->reason.view()));
  if (history.first<StepMissed>())
    give_up(compose("it does not export {}. A C++ function needs extern \"C\"", function));
  const auto* result = history.first<LibraryReturned>();
  if (!result)
    give_up(compose("its first call of {} did not return: {}{}", function,
                    history.crash ? history.says(*history.crash)
                                  : "the process " + how_it_ended(journal.ending, os::system),
                    where_it_ended(journal)));
  Search search;
  search.add(history);
  const std::string lack = search.lack().empty() ? "" : compose(", and found no OpenCL {}", search.lack());
  if (result->status != 0 || !lack.empty())
    give_up(compose("its first call of {} returned {}{}", function, result->status, lack));
  if (const std::string gap = wrong_subject(history) + unseen(history);
      !gap.empty() && !history.first<FirstCalled>())
    give_up(gap);
  if (!history.first<FirstCalled>())
    give_up(compose("{} never called OpenCL through a loader's shared library", function));
}

// A loader takes a library once, however often it is announced.
void note_repetition(Part& part, const Subject& subject) {
  for (const Part* earlier : subject.with_role(part.role)) {
    std::error_code either_is_missing;
    if (earlier >= &part || !std::filesystem::equivalent(earlier->path, part.path, either_is_missing))
      continue;
    part.trouble = compose("{}: it is the same library as {}", part.name, earlier->name);
    part.is_repeated = true;
    part.is_idle = false;
    return;
  }
}

}  // namespace

void try_subject(Subject& subject, const RunOnce& run) {
  std::vector<std::string> troubles;
  bool can_go_on = subject.options.installed;
  for (Part& part : subject.parts) {
    if (part.role == Role::loader) {
      Case definition = short_case(Binding::opened, DriverTrait::icd1);
      if (&part == subject.second_loader()) definition.client(the_host).source = the_copy;
      definition.trace = {.kind = Kind::PlatformsGiven, .nth = 1};
      const Journal journal = run(definition, {});
      try_loader(part, journal);
      if (&part == &subject.loader()) subject.wrapped_loader = unplanned_caller_of_driver(History(journal));
      continue;
    }
    if (part.role == Role::library) continue;
    if (part.trouble.empty()) try_vendor(part, subject, run);
    note_repetition(part, subject);
    troubles.push_back(part.trouble);
    can_go_on = can_go_on || part.trouble.empty() || part.is_idle;
  }
  if (subject.library()) {
    // For a library, the machine's drivers are only the means.
    std::erase_if(subject.parts, [](const Part& part) { return part.was_found && !part.trouble.empty(); });
    for (const Part& part : subject.parts)
      if (!part.trouble.empty()) throw SubjectError(part.trouble);
    return try_library(*subject.library(), subject, run);
  }
  if (!can_go_on && !troubles.empty()) throw SubjectError(join(troubles, "\n"));
}

}  // namespace clshutdown
