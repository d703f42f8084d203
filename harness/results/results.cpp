#include "results/results.hpp"

namespace clshutdown {

void Row::add(Judgement run) {
  const std::size_t earlier = findings.size();
  for (Finding& finding : run.findings) {
    finding.run = runs;
    if (std::none_of(findings.data(), findings.data() + earlier, [&](const Finding& one) {
          return one.rule == finding.rule && one.level <= finding.level && one.declared == finding.declared;
        }))
      findings.push_back(std::move(finding));
  }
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

bool Row::fails_the_run(bool strict) const {
  return !gone.empty() || std::any_of(findings.begin(), findings.end(), [&](const Finding& one) {
    return one.fails(strict) && one.known.empty();
  });
}

Row row_for(const Case& definition) {
  Row row;
  row.id = definition.id;
  row.summary = definition.summary;
  row.origins = definition.origins;
  return row;
}

std::string Results::again(const Row& row, const Path& folder) const {
  const std::string file = row.scenario_file.empty()
                               ? ""
                               : " --scenario " + os::shell_word(utf8(folder / to_path(row.scenario_file)));
  return compose("clshutdown run {}{}{}{}", os::shell_word(row.id), arguments, file,
                 strict ? " --strict" : "");
}

ExitStatus Results::exit_status() const {
  bool judged = exploration && exploration->judged != 0;
  bool erred = false;
  for (const Row& row : rows) {
    if (row.fails_the_run(strict)) return something_failed;
    judged = judged || row.verdict == Verdict::pass || row.verdict == Verdict::warn ||
             row.verdict == Verdict::fail;
    erred = erred || row.verdict == Verdict::error;
  }
  return judged && !erred && complete ? nothing_failed : not_tested;
}

Results results_for(const Subject& subject) {
  return {.loader = subject.loader,
          .driver = subject.driver,
          .layer = subject.layer,
          .system = os::system,
          .wine = os::wine_version(),
          .arguments = subject.options.as_arguments()};
}

}  // namespace clshutdown
