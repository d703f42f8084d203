// Gathers what speaks for and against a yes.
#pragma once

#include "results/results.hpp"

namespace clshutdown {

// The doubts that a case leaves, in the words of an answer.
std::string doubt_of_chance(const CaseResult& result);
std::string doubt_of_blind_spot(const CaseResult& result);

class Tally {
 public:
  // A case that has no verdict leaves the question open, and so does a skip or a blind spot in one that
  // `is_needed`.
  void count(const CaseResult& result, bool is_needed);
  void deny(const std::string& case_id, const std::string& reason);
  void doubt(const std::string& case_id, const std::string& reason);
  bool is_denied() const { return !denials.empty(); }
  bool is_empty() const { return judged.empty() && denials.empty() && doubts.empty(); }
  // Completes an answer that has only its question.
  Answer answer(Answer blank) const;

 private:
  std::set<std::string> judged;
  std::set<std::string> scheduled;
  std::set<std::string> denials;
  std::set<std::string> denying_cases;
  std::vector<std::string> doubts;
  std::set<std::string> doubtful_cases;
};

}  // namespace clshutdown
