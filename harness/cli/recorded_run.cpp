#include "cli/recorded_run.hpp"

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
      baseline(to_path(options.baseline)),
      engine(checked(options)),
      folder(to_path(options.out)),
      results(starting_results(options, engine.subject(), baseline, shard)),
      console(results, options.verbose) {}

int RecordedRun::carry_out(const std::function<void()>& work) {
  std::exception_ptr trouble;
  try {
    work();
  } catch (...) {
    trouble = std::current_exception();
  }
  results.complete = !trouble;
  std::erase_if(results.cases, [](const CaseResult& result) { return result.runs == 0; });
  console.close(results);
  folder.finish(results);
  if (trouble) std::rethrow_exception(trouble);
  return results.exit_status();
}

}  // namespace clshutdown
