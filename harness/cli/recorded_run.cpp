#include "cli/recorded_run.hpp"

#include "results/causes.hpp"
#include "results/experiments.hpp"

namespace clshutdown {

namespace {

const SubjectOptions& checked(const Options& options) {
  for (const std::string& name : options.required) parse_named<Feature>("feature", name);
  os::make_room_for_children(options.jobs);
  for (const std::string& setting : options.subject.variables)
    if (const std::string name = setting.substr(0, setting.find('=')); announces_mocks(name))
      remark(
          compose("--env {} has no effect, since each case sets it to announce its own drivers and layers. "
                  "Use --driver or --layer",
                  name));
  return options.subject;
}

Results starting_results(const Options& options, const Subject& subject, const Baseline& baseline,
                         const Shard& shard) {
  Results results = results_for(subject);
  results.strict = options.strict;
  results.shard = shard.text();
  results.demand(options.required, "--require demands it");
  baseline.apply(results);
  return results;
}

}  // namespace

RecordedRun::RecordedRun(const Options& options)
    : shard(parse_shard(options.shard)),
      baseline(options.baselines),
      engine(checked(options)),
      folder(to_path(options.out)),
      results(starting_results(options, engine.subject(), baseline, shard)),
      console(results, options.verbose),
      jobs(options.jobs),
      shows_known_causes(options.verbose || !options.out.empty()) {}

void RecordedRun::trace_causes(const std::vector<Case>& cases) {
  console.show_progress("taking the stacks of " + counted(results.causes.size(), "cause"));
  in_parallel(results.causes.size(), jobs, [&](std::size_t index) {
    Cause& cause = results.causes[index];
    const auto smallest =
        std::find_if(cases.begin(), cases.end(), [&](const Case& one) { return one.id == cause.cases[0]; });
    if (smallest != cases.end() && (shows_known_causes || cause.finding.known.empty()))
      trace_cause(cause, results.cases[cause.row], *smallest, engine);
  });
}

int RecordedRun::carry_out(const std::function<void()>& work, const std::vector<Case>& cases) {
  std::exception_ptr trouble;
  const auto attempt = [&](const std::function<void()>& part) {
    try {
      if (!trouble) part();
    } catch (...) {
      trouble = std::current_exception();
    }
  };
  attempt(work);
  results.complete = !trouble;
  std::erase_if(results.cases, [](const CaseResult& result) { return result.runs == 0; });
  attempt([&] { find_needs(results, cases, engine, jobs); });
  find_causes(results);
  attempt([&] { trace_causes(cases); });
  console.close(results, folder.path);
  folder.finish(results);
  if (trouble) std::rethrow_exception(trouble);
  return results.exit_status();
}

}  // namespace clshutdown
