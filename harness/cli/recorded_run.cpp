#include "cli/recorded_run.hpp"

namespace clshutdown {

RecordedRun::RecordedRun(const Options& options)
    : shard(parse_shard(options.shard)),
      baseline(to_path(options.baseline)),
      engine(options.subject),
      folder(to_path(options.out)),
      results(results_for(engine.subject())),
      console(results, options.verbose) {
  results.strict = options.strict;
  results.shard = shard.text();
}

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
