#include "rules/judge.hpp"

#include "rules/confirmation.hpp"
#include "rules/facts.hpp"

namespace clshutdown {
namespace {

std::vector<Finding> findings_in(const History& history) {
  const Case& in = history.definition;
  const Ceiling ceiling =
      unloads_without_claim(history) ? std::max(in.ceiling, Ceiling::advisory) : in.ceiling;
  std::vector<Finding> findings;
  for (const Rule& rule : all_rules())
    for (Breach& breach : rule.check(history)) {
      // A crash that comes before the scenario's point is not the one that it excuses.
      const bool is_damage = rule.level == Level::safety || (history.crash && breach.line == history.crash);
      const bool is_excused = is_damage && ceiling != Ceiling::safety && unconfirmed_order(history).empty();
      if (is_excused && ceiling == Ceiling::observation) continue;
      findings.push_back(
          {.rule = rule.id,
           .level = is_excused || breach.only_advisory ? Level::advisory : rule.level,
           .blame = breach.blame,
           .message = std::move(breach.message),
           .event = breach.line ? breach.line->at : 0,
           .declared = breach.blame == Blame::client &&
                       std::find(in.expects.begin(), in.expects.end(), rule.id) != in.expects.end()});
    }
  return findings;
}

std::string point_not_made(const History& history, const Judgement& so_far) {
  const Case& in = history.definition;
  const bool was_cut_short =
      in.ceiling == Ceiling::observation && (history.crash || !history.ended_as_planned());
  if (std::string reason = was_cut_short ? "" : unconfirmed(history); !reason.empty()) return reason;
  for (const std::string& rule : in.expects)
    if (std::none_of(so_far.findings.begin(), so_far.findings.end(),
                     [&](const Finding& one) { return one.declared && one.rule == rule; }))
      return compose("the client did not break {}, as the scenario says it does", rule);
  for (const auto& [name, wanted] : in.shows)
    if (const auto seen = so_far.observations.find(name);
        seen == so_far.observations.end() || seen->second != wanted)
      return compose("\"{}\" is {}, and the scenario needs {}", name,
                     seen == so_far.observations.end() ? "not observed" : seen->second, wanted);
  return "";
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

Judgement judge(const Journal& journal, bool strict) {
  if (!journal.setup.lacks.empty()) return {Verdict::skip, journal.setup.lacks};
  const History history(journal);
  if (std::string reason = harness_failure(history); !reason.empty()) return {Verdict::error, reason};
  Judgement result{.observations = observe(history)};
  const auto settle = [&](Verdict verdict, std::string reason) {
    result.verdict = verdict;
    result.reason = std::move(reason);
    return !result.reason.empty();
  };
  if (settle(Verdict::inconclusive, wrong_subject(history)) ||
      settle(Verdict::skip, missing_premise(history)))
    return result;

  result.findings = findings_in(history);
  const auto any_fails = [&](bool strictly) {
    return std::any_of(result.findings.begin(), result.findings.end(),
                       [&](const Finding& one) { return one.fails(strictly); });
  };
  if (any_fails(true))
    settle(any_fails(strict) ? Verdict::fail : Verdict::warn, containment(journal.ending));
  else if (!settle(Verdict::skip, missing_feature(history)) &&
           !settle(Verdict::inconclusive, point_not_made(history, result)))
    settle(Verdict::pass, containment(journal.ending));
  return result;
}

}  // namespace clshutdown
