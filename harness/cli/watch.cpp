// Watches a program end. Each of its processes that calls OpenCL is one run of a single case.
#include "cli/recorded_run.hpp"
#include "engine/watcher.hpp"
#include "results/causes.hpp"
#include "scenario/from_program.hpp"
#include "scenario/scenario_file.hpp"
#include "system/watching.hpp"

namespace clshutdown {
namespace {

constexpr double seconds_if_deadlocks_are_hidden = 30;

std::string id_for_program(const Options& options) {
  std::string name = options.name.empty() ? last_part_of(options.program[0]) : options.name;
  if (options.name.empty() && lower_case(name).ends_with(".exe")) name = utf8(to_path(name).stem());
  return "watch." + plain_name(name.substr(0, 80), "._-+", "_");
}

Variables late_answers_in(Variables observations) {
  std::erase_if(observations, [](const auto& one) { return !one.first.starts_with("late cl"); });
  return observations;
}

// A crash in a driver takes that driver. Any other ending is shown on a mock.
SubjectOptions subject_for_scenario(const Results& results, const Journal& journal) {
  SubjectOptions subject{.loader = results.parts.front().name};
  for (const Finding& finding : results.cases[0].findings)
    if (const ModuleInfo& blamed = journal.header.modules[journal.header.modules.with_key(finding.module)];
        finding.run == results.cases[0].shown && blamed.role == Role::driver)
      subject.drivers = {blamed.path};
  return subject;
}

// Runs the scenario once, so that nobody is told that it shows what it does not.
std::string keep_and_try_scenario(Results& results, const Journal& journal, const RunFolder& folder) {
  CaseResult& result = results.cases[0];
  const SubjectOptions subject = subject_for_scenario(results, journal);
  const std::string text = scenario_from_program(History(journal), result.id, !subject.drivers.empty());
  folder.keep_scenario(text, result);
  std::string outcome;
  try {
    Engine engine(subject);
    results.parts.front() = engine.subject().loader();
    const Judgement again = judge(engine.run(read_scenario(text, result.scenario_file, os::system).front()));
    const bool is_same =
        is_judged(again.verdict) &&
        (subject.drivers.empty() ? late_answers_in(again.observations) == late_answers_in(result.observations)
                                 : again.observations.at("ending") == result.observations.at("ending"));
    outcome = is_same ? "which gives the same answers without the program"
                      : "whose answers differ from the program's, so it lacks something that matters";
  } catch (const SubjectError& error) {
    outcome = compose("which could not be tried ({})", one_line(error.what()));
  }
  return compose("The ending is written down as a scenario, {}:\n  clshutdown run --scenario {}{} -v\n",
                 outcome, os::shell_word(utf8(folder.path / to_path(result.scenario_file))),
                 subject.as_arguments());
}

}  // namespace

int watch_command(const Options& options) {
  if (options.program.empty())
    throw InputError("watch needs a program, as in: clshutdown watch -- ./my-program");
  const Baseline baseline(options.baselines);
  RunFolder folder(to_path(options.out));
  const Stopwatch stopwatch;
  CaseResult result;
  result.id = id_for_program(options);
  result.summary = compose("{} is watched as it ends.", last_part_of(options.program[0]));
  Watch watch{options.subject, options.program, options.poison ? Provocation::poison : Provocation::none};
  if (os::system == System::on_linux && watch.subject.timeout == 0 && !os::shows_deadlocks()) {
    watch.subject.timeout = seconds_if_deadlocks_are_hidden;
    remark(
        compose("this system does not show what a thread waits for, so an ending counts as hung after {} "
                "seconds. --timeout sets another limit",
                watch.subject.timeout));
  }
  std::vector<Journal> journals;
  const Watched watched = watch_program(watch, journals);
  os::send_output_to_errors();
  const Subject subject{options.subject, watched.parts};
  SoundLibrary sound_library(subject);
  for (Journal& journal : journals) {
    sound_library.try_in_place_of_client(journal, case_of_a_program(watch.provocation));
    result.add(judge(journal, nullptr, options.strict));
  }

  Results results = results_for(subject);
  results.strict = options.strict;
  results.program = os::command_line(options.program);
  if (options.poison) results.arguments += " --poison";
  if (!options.name.empty()) results.arguments += " --name " + os::shell_word(options.name);
  for (const Journal& journal : journals) folder.keep_journal({journal}, result);
  baseline.apply(result);
  results.cases = {result};
  find_causes(results);
  const Journal& shown = journals.at(result.shown);
  std::string scenario =
      result.findings.empty() ? "" : "With --out DIR, the ending is also kept as a scenario.\n";
  if (!folder.path.empty())
    scenario = is_judged(result.verdict) ? keep_and_try_scenario(results, shown, folder) : "";
  folder.finish(results);

  Console console(results, options.verbose, stopwatch);
  console.show(result, journals, results.again(result));
  if (watched.processes != 1 || watched.ending != shown.ending)
    print(compose("The program {}, and {} of its processes called OpenCL.\n",
                  how_it_ended(watched.ending, os::system), watched.processes));
  print(printable(scenario));
  console.close(results, folder.path);
  return results.exit_status();
}

}  // namespace clshutdown
