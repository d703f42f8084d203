#include "cli/case_runner.hpp"

#include <utility>

namespace clshutdown {
namespace {

// Runs every case, and then goes on with those whose result is a matter of chance.
class CaseRunner {
 public:
  CaseRunner(RecordedRun& recorded, const Options& chosen, const std::vector<Case>& to_run)
      : run(recorded), options(chosen), cases(to_run), journals(cases.size()), lengths(cases.size()) {
    for (const Case& one : cases) run.results.cases.push_back(result_for(one));
  }

  void run_all() {
    std::exception_ptr trouble;
    try {
      const Clock::time_point began = Clock::now();
      in_parallel(cases.size(), options.jobs, [&](std::size_t index) { run_first(index); });
      repeat_until(Clock::now() +
                   std::max<Clock::duration>((Clock::now() - began) / 5, least_time_for_repeats));
    } catch (...) {
      trouble = std::current_exception();
    }
    for (const std::size_t index : left_to_chance()) finish(index);
    if (trouble) std::rethrow_exception(trouble);
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::size_t most_runs = 10;
  static constexpr std::chrono::seconds least_time_for_repeats{1};

  bool is_left_to_chance(std::size_t index) const {
    return options.repeat == 0 && run.results.cases[index].by_chance;
  }

  // Those that have shown a finding come first, since their rate is what the user reads.
  std::vector<std::size_t> left_to_chance() const {
    std::vector<std::size_t> indexes;
    for (std::size_t index = 0; index < cases.size(); ++index)
      if (is_left_to_chance(index)) indexes.push_back(index);
    std::stable_partition(indexes.begin(), indexes.end(),
                          [&](std::size_t index) { return !run.results.cases[index].findings.empty(); });
    return indexes;
  }

  void run_once(std::size_t index) {
    const Clock::time_point began = Clock::now();
    Evidence evidence = run.engine.run(cases[index]);
    lengths[index] = Clock::now() - began;
    run.folder.keep_journal(evidence, run.results.cases[index]);
    const std::vector<Journal> others = std::exchange(evidence.others, {});
    const std::optional<Case> scenario = others.empty() ? std::nullopt : evidence.scenario;
    add_run(run.results.cases[index], journals[index], std::move(evidence), options.strict);
    for (const Journal& other : others) {
      run.folder.keep_journal({other, scenario}, run.results.cases[index]);
      add_run(run.results.cases[index], journals[index], {other, scenario}, options.strict);
    }
  }

  void run_first(std::size_t index) {
    while (run.results.cases[index].runs < std::max(options.repeat, 1U)) run_once(index);
    if (!is_left_to_chance(index)) finish(index);
    run.console.show_progress(compose("[{}/{}] {}", ++done, cases.size(), cases[index].id));
  }

  void repeat_until(Clock::time_point deadline) {
    const std::vector<std::size_t> indexes = left_to_chance();
    for (std::size_t runs = 1; runs < most_runs; ++runs)
      in_parallel(indexes.size(), options.jobs, [&](std::size_t place) {
        if (Clock::now() + lengths[indexes[place]] < deadline) run_once(indexes[place]);
      });
  }

  void finish(std::size_t index) {
    CaseResult& result = run.results.cases[index];
    run.baseline.apply(result);
    run.console.show(result, std::exchange(journals[index], {}),
                     run.results.again_from(run.folder.path, result));
  }

  RecordedRun& run;
  const Options& options;
  const std::vector<Case>& cases;
  std::vector<std::vector<Journal>> journals;
  std::vector<Clock::duration> lengths;  // of each case's latest run
  std::atomic<std::size_t> done{0};
};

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
    return std::any_of(run.results.cases.begin(), run.results.cases.end(), [&](const CaseResult& result) {
      return std::any_of(result.findings.begin(), result.findings.end(), [&](const Finding& one) {
        return one.diagnosis.signature.is_same_check(finding.diagnosis.signature);
      });
    });
  };
  for (const Evidence& test : run.engine.feature_tests()) {
    if (!has_all_cases && History(test.journal).ended_as_planned()) continue;
    CaseResult result = result_for(test.scenario.value());
    std::vector<Journal> journals;
    add_run(result, journals, test, strict);
    if (std::all_of(result.findings.begin(), result.findings.end(), is_told)) continue;
    run.folder.keep_journal(test, result);
    run.baseline.apply(result);
    run.console.show(result, journals, run.results.again(result));
    cases.push_back(test.scenario.value());
    run.results.cases.push_back(std::move(result));
  }
}

void run_cases(RecordedRun& run, const Options& options, const std::vector<Case>& cases) {
  CaseRunner(run, options, cases).run_all();
}

}  // namespace clshutdown
