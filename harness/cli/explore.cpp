#include "cli/recorded_run.hpp"
#include "explorer/explorer.hpp"
#include "scenario/scenario_file.hpp"

namespace clshutdown {
namespace {

constexpr std::size_t default_cases = 5000;
constexpr std::size_t default_cases_for_vendors = 500;

explorer::Settings settings_from(const Options& options, const Shard& shard, const Subject& subject) {
  const bool for_vendors = subject.parts.size() > 1;
  const std::size_t all = options.cases != 0 ? options.cases
                          : for_vendors      ? default_cases_for_vendors
                                             : default_cases;
  const std::size_t share = all / shard.count + (shard.index <= all % shard.count ? 1 : 0);
  // No seed goes into an exhaustive run, and its 0 keeps it apart from the searches in a report.
  return {options.exhaustive ? 0 : options.seed,
          options.exhaustive && options.cases == 0 ? SIZE_MAX : share,
          shard,
          options.jobs,
          options.exhaustive,
          for_vendors ? explorer::Target::vendors : explorer::Target::loader};
}

}  // namespace

int explore_command(const Options& options) {
  os::catch_interruptions();
  RecordedRun run(options);
  std::vector<CaseResult>& found_cases = run.results.cases;
  std::vector<Case> smallest;
  const auto found = [&](const Evidence& evidence) {
    CaseResult result = result_for(evidence.scenario.value());
    result.add(judge(evidence, options.strict));
    run.folder.keep_journal(evidence, result);
    run.folder.keep_scenario(write_scenario(evidence.scenario.value()), result);
    run.baseline.apply(result);
    run.console.show(result, {evidence.journal}, run.results.again_from(run.folder.path, result));
    smallest.push_back(evidence.scenario.value());
    found_cases.push_back(std::move(result));
  };
  const auto advanced = [&](const Exploration& totals, const std::vector<explorer::Group>& groups) {
    run.results.exploration = totals;
    for (std::size_t index = 0; index < found_cases.size(); ++index)
      found_cases[index].occurrences = groups[index].occurrences;
    run.console.show_progress(compose("{}, {}, {}", counted(totals.cases, "case"),
                                      counted(totals.orders, "order"), counted(found_cases.size(), "group")));
  };
  explorer::Explorer search(run.engine, settings_from(options, run.shard, run.engine.subject()),
                            {found, advanced});
  run.results.exploration = search.totals;
  return run.carry_out([&] { search.explore(); }, smallest);
}

}  // namespace clshutdown
