// Chooses cases by what they show.
#include "cli/commands.hpp"
#include "engine/installation.hpp"
#include "results/causes.hpp"
#include "results/experiments.hpp"
#include "storage/stored_runs.hpp"

namespace clshutdown {

bool needs_results(const std::string& pattern) { return is_cause_id(pattern) || find_rule(pattern); }

Results survey(const Options& options, const std::vector<Case>& cases) {
  os::catch_interruptions();
  os::make_room_for_children(options.jobs);
  Engine engine(options.subject);
  Results results;
  for (const Case& one : cases) results.cases.push_back(result_for(one));
  in_parallel(cases.size(), options.jobs,
              [&](std::size_t index) { results.cases[index].add(judge(engine.run(cases[index]))); });
  if (options.subject.program.empty()) find_needs(results, cases, engine, options.jobs);
  find_causes(results);
  return results;
}

std::set<std::string> cases_with(const std::string& pattern, const Results& results, bool only_broken) {
  std::set<std::string> ids;
  for (const CaseResult& result : results.cases) {
    if (!only_broken && contains(result.checked, pattern)) ids.insert(result.id);
    for (const Finding& finding : result.findings)
      if (finding.rule == pattern || matches(pattern, finding.cause)) ids.insert(result.id);
  }
  if (!ids.empty()) return ids;
  if (!is_cause_id(pattern))
    throw InputError(
        compose("no case {} the rule {} with this subject", only_broken ? "broke" : "checks", pattern));
  std::vector<std::string> causes;
  causes.reserve(results.causes.size());
  for (const Cause& cause : results.causes) causes.push_back(cause.id);
  throw InputError(
      compose("no case shows the cause \"{}\" with this subject{}", pattern,
              causes.empty() ? "" : compose("; the nearest is \"{}\"", nearest(pattern, causes))));
}

Results earlier_run(const Options& options) {
  Results results = load_runs({options.failed_in});
  const SubjectOptions& subject = options.subject;
  const bool names_a_subject = !subject.loader.empty() || !subject.drivers.empty() ||
                               !subject.layers.empty() || subject.installed || subject.names_client();
  if (!names_a_subject && (results.parts.size() > 1 || results.parts.front().name != default_loader()))
    throw InputError(
        compose("name the subject too; the run in {} had{}", options.failed_in, results.arguments));
  return results;
}

bool has_failed(const CaseResult& result, bool strict) {
  return result.verdict == Verdict::fail || result.fails_the_run(strict) || result.is_untested();
}

}  // namespace clshutdown
