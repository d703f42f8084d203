#include "results/results.hpp"

#include <chrono>

#include "rules/observations.hpp"
#include "text/compose.hpp"

namespace clshutdown {

void CaseResult::add(Judgement run) {
  const std::size_t earlier = findings.size();
  for (Finding& finding : run.findings) {
    finding.run = runs;
    if (std::none_of(findings.data(), findings.data() + earlier, [&](const Finding& one) {
          return one.rule == finding.rule && one.declared == finding.declared && one.explains(finding);
        }))
      findings.push_back(std::move(finding));
  }
  for (std::string& rule : run.checked)
    if (!contains(checked, rule)) checked.push_back(std::move(rule));
  size = std::max(size, run.size);
  by_chance = by_chance || run.by_chance;
  if (runs == 0 || run.verdict > verdict) {
    verdict = run.verdict;
    reason = std::move(run.reason);
    observations = std::move(run.observations);
    worst_runs = 0;
    shown = runs;
  }
  worst_runs += run.verdict == verdict ? 1 : 0;
  ++runs;
}

bool CaseResult::fails_the_run(bool strict) const {
  return !gone.empty() ||
         std::ranges::any_of(findings, [&](const Finding& one) { return one.fails_the_run(strict); });
}

bool CaseResult::was_scheduled() const { return observations.contains(stopped_threads); }

CaseResult result_for(const Case& definition) {
  CaseResult result;
  result.id = definition.id;
  result.summary = definition.summary;
  result.origins = definition.origins;
  result.related = definition.related;
  return result;
}

std::string Results::command(const std::string& pattern, const std::string& more_options) const {
  // The program's command begins with its file, which the options name already.
  const std::string programs_arguments =
      program.substr(std::min(program.size(), os::shell_word(parts.back().name).size()));
  return compose("clshutdown run{}{}{}{}{}", pattern.empty() ? "" : " " + os::shell_word(pattern), arguments,
                 strict ? " --strict" : "", more_options,
                 programs_arguments.empty() ? "" : " --" + programs_arguments);
}

std::string Results::again(const CaseResult& result, const std::string& more_options) const {
  if (!program.empty() && result.is_watched())
    return compose("clshutdown watch{}{} -- {}", arguments, strict ? " --strict" : "", program);
  // What one run in N has shown is then seen with a chance of 95%.
  constexpr std::size_t runs_for_each_sighting = 3;
  constexpr std::size_t least_repeats = 10;
  const std::size_t repeats = std::clamp<std::size_t>(
      runs_for_each_sighting * result.runs / std::max<std::size_t>(result.worst_runs, 1), least_repeats,
      100000);
  const bool takes_luck = result.is_intermittent() && !result.findings.empty();
  return command(result.id, (takes_luck ? compose(" --repeat {}", repeats) : "") + more_options);
}

std::string Results::again_from(const Path& folder, const CaseResult& result,
                                const std::string& more_options) const {
  if (result.scenario_file.empty()) return again(result, more_options);
  return again(result,
               " --scenario " + os::shell_word(utf8(folder / to_path(result.scenario_file))) + more_options);
}

const Part& Results::judged() const {
  if (is_of_a_client()) return parts.back();
  for (const Part& part : parts)
    if (is_driver_or_layer(part.role)) return part;
  return parts.front();
}

void Results::demand(const std::vector<std::string>& names, const std::string& demand) {
  for (const std::string& name : names) {
    const auto found = features.known.find(name);
    if (found == features.known.end() || !found->second) missing_features.emplace(name, demand);
  }
}

bool Results::has_judged_something() const {
  const auto counts = [](const CaseResult& result) {
    return is_judged(result.verdict) || !result.accepted.empty();
  };
  return (exploration && exploration->judged != 0) || std::ranges::any_of(cases, counts);
}

ExitStatus Results::exit_status() const {
  if (!missing_features.empty() || !unearned_claims.empty() || !changed_answers.empty())
    return something_failed;
  bool untested = !unjudged.empty();
  for (const CaseResult& result : cases) {
    if (result.fails_the_run(strict)) return something_failed;
    untested = untested || result.is_untested();
  }
  return has_judged_something() && !untested && complete ? nothing_failed : not_tested;
}

static std::string today() {
  const std::chrono::year_month_day date(
      std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now()));
  return compose("{}-{:02}-{:02}", static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
                 static_cast<unsigned>(date.day()));
}

Results results_for(const Subject& subject) {
  Results results{.version = CLSHUTDOWN_VERSION,
                  .parts = subject.parts,
                  .system = os::system,
                  .wine = os::wine_version(),
                  .machine = os::describe_machine(),
                  .date = today(),
                  .arguments = subject.options.as_arguments()};
  results.features = subject.features;
  results.program = os::command_line(subject.options.program);
  for (const Part& part : subject.parts)
    if (part.is_unjudged()) results.unjudged.push_back(part.trouble);
  for (const Rule& rule : all_rules())
    results.rules.push_back({rule.id, rule.level, rule.holds, rule.basis_on(os::system)});
  return results;
}

}  // namespace clshutdown
