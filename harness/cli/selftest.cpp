// Tries the suite on this machine: sound mocks must pass, and each seeded fault must be caught by its rule.
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/seeded_faults.hpp"
#include "engine/engine.hpp"
#include "results/explanation.hpp"

namespace clshutdown {
namespace {

// A fault that rests on a race may get through some runs.
constexpr int runs_of_a_race = 5;

struct FaultTrial {
  std::string option;
  std::string name;
  std::string rule;
  std::string case_id;
  std::string outcome;    // empty once it has been caught
  bool is_wrong = false;  // the case was judged, and the rule held
};

void try_fault(FaultTrial& trial, const std::vector<Case>& cases) {
  SubjectOptions subject{.loader = trial.option == "--loader" ? trial.name : "model"};
  if (trial.option == "--driver") subject.drivers = {trial.name};
  if (trial.option == "--layer") subject.layers = {trial.name};
  const auto definition =
      std::find_if(cases.begin(), cases.end(), [&](const Case& one) { return one.id == trial.case_id; });
  if (definition == cases.end())
    throw SubjectError(compose("the installation lacks the case {}", trial.case_id));
  Engine engine(subject);
  for (int run = 0; run < runs_of_a_race; ++run) {
    const Judgement judgement = judge(engine.run(*definition));
    const auto is_its_rule = [&](const Finding& finding) { return finding.rule == trial.rule; };
    if (std::any_of(judgement.findings.begin(), judgement.findings.end(), is_its_rule)) {
      trial.outcome.clear();
      return;
    }
    trial.is_wrong = is_judged(judgement.verdict);
    trial.outcome = trial.is_wrong ? "the verdict is " + name_of(judgement.verdict) : judgement.reason;
    if (!judgement.by_chance) return;
  }
}

std::vector<FaultTrial> try_faults(const std::vector<Case>& cases, unsigned jobs) {
  std::vector<FaultTrial> trials;
  for_each_fault([&](const char* option, const char* kind, const auto& fault) {
    if (includes(fault.systems, os::system))
      trials.push_back({option, compose("{}:{}", kind, fault.name), fault.caught_by, fault.shown_by});
  });
  in_parallel(trials.size(), jobs, [&](std::size_t index) { try_fault(trials[index], cases); });
  return trials;
}

}  // namespace

int selftest_command(const Options& given) {
  os::catch_interruptions();
  const Options options{.subject = {.loader = "model"}, .patterns = {"*"}, .jobs = given.jobs};
  const Results sound = survey(options, selected_cases(options));
  const std::string wine = os::wine_version();
  print(compose("clshutdown {} on {}-bit {}{}\nSound mocks: {}\n", sound.version, sound.bits,
                os::system == System::on_linux ? "Linux" : "Windows",
                wine.empty() ? "" : " under Wine " + wine, summarise(sound)));
  bool is_wrong = false;
  bool is_blind = false;
  for (const CaseResult& result : sound.cases) {
    if (result.verdict == Verdict::pass || result.verdict == Verdict::skip) continue;
    (is_judged(result.verdict) ? is_wrong : is_blind) = true;
    const std::string& why = is_judged(result.verdict) ? result.findings.at(0).message : result.reason;
    print(compose("{} {}: {}\n", is_judged(result.verdict) ? "FALSE ALARM" : "BLIND", result.id,
                  one_line(why)));
  }

  const std::vector<FaultTrial> trials = try_faults(known_cases(options), given.jobs);
  std::size_t caught = 0;
  for (const FaultTrial& trial : trials) {
    caught += trial.outcome.empty() ? 1 : 0;
    if (trial.outcome.empty()) continue;
    (trial.is_wrong ? is_wrong : is_blind) = true;
    print(compose("{} {} {}, which {} should catch in {}: {}\n", trial.is_wrong ? "MISSED" : "BLIND to",
                  trial.option, trial.name, trial.rule, trial.case_id, one_line(trial.outcome)));
  }
  print(compose("Seeded faults: {} of {} are caught by their rules\n", caught, trials.size()));
  print(is_wrong ? "The suite gives wrong verdicts on this machine.\n"
        : is_blind
            ? "The suite gave no wrong verdict, and cannot judge what is marked BLIND on this machine.\n"
            : "The suite works on this machine.\n");
  return is_wrong ? something_failed : is_blind ? not_tested : nothing_failed;
}

}  // namespace clshutdown
