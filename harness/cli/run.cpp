// The commands that give verdicts on scenarios: run and judge.
#include "cli/case_runner.hpp"
#include "results/answers.hpp"
#include "results/causes.hpp"
#include "results/loader_answers.hpp"
#include "storage/stored_runs.hpp"

namespace clshutdown {
namespace {

void remark_on_unmatched(const Baseline& baseline, const Options& options) {
  if (options.baselines.empty()) return;
  std::vector<Case> cases = known_cases(options);
  if (!options.scenarios.empty() && !options.with_suite)
    for (Case& one : known_cases({})) cases.push_back(std::move(one));
  for (const std::string& line : baseline.unmatched(cases)) remark(line);
}

// The cases that are only about parts which cannot be judged say nothing. The run names those parts instead.
void drop_cases_without_parts(std::vector<Case>& cases, const Subject& subject) {
  std::string trouble;
  std::erase_if(cases, [&](const Case& one) {
    const std::vector<const Part*> absent = absent_parts(one, subject);
    if (absent.empty() || !absent.front()->is_unjudged()) return false;
    trouble = absent.front()->trouble;
    return true;
  });
  if (cases.empty() && !trouble.empty()) throw SubjectError(trouble);
}

// The stacks and the needs came from other runs, whose journals are not kept.
void keep_what_other_runs_showed(const CaseResult& stored, CaseResult& judged) {
  for (Finding& finding : judged.findings)
    for (const Finding& old : stored.findings) {
      Signature& signature = finding.diagnosis.signature;
      const Signature& before = old.diagnosis.signature;
      if (old.rule != finding.rule || old.event != finding.event || !before.is_same_check(signature) ||
          before.present != signature.present)
        continue;
      signature = before;
      if (!old.diagnosis.stacks.empty()) finding.diagnosis.stacks = old.diagnosis.stacks;
    }
}

}  // namespace

int run_command(const Options& given) {
  std::vector<Case> cases = selected_cases(given);
  const Options options = without_unused_parts(given, cases);
  cases = share_of(std::move(cases), parse_shard(options.shard));
  os::catch_interruptions();
  RecordedRun run(options);
  if (!run.results.is_of_a_client()) drop_cases_without_parts(cases, run.engine.subject());
  // This reads every scenario, which a test of one case can afford only once it has failed.
  const bool is_one_of_many = !options.subject.cache.empty();
  if (!is_one_of_many) remark_on_unmatched(run.baseline, options);
  for (const std::string& file : options.scenarios)
    run.results.arguments += " --scenario " + os::shell_word(file);

  if (options.with_suite) run.results.arguments += " --with-suite";
  run.results.whole_suite = options.takes_whole_suite();
  const auto work = [&] {
    const bool is_whole = run.results.is_whole();
    run_cases(run, options, cases);
    add_feature_tests(run, cases, is_whole && !std::ranges::all_of(cases, &Case::has_real_vendor),
                      options.strict);
    // A part of the cases could not earn a yes.
    if (!is_whole || run.results.is_of_a_client()) return;
    run.results.answers = vendor_answers(cases, run.results.cases, run.engine, options.jobs);
    for (Answer& answer : loader_answers(run.results)) run.results.answers.push_back(std::move(answer));
  };
  const int status = run.carry_out(work, cases);
  const auto is_skipped = [](const CaseResult& result) { return result.verdict == Verdict::skip; };
  if (is_one_of_many && status != nothing_failed && !std::ranges::all_of(run.results.cases, is_skipped))
    remark_on_unmatched(run.baseline, options);
  return status;
}

int judge_command(const Options& options) {
  const Path folder = to_path(options.folders.at(0));
  const Baseline baseline(options.baselines);
  Results results = read_results(folder);
  results.strict = options.strict;
  results.missing_features.clear();
  results.unearned_claims.clear();
  // They rest on the verdicts that were stored.
  std::erase_if(results.answers, [](const Answer& one) { return one.kind == Answer::Kind::claim; });
  baseline.apply(results);
  Console console(results, options.verbose);
  for (CaseResult& stored : results.cases) {
    if (stored.journals.empty())
      throw InputError(compose("{}: \"{}\" has no journal", utf8(folder), stored.id));
    CaseResult result;
    std::tie(result.id, result.scenario_file, result.occurrences) =
        std::tie(stored.id, stored.scenario_file, stored.occurrences);
    std::vector<Journal> journals;
    for (const std::string& name : stored.journals)
      add_run(result, journals, load_journal(folder, name), options.strict);
    keep_what_other_runs_showed(stored, result);
    baseline.apply(result);
    console.show(result, journals, results.again_from(folder, stored));
    if (result.verdict != stored.verdict)
      print(printable(compose("CHANGED {}: it was stored as {}\n", result.id, name_of(stored.verdict))));
    stored = std::move(result);
  }
  find_causes(results);
  results.changed_answers = baseline.changed_answers(results);
  console.close(results, folder);
  return results.exit_status();
}

}  // namespace clshutdown
