#include "results/answers.hpp"

#include <set>

#include "results/tally.hpp"
#include "results/ways_of_ending.hpp"
#include "rules/observations.hpp"
#include "text/compose.hpp"

namespace clshutdown {
namespace {

constexpr const char* stays_mapped = "it stays mapped when it is closed";

struct Row {
  const Case* definition;
  const CaseResult* result;

  std::string driver_after_unloading() const { return result->observed(after_unloading(first_driver.key())); }
  bool has_schedule() const {
    return definition->has_step(Op::stop_workers) || definition->has_step(Op::stop_caller);
  }
  bool was_forced() const { return result->was_scheduled() && !result->by_chance; }
};
using Rows = std::vector<Row>;

// What points into an unloaded library crashes the program later.
bool denies_survival(const Finding& finding) {
  if (finding.is_doubtful()) return false;
  return finding.is_damage() || finding.rule == "work-succeeds" || finding.rule == "work-is-right" ||
         finding.rule == "unloadable-claim-holds";
}

bool came_to_harm(const Row& row) { return std::ranges::any_of(row.result->findings, denies_survival); }

// Why the case keeps the others from earning a yes, although it came to no harm.
std::string doubt_about(const Row& row, bool any_forced) {
  const CaseResult& result = *row.result;
  if (result.verdict == Verdict::skip) return "";
  if (result.came_to_no_verdict()) return compose("{} was not judged: {}", result.id, result.reason);
  for (const Finding& finding : result.findings)
    if (finding.is_doubtful()) return compose("{}, and may never follow it", finding.message);
  if (result.observations.contains(blind_spot)) return doubt_of_blind_spot(result);
  if (row.has_schedule() && result.by_chance && !any_forced) return doubt_of_chance(result);
  if (const std::string fate = result.observed(after_pthread_exit); !fate.empty() && fate != process_ends)
    return compose("a thread was still there when the suite stopped waiting, in {}", result.id);
  return "";
}

// `answer` has the reasons for a no, if there are any.
Answer answer_from(const Rows& rows, Answer answer) {
  std::vector<std::string> judged;
  for (const Row& row : rows) {
    if (!is_judged(row.result->verdict)) continue;
    judged.push_back(row.result->id);
    answer.schedules += row.was_forced() ? 1 : 0;
  }
  answer.cases = judged.size();
  answer.answer = Answer::Is::no;
  if (!answer.reasons.empty()) return answer;
  const bool any_forced = std::ranges::any_of(rows, &Row::was_forced);
  for (const Row& row : rows) {
    std::string doubt = doubt_about(row, any_forced);
    if (doubt.empty() && judged.empty()) doubt = "no case could be taken: " + row.result->reason;
    if (doubt.empty()) continue;
    if (answer.reasons.empty()) answer.reasons = {doubt};
    answer.shown_by.push_back(row.result->id);
  }
  answer.answer = answer.reasons.empty() ? Answer::Is::yes : Answer::Is::unknown;
  if (answer.reasons.empty()) answer.shown_by = judged;
  return answer;
}

Answer survival_of(const std::string& way, const Rows& rows) {
  std::vector<std::string> harmed;
  std::string kept_alive;
  std::size_t judged = 0;
  for (const Row& row : rows) {
    judged += is_judged(row.result->verdict) ? 1 : 0;
    if (came_to_harm(row)) harmed.push_back(row.result->id);
    if (row.result->observed(after_pthread_exit) == process_never_ends) kept_alive = row.result->id;
  }
  Answer answer{.kind = Answer::Kind::survival, .question = survives, .about = way, .shown_by = harmed};
  if (!harmed.empty())
    answer.reasons.push_back(
        compose("{} of {}, such as {}", harmed.size(), counted(judged, "case"), harmed[0]));
  if (!kept_alive.empty()) {
    answer.reasons.push_back("its threads keep the process alive for ever, in " + kept_alive);
    answer.shown_by.push_back(kept_alive);
  }
  return answer_from(rows, answer);
}

// A driver that stays mapped has not been put to the question.
Answer survival_of_unloading(const Rows& rows) {
  Answer staying{Answer::Kind::survival, survives, being_unloaded, Answer::Is::unknown, {stays_mapped}};
  Rows unmapped;
  for (const Row& row : rows)
    if (row.driver_after_unloading() == "mapped")
      staying.shown_by.push_back(row.result->id);
    else
      unmapped.push_back(row);
  if (unmapped.empty()) return staying;
  const Answer answer = survival_of(being_unloaded, unmapped);
  return staying.shown_by.empty() || answer.answer == Answer::Is::no ? answer : staying;
}

// Each kind of obstacle is named once.
Answer unloadability_of(const Part& driver, const Rows& rows) {
  Answer claim{Answer::Kind::unloadable, may_claim, driver.label};
  std::set<std::string> kinds;
  std::string stayed;
  for (const Row& row : rows) {
    for (const Finding& finding : row.result->findings)
      if (kinds.insert(finding.kind + (value_in(finding.details, "what"))).second)
        claim.reasons.push_back(finding.message);
    if (row.driver_after_unloading() == "mapped")
      stayed = row.result->verdict == Verdict::skip ? row.result->reason : stays_mapped;
    if (!row.result->findings.empty() || row.driver_after_unloading() == "mapped")
      claim.shown_by.push_back(row.result->id);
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
    wider.shown_by = narrower.shown_by;
  }
}

// A loader unloads a driver that makes the claim, and what comes of that counts against the claim too.
bool was_harmed_by_its_unloading(const Row& row, const Subject& subject) {
  return subject.with_role(Role::driver).size() == 1 && row.driver_after_unloading() == "unmapped" &&
         std::ranges::any_of(row.result->findings, [](const Finding& one) {
           return denies_survival(one) && one.blame == Blame::driver;
         });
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
    append(own, harmed_under_a_loader);
    claims.push_back(unloadability_of(*driver, own));
    append(unloaded, own);
  }

  std::map<std::string, Answer> by_way;
  for (const auto& [way, rows] : rows_by_way) by_way[way] = survival_of(way, rows);
  if (!unloaded.empty()) by_way[being_unloaded] = survival_of_unloading(unloaded);
  mend_contradictions(by_way);
  std::vector<Answer> answers;
  answers.reserve(by_way.size() + claims.size());
  for (const auto& [way, answer] : by_way) answers.push_back(answer);
  append(answers, claims);
  return answers;
}

}  // namespace clshutdown
