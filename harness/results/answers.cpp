#include "results/answers.hpp"

#include <set>

#include "results/ways_of_ending.hpp"
#include "rules/observations.hpp"
#include "text/compose.hpp"

namespace clshutdown {
namespace {

struct Row {
  const Case* definition;
  const CaseResult* result;

  std::string observed(const std::string& name) const {
    return result->observations.contains(name) ? result->observations.at(name) : "";
  }
  std::string driver_after_unloading() const { return observed(first_driver.key() + " after unloading"); }
  bool has_schedule() const {
    return definition->has_step(Op::stop_workers) || definition->has_step(Op::stop_caller);
  }
  bool was_forced() const { return result->was_scheduled() && !result->by_chance; }
};
using Rows = std::vector<Row>;

// Nothing shows that its holder would ever follow such a pointer.
bool is_doubtful(const Finding& finding) {
  return finding.details.contains("may_be_stale") && finding.details.at("may_be_stale") == truth(true);
}

// What points into an unloaded library crashes the program later.
bool denies_survival(const Finding& finding) {
  if (is_doubtful(finding)) return false;
  return find_kind(finding.kind)->is_damage || finding.rule == "work-succeeds" ||
         finding.rule == "work-is-right" || finding.rule == "unloadable-claim-holds";
}

bool came_to_harm(const Row& row) {
  return std::any_of(row.result->findings.begin(), row.result->findings.end(), denies_survival);
}

// Why the cases could not earn a yes, if none of them came to harm.
std::string doubt_about(const Rows& rows) {
  const bool any_forced = std::any_of(rows.begin(), rows.end(), std::mem_fn(&Row::was_forced));
  for (const Row& row : rows) {
    const CaseResult& result = *row.result;
    if (result.verdict == Verdict::skip) continue;
    if (!is_judged(result.verdict)) return compose("{} was not judged: {}", result.id, result.reason);
    for (const Finding& finding : result.findings)
      if (is_doubtful(finding)) return compose("{}, and may never follow it", finding.message);
    if (row.has_schedule() && result.by_chance && !any_forced)
      return compose("threads could not be stopped in {}, so a race is left to chance", result.id);
    if (const std::string fate = row.observed(after_pthread_exit); !fate.empty() && fate != process_ends)
      return compose("a thread was still there when the suite stopped waiting, in {}", result.id);
  }
  const auto was_judged = [](const Row& row) { return is_judged(row.result->verdict); };
  return std::any_of(rows.begin(), rows.end(), was_judged)
             ? ""
             : "no case could be taken: " + rows.at(0).result->reason;
}

Answer answer_from(const Rows& rows, Answer answer) {
  for (const Row& row : rows) {
    answer.cases += is_judged(row.result->verdict) ? 1 : 0;
    answer.schedules += is_judged(row.result->verdict) && row.was_forced() ? 1 : 0;
  }
  answer.answer = Answer::Is::no;
  if (!answer.reasons.empty()) return answer;
  if (std::string doubt = doubt_about(rows); !doubt.empty()) answer.reasons = {doubt};
  answer.answer = answer.reasons.empty() ? Answer::Is::yes : Answer::Is::unknown;
  return answer;
}

Answer survival_of(const std::string& way, const Rows& rows) {
  std::vector<std::string> harmed;
  std::string kept_alive;
  std::size_t judged = 0;
  for (const Row& row : rows) {
    judged += is_judged(row.result->verdict) ? 1 : 0;
    if (came_to_harm(row)) harmed.push_back(row.result->id);
    if (row.observed(after_pthread_exit) == process_never_ends) kept_alive = row.result->id;
  }
  Answer answer{survives, way};
  if (!harmed.empty())
    answer.reasons.push_back(
        compose("{} of {}, such as {}", harmed.size(), counted(judged, "case"), harmed[0]));
  if (!kept_alive.empty())
    answer.reasons.push_back("its threads keep the process alive for ever, in " + kept_alive);
  return answer_from(rows, answer);
}

// A driver that stays mapped has not been put to the question.
Answer survival_of_unloading(Rows rows) {
  const bool stays =
      std::erase_if(rows, [](const Row& row) { return row.driver_after_unloading() == "mapped"; }) != 0;
  Answer answer = rows.empty() ? Answer{survives, being_unloaded} : survival_of(being_unloaded, rows);
  if (stays && answer.answer != Answer::Is::no)
    return {survives, being_unloaded, Answer::Is::unknown, {"it stays mapped when it is closed"}};
  return answer;
}

// Each kind of obstacle is named once.
Answer claim_of(const Part& driver, const Rows& rows) {
  Answer claim{may_claim, driver.label};
  std::set<std::string> kinds;
  std::string stayed;
  for (const Row& row : rows) {
    for (const Finding& finding : row.result->findings)
      if (kinds.insert(finding.kind + (finding.details.contains("what") ? finding.details.at("what") : ""))
              .second)
        claim.reasons.push_back(finding.message);
    if (row.driver_after_unloading() == "mapped")
      stayed =
          row.result->verdict == Verdict::skip ? row.result->reason : "it stays mapped when it is closed";
  }
  if (!stayed.empty() && !kinds.contains(kinds::pinned.name)) claim.reasons.push_back(stayed);
  return answer_from(rows, claim);
}

void mend_contradictions(std::map<std::string, Answer>& by_way) {
  for (const auto& [whole, part] : inclusions()) {
    if (!by_way.contains(whole) || !by_way.contains(part)) continue;
    Answer& wider = by_way.at(whole);
    const Answer& narrower = by_way.at(part);
    if (wider.answer == Answer::Is::no || narrower.answer == Answer::Is::yes ||
        wider.answer == narrower.answer)
      continue;
    wider.answer = narrower.answer;
    wider.reasons = {"as for " + part};
  }
}

// A loader unloads a driver that makes the claim, and what comes of that counts against the claim too.
bool was_harmed_by_its_unloading(const Row& row, const Subject& subject) {
  return subject.with_role(Role::driver).size() == 1 && row.driver_after_unloading() == "unmapped" &&
         std::any_of(row.result->findings.begin(), row.result->findings.end(),
                     [](const Finding& one) { return denies_survival(one) && one.blame == Blame::driver; });
}

}  // namespace

std::vector<Answer> vendor_answers(const std::vector<Case>& cases, const std::vector<CaseResult>& results,
                                   Engine& engine, unsigned jobs) {
  std::map<std::string, Rows> rows_by_way;
  std::vector<Case> unloadings;
  Rows harmed_under_a_loader;
  for (std::size_t index = 0; index < cases.size(); ++index) {
    const Row row{&cases[index], &results[index]};
    if (!cases[index].has_real_vendor()) continue;
    for (const std::string& way : ways_of_ending(cases[index]))
      if (way == being_unloaded) {
        unloadings.emplace_back(cases[index]).assume_unloadable = true;
      } else if (results[index].verdict != Verdict::skip) {
        rows_by_way[way].push_back(row);
        if (was_harmed_by_its_unloading(row, engine.subject())) harmed_under_a_loader.push_back(row);
      }
  }
  std::vector<CaseResult> outcomes(unloadings.size());
  in_parallel(unloadings.size(), jobs, [&](std::size_t index) {
    outcomes[index] = result_for(unloadings[index]);
    outcomes[index].add(judge(engine.run(unloadings[index])));
  });

  std::vector<Answer> claims;
  Rows unloaded;
  for (const Part* driver : engine.subject().with_role(Role::driver)) {
    Rows own;
    for (std::size_t index = 0; index < unloadings.size(); ++index)
      if (participants_for(unloadings[index], engine.subject()).drivers == std::vector{driver})
        own.push_back({&unloadings[index], &outcomes[index]});
    if (own.empty()) continue;
    own.insert(own.end(), harmed_under_a_loader.begin(), harmed_under_a_loader.end());
    claims.push_back(claim_of(*driver, own));
    unloaded.insert(unloaded.end(), own.begin(), own.end());
  }

  std::map<std::string, Answer> by_way;
  for (const auto& [way, rows] : rows_by_way) by_way[way] = survival_of(way, rows);
  if (!unloaded.empty()) by_way[being_unloaded] = survival_of_unloading(unloaded);
  mend_contradictions(by_way);
  std::vector<Answer> answers;
  answers.reserve(by_way.size() + claims.size());
  for (const auto& [way, answer] : by_way) answers.push_back(answer);
  answers.insert(answers.end(), claims.begin(), claims.end());
  return answers;
}

}  // namespace clshutdown
