#include "wording/answer_words.hpp"

#include <utility>

#include "results/answers.hpp"
#include "text/compose.hpp"

namespace clshutdown {
namespace {

std::string describe_vendor_answers(const std::vector<Answer>& answers) {
  std::map<bool, std::string> endings;  // by whether the answer is yes
  std::string claims;
  for (const Answer& one : answers) {
    if (one.is_a_loaders()) continue;
    const bool is_yes = one.answer == Answer::Is::yes;
    std::vector<std::string> grounds = one.reasons;
    if (is_yes && one.cases != 0)
      grounds.insert(grounds.begin(),
                     compose("{}, {}", counted(one.cases, "case"), counted(one.schedules, "schedule")));
    if (one.question == survives) {
      endings[is_yes] += compose("  {:<7} {}{}{}\n", name_of(one.answer), one.about,
                                 grounds.empty() ? "" : ": ", one_line(join(grounds, "; ")));
      continue;
    }
    claims += compose("May {} claim cl_khr_icd_unloadable? {}\n", one.about, name_of(one.answer));
    for (const std::string& ground : grounds) claims += compose("  {}\n", one_line(ground));
  }
  const std::string heading = endings.empty() ? "" : "Does it survive each way of ending?\n";
  return printable(heading + endings[false] + endings[true] + claims);
}

std::string describe_client_answers(const Results& results) {
  std::string text = results.answers.empty() ? "" : results.answers[0].about + '\n';
  for (const Answer& one : results.answers)
    text += compose("  {:<8}{}{}{}\n", name_of(one.answer), one.question, one.reasons.empty() ? "" : ": ",
                    one_line(join(one.reasons, ", ")));
  for (const auto& [name, demand] : results.missing_features)
    text += compose("MISSING {}: {}, and {}\n", name,
                    results.features.known.contains(name) ? "the answer is not yes"
                                                          : "this run lacks cases that the answer rests on",
                    demand);
  return printable(text);
}

// A question with several answers names a case for each.
std::string describe_loader_answers(const std::vector<Answer>& answers) {
  std::string text;
  std::string heading;
  for (const Answer& one : answers) {
    if (!one.is_a_loaders()) continue;
    if (std::exchange(heading, one.question) != one.question) text += heading + '\n';
    const bool has_several = std::count_if(answers.begin(), answers.end(), [&](const Answer& other) {
                               return other.id == one.id && other.about == one.about;
                             }) > 1;
    text += compose("  {:<14}{}{}\n", one_line(one.value), one.about,
                    has_several ? compose(": {}, such as {}", counted(one.cases, "case"), one.shown_by) : "");
  }
  return printable(text);
}

}  // namespace

std::string describe_answers(const Results& results) {
  if (results.is_of_a_client()) return describe_client_answers(results);
  std::string text;
  for (const std::string& sentence : results.changed_answers)
    text += compose("CHANGED {}\n", one_line(sentence));
  if (!text.empty()) text += "  if that is meant, record it with baseline --update\n";
  return text + describe_loader_answers(results.answers) + describe_vendor_answers(results.answers);
}

}  // namespace clshutdown
