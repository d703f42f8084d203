#include "cli/case_runner.hpp"

#include <atomic>
#include <utility>

namespace clshutdown {
namespace {

void run_once(RecordedRun& run, const Case& definition, bool strict, CaseResult& result,
              std::vector<Journal>& journals) {
  Evidence evidence = run.engine.run(definition);
  run.folder.keep_journal(evidence, result);
  const std::vector<Journal> others = std::exchange(evidence.others, {});
  const std::optional<Case> scenario = others.empty() ? std::nullopt : evidence.scenario;
  add_run(result, journals, std::move(evidence), strict);
  for (const Journal& other : others) {
    run.folder.keep_journal({other, scenario}, result);
    add_run(result, journals, {other, scenario}, strict);
  }
}

}  // namespace

void add_run(CaseResult& result, std::vector<Journal>& journals, Evidence evidence, bool strict) {
  const std::size_t earlier = result.findings.size();
  result.add(judge(evidence, strict));
  journals.push_back(result.findings.size() > earlier || evidence.journal.header.watched
                         ? std::move(evidence.journal)
                         : Journal{.ending = std::move(evidence.journal.ending)});
}

void add_feature_tests(RecordedRun& run, std::vector<Case>& cases, bool has_all_cases, bool strict) {
  const auto is_told = [&](const Finding& finding) {
    return std::ranges::any_of(run.results.cases, [&](const CaseResult& result) {
      return std::ranges::any_of(result.findings, [&](const Finding& one) {
        return one.diagnosis.signature.is_same_check(finding.diagnosis.signature);
      });
    });
  };
  for (const Evidence& test : run.engine.feature_tests()) {
    if (!has_all_cases && History(test.journal).ended_as_planned()) continue;
    CaseResult result = result_for(test.scenario.value());
    std::vector<Journal> journals;
    add_run(result, journals, test, strict);
    if (std::ranges::all_of(result.findings, is_told)) continue;
    run.folder.keep_journal(test, result);
    run.baseline.apply(result);
    run.console.show(result, journals, run.results.again(result));
    cases.push_back(test.scenario.value());
    run.results.cases.push_back(std::move(result));
  }
}

void run_cases(RecordedRun& run, const Options& options, const std::vector<Case>& cases) {
  for (const Case& one : cases) run.results.cases.push_back(result_for(one));
  std::atomic<std::size_t> done{0};
  in_parallel(cases.size(), options.jobs, [&](std::size_t index) {
    CaseResult& result = run.results.cases[index];
    std::vector<Journal> journals;
    while (result.runs < std::max(options.repeat, 1U)) {
      run_once(run, cases[index], options.strict, result, journals);
    }
    run.baseline.apply(result);
    run.console.show(result, journals, run.results.again_from(run.folder.path, result));
    run.console.show_progress(compose("[{}/{}] {}", ++done, cases.size(), cases[index].id));
  });
}

}  // namespace clshutdown
