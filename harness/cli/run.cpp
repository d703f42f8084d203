// The commands that give verdicts on scenarios: run and judge.
#include "cli/recorded_run.hpp"
#include "engine/installation.hpp"

namespace clshutdown {
namespace {

// Only the journals that hold a finding are needed to explain a result.
void add_run(CaseResult& result, std::vector<Journal>& journals, Evidence evidence, bool strict) {
  const std::size_t earlier = result.findings.size();
  result.add(judge(evidence, strict));
  journals.push_back(result.findings.size() > earlier ? std::move(evidence.journal) : Journal{});
}

std::vector<Case> selected_cases(const Options& options) {
  std::vector<Case> cases =
      select_cases(known_cases(options),
                   options.patterns.empty() ? std::vector<std::string>{"*"} : options.patterns, os::system);
  if (options.patterns.empty() && options.scenarios.empty()) {
    const bool driver = !options.subject.driver.empty();
    const bool layer = !options.subject.layer.empty();
    std::erase_if(cases, [&](const Case& one) {
      return !(one.has_real(Role::driver) ? driver : one.has_real(Role::layer) ? layer : !driver && !layer);
    });
  }
  return cases;
}

std::vector<Case> share_of(std::vector<Case> cases, const Shard& shard) {
  std::vector<Case> share;
  for (std::size_t index = 0; index < cases.size(); ++index)
    if (shard.holds(index)) share.push_back(std::move(cases[index]));
  return share;
}

// A driver or layer that no case uses must not be reported as judged. It is left out if something else that
// was named is judged, and the run is refused otherwise.
Options without_unused_parts(Options options, const std::vector<Case>& cases) {
  SubjectOptions& subject = options.subject;
  std::vector<std::string> complaints;
  for (const auto& [role, given] :
       {std::pair{Role::driver, &subject.driver}, std::pair{Role::layer, &subject.layer}}) {
    if (given->empty() || std::any_of(cases.begin(), cases.end(),
                                      [wanted = role](const Case& one) { return one.has_real(wanted); }))
      continue;
    complaints.push_back(
        compose("none of these cases uses --{0} {1}; a scenario uses it by having {0}s = [\"subject\"]",
                name_of(role), *given));
    given->clear();
  }
  if (!complaints.empty() && subject.driver.empty() && subject.layer.empty())
    throw InputError(complaints.front());
  for (const std::string& complaint : complaints) remark(complaint);
  return options;
}

void remark_on_unmatched(const Baseline& baseline, const Options& options) {
  if (options.baseline.empty()) return;
  std::vector<Case> cases = known_cases(options);
  if (!options.scenarios.empty())
    for (Case& one : known_cases({})) cases.push_back(std::move(one));
  for (const std::string& line : baseline.unmatched(cases)) remark(line);
}

}  // namespace

std::vector<Case> known_cases(const Options& options) {
  std::vector<Path> paths(options.scenarios.size());
  std::transform(options.scenarios.begin(), options.scenarios.end(), paths.begin(), to_path);
  return load_cases(paths.empty() ? std::vector{data_folder("scenarios")} : paths, os::system);
}

std::vector<Case> chosen_cases(const Options& options) {
  return share_of(selected_cases(options), parse_shard(options.shard));
}

int run_command(const Options& given) {
  std::vector<Case> cases = selected_cases(given);
  const Options options = without_unused_parts(given, cases);
  cases = share_of(std::move(cases), parse_shard(options.shard));
  os::catch_interruptions();
  RecordedRun run(options);
  remark_on_unmatched(run.baseline, options);
  for (const std::string& file : options.scenarios)
    run.results.arguments += " --scenario " + os::shell_word(file);
  run.results.cases.resize(cases.size());
  std::atomic<std::size_t> done{0};
  const auto run_case = [&](std::size_t index) {
    CaseResult result = result_for(cases[index]);
    std::vector<Journal> journals;
    while (result.runs < options.repeat) {
      Evidence evidence = run.engine.run(cases[index]);
      run.folder.keep_journal(evidence, result);
      add_run(result, journals, std::move(evidence), options.strict);
    }
    run.baseline.apply(result);
    run.console.show(result, journals, run.results.again(result, run.folder.path));
    run.console.show_progress(compose("[{}/{}] {}", ++done, cases.size(), result.id));
    run.results.cases[index] = std::move(result);
  };
  return run.carry_out([&] { in_parallel(cases.size(), options.jobs, run_case); });
}

int judge_command(const Options& options) {
  const Path folder = to_path(options.folders.at(0));
  const Baseline baseline(to_path(options.baseline));
  Results results = read_results(folder);
  results.strict = options.strict;
  results.missing_features.clear();
  baseline.apply(results);
  Console console(results, options.verbose);
  for (CaseResult& stored : results.cases) {
    if (stored.journals.empty())
      throw InputError(compose("{}: \"{}\" has no journal", utf8(folder), stored.id));
    CaseResult result;
    result.id = stored.id;
    std::vector<Journal> journals;
    for (const std::string& name : stored.journals)
      add_run(result, journals, load_journal(folder, name), options.strict);
    baseline.apply(result);
    console.show(result, journals, results.again(stored, folder));
    if (result.verdict != stored.verdict)
      print(printable(compose("CHANGED {}: it was stored as {}\n", result.id, name_of(stored.verdict))));
    stored = std::move(result);
  }
  console.close(results);
  return results.exit_status();
}

}  // namespace clshutdown
