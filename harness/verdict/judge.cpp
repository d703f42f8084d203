#include "verdict/judge.hpp"

#include "rules/facts.hpp"
#include "rules/observations.hpp"
#include "text/compose.hpp"
#include "verdict/confirmation.hpp"
#include "verdict/trust.hpp"

namespace clshutdown {
namespace {

std::string party_of(const ModuleInfo& blamed, const ModuleTable& modules) {
  const Blame blame = blame_for(blamed.role);
  const std::string& name = blamed.label.empty() ? blamed.name : blamed.label;
  const bool is_plain =
      blamed.id == Module::none || name == name_of(blame) ||
      (blame != Blame::client && blamed.label.empty() && modules.with_role(blamed.role).size() == 1);
  return is_plain ? name_of(blame) : compose("{}: {}", name_of(blame), name);
}

CrashLevel crash_level_at(const Violation& violation, const History& history, const Allowances& allowed) {
  if (!violation.is_damage() || !allowed.saw_order) return CrashLevel::safety;
  if (allowed.crash_level != CrashLevel::safety && violation.event &&
      allowed.is_planned_point(*violation.event))
    return allowed.crash_level;
  return unloads_without_claim(history) ? CrashLevel::advisory : CrashLevel::safety;
}

// Which of the subject's parts break the rule without the others, if they were tried.
void add_parts_alone(Finding& finding, const History& history) {
  std::vector<std::string> broken;
  std::vector<std::string> unknown;
  const std::vector<Module> vendors = vendors_of(history);
  for (const Module vendor : vendors) {
    const ModuleInfo& module = history.modules[vendor];
    if (!module.broken_alone)
      unknown.push_back(module.name);
    else if (contains(*module.broken_alone, finding.rule))
      broken.push_back(module.name);
  }
  if (unknown.size() == vendors.size()) return;
  finding.details.insert({{"broken_alone", join(broken, ", ")}, {"unknown_alone", join(unknown, ", ")}});
  finding.message += describe_parts_alone(finding.details);
}

// Returns false if the scenario makes a mere observation of it.
bool add_finding(const Rule& rule, const Violation& violation, const History& history,
                 const Allowances& allowed, Judgement& result) {
  const CrashLevel crash_level = crash_level_at(violation, history, allowed);
  if (crash_level == CrashLevel::observation) return false;
  const bool is_mild =
      crash_level == CrashLevel::advisory || violation.only_advisory ||
      (rule.classes.has(RuleClass::advisory_on_linux) && history.header.system == System::on_linux);
  const Blame blame = blame_for(history.role(violation.blamed));
  result.findings.push_back({.rule = rule.id,
                             .level = is_mild ? Level::advisory : rule.level,
                             .blame = blame,
                             .module = history.modules[violation.blamed].key,
                             .kind = violation.name(),
                             .details = violation.details,
                             .message = describe(violation, history),
                             .event = violation.event ? violation.event->at : 0,
                             .declared = blame == Blame::client && allowed.declares(rule.id),
                             .party = party_of(history.modules[violation.blamed], history.modules)});
  add_parts_alone(result.findings.back(), history);
  return true;
}

void apply_rules(const History& history, const Allowances& allowed, bool saw_ending, Judgement& result) {
  std::vector<Violation> violations;
  for (const Rule& rule : all_rules()) {
    if (history.header.watched && !rule.classes.has(RuleClass::judges_programs)) continue;
    if (!saw_ending && !rule.classes.has(RuleClass::holds_for_life)) continue;
    const Outcome outcome = rule.check(history);
    const bool stands_alone = outcome.is_broken() && rule.classes.has(RuleClass::stands_alone);
    if (stands_alone) {
      result = {.observations = result.observations};
      violations.clear();
    }
    if (outcome.applies) result.checked.emplace_back(rule.id);
    for (auto& [violation, items] : distinct_among(outcome.violations, history)) {
      if (!add_finding(rule, violation, history, allowed, result)) continue;
      result.findings.back().items = std::move(items);
      violations.push_back(violation);
    }
    if (stands_alone) break;
  }
  std::vector<Diagnosis> diagnoses = diagnose(violations, history);
  for (std::size_t index = 0; index < diagnoses.size(); ++index)
    result.findings[index].diagnosis = std::move(diagnoses[index]);
  const std::vector<std::string>& inner = history.header.wrapped_loaders_findings;
  for (Finding& finding : result.findings)
    if (finding.blame == Blame::loader && contains(inner, finding.gist()))
      finding.party = finding.diagnosis.signature.party = wrapped_loader;
}

std::size_t size_of_program(const History& history) {
  std::set<std::tuple<Module, Hook, std::uint32_t>> steps;
  std::set<std::uint32_t> threads;
  for (const auto& step : history.all<StepTaken>()) {
    steps.emplace(step.module, step.hook, step.position);
    threads.insert(step.thread);
  }
  // A step that calls every entry point, or repeats, is larger than one that makes a call or two.
  return steps.size() + threads.size() + history.modules.size() -
         history.modules.with_role(Role::other).size() + history.calls.size() / 4;
}

std::string containment(const Ending& ending) {
  std::vector<std::string> parts;
  if (ending.output_flooded)
    parts.push_back(compose("its output was cut off at {} KiB", most_output_kept / 1024));
  if (ending.journal_flooded) parts.emplace_back("its journal overflowed or was written over");
  if (ending.strays != 0)
    parts.push_back(compose("{} of its processes outlived it and had to be killed", ending.strays));
  return join(parts, "; ");
}

}  // namespace

Judgement judge(const Journal& journal, const Case* scenario, bool strict) {
  if (!journal.header.lacks.empty()) return {Verdict::skip, journal.header.lacks};
  const History history(journal);
  if (std::string reason = harness_failure(history); !reason.empty()) return {Verdict::error, reason};
  Judgement result{.observations = observe(history), .by_chance = was_left_to_chance(history)};
  const auto settle = [&](Verdict verdict, std::string reason) {
    result.verdict = verdict;
    result.reason = std::move(reason);
    return !result.reason.empty();
  };
  if (settle(Verdict::inconclusive, wrong_subject(history)) ||

      (scenario && settle(Verdict::skip, missing_premise(*scenario, history))))
    return result;

  const std::string missed = journal.header.watched ? ending_missed(history) : "";
  apply_rules(history, scenario ? allowances(*scenario, history) : Allowances{}, missed.empty(), result);
  if (!result.findings.empty()) result.size = size_of_program(history);
  const auto any_fails = [&](bool strictly) {
    return std::ranges::any_of(result.findings, [&](const Finding& one) { return one.fails(strictly); });
  };
  if (any_fails(false)) {
    settle(Verdict::fail, containment(journal.ending));
    return result;
  }
  // An advisory is worth more than a skip, and less than the news that the case did not get to its point.
  const Verdict by_findings = !any_fails(true) ? Verdict::pass : strict ? Verdict::fail : Verdict::warn;
  if (!settle(Verdict::inconclusive, journal.header.was_ended_by_program ? "" : missed) &&
      !settle(Verdict::inconclusive, program_failure(history)) &&
      !settle(Verdict::skip, missing_feature(history)) &&
      !(scenario && settle(Verdict::skip, subject_stayed_mapped(*scenario, history))) &&
      !settle(Verdict::inconclusive, scenario ? point_missed(*scenario, history, result) : unseen(history)))
    settle(Verdict::pass, containment(journal.ending));
  result.verdict = std::max(result.verdict, by_findings);
  return result;
}

}  // namespace clshutdown
