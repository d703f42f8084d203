#include "cli/recorded_run.hpp"

#include "results/causes.hpp"
#include "results/claims.hpp"
#include "results/client_answers.hpp"
#include "results/experiments.hpp"

namespace clshutdown {

namespace {

std::vector<std::string> requirable_names() {
  std::vector<std::string> names = names_of<Feature>();
  for (const Claim& claim : all_claims()) names.emplace_back(claim.id);
  return names;
}

const SubjectOptions& checked(const Options& options) {
  for (const std::string& name : options.required) {
    if (find_claim(name)) continue;
    if (!find_named<Feature>(name)) throw unknown("feature or claim", name, requirable_names());
    if (is_clients_feature(name) != options.subject.names_client())
      throw InputError(compose("--require {} is {} a --library or --program", name,
                               is_clients_feature(name) ? "only for" : "not for"));
  }
  os::make_room_for_children(options.jobs);
  for (const auto& [name, value] : options.subject.variables)
    if (announces_mocks(name) && options.subject.program.empty())
      remark(
          compose("--env {} has no effect, since each case sets it to announce its own drivers and layers. "
                  "Use --driver or --layer",
                  name));
  return options.subject;
}

void demand_features(Results& results, const Options& options, const Baseline& baseline) {
  for (const std::string& name : options.required)
    if (!find_claim(name)) results.demand({name}, "--require demands it");
  baseline.apply(results);
}

Results starting_results(const Options& options, const Subject& subject, const Baseline& baseline,
                         const Shard& shard) {
  Results results = results_for(subject);
  results.strict = options.strict;
  results.shard = shard.text();
  if (!results.is_of_a_client()) demand_features(results, options, baseline);
  return results;
}

}  // namespace

RecordedRun::RecordedRun(const Options& given)
    : shard(parse_shard(given.shard)),
      baseline(given.baselines),
      engine(checked(given)),
      folder(to_path(given.out)),
      results(starting_results(given, engine.subject(), baseline, shard)),
      console(results, given.verbose),
      options(given),
      shows_known_causes(given.verbose || !given.out.empty()) {}

void RecordedRun::trace_causes(const std::vector<Case>& cases) {
  console.show_progress("taking the stacks of " + counted(results.causes.size(), "cause"));
  in_parallel(results.causes.size(), options.jobs, [&](std::size_t index) {
    Cause& cause = results.causes[index];
    const Case* smallest = find_by(cases, &Case::id, cause.cases[0]);
    if (smallest && (shows_known_causes || cause.finding.known.empty()))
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
  // A program is not run more often than its cases need.
  const bool may_run_again = results.program.empty();
  if (may_run_again) attempt([&] { find_needs(results, cases, engine, options.jobs); });
  find_causes(results);
  if (may_run_again) attempt([&] { trace_causes(cases); });
  if (results.is_of_a_client()) {
    add_client_answers(results, whole_run(options));
    demand_features(results, options, baseline);
  }
  if (results.is_whole())
    for (Answer& claim : claims_of(results)) results.answers.push_back(std::move(claim));
  for (const std::string& name : options.required)
    if (find_claim(name) && !earns(results, name)) results.unearned_claims.insert(name);
  results.changed_answers = baseline.changed_answers(results);
  console.close(results, folder.path);
  folder.finish(results);
  if (trouble) std::rethrow_exception(trouble);
  return results.exit_status();
}

}  // namespace clshutdown
