#include "results/tally.hpp"

#include "rules/observations.hpp"
#include "text/compose.hpp"

namespace clshutdown {

std::string doubt_of_chance(const CaseResult& result) {
  return compose("threads could not be stopped in {}, so a race is left to chance", result.id);
}

std::string doubt_of_blind_spot(const CaseResult& result) {
  return compose("in {}, {}", result.id, result.observed(blind_spot));
}

void Tally::count(const CaseResult& result, bool is_needed) {
  if (result.reached_its_point()) {
    judged.insert(result.id);
    if (is_needed && result.observations.contains(blind_spot)) doubt(result.id, doubt_of_blind_spot(result));
    if (result.was_scheduled() && !result.by_chance) scheduled.insert(result.id);
  } else if (is_needed || result.came_to_no_verdict()) {
    doubt(result.id, compose("{}: {}", result.id, result.reason));
  }
}

void Tally::deny(const std::string& case_id, const std::string& reason) {
  denials.insert(reason);
  denying_cases.insert(case_id);
}

void Tally::doubt(const std::string& case_id, const std::string& reason) {
  doubts.push_back(reason);
  if (!case_id.empty()) doubtful_cases.insert(case_id);
}

Answer Tally::answer(Answer blank) const {
  blank.cases = judged.size();
  blank.schedules = scheduled.size();
  if (!denials.empty()) {
    blank.answer = Answer::Is::no;
    blank.reasons.assign(denials.begin(), denials.end());
    blank.shown_by.assign(denying_cases.begin(), denying_cases.end());
  } else if (!doubts.empty()) {
    blank.answer = Answer::Is::unknown;
    blank.reasons = {doubts.front()};
    blank.shown_by.assign(doubtful_cases.begin(), doubtful_cases.end());
  } else {
    blank.answer = Answer::Is::yes;
    blank.shown_by.assign(judged.begin(), judged.end());
  }
  return blank;
}

}  // namespace clshutdown
