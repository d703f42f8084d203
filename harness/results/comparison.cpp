#include "results/comparison.hpp"

#include "results/loader_answers.hpp"
#include "text/compose.hpp"

namespace clshutdown {

namespace {

// A leak is the known one until it is this many times as large.
constexpr std::uint64_t growth_allowed = 10;

// One build may have symbols that the other lacks, and one run may have a plainer case than the other.
bool may_be_same_bug(const Cause& one, const Cause& other) {
  const Signature& first = one.signature;
  const Signature& second = other.signature;
  const bool have_other_checks = !first.check.empty() && !second.check.empty() && first.check != second.check;
  if (first.party != second.party || have_other_checks) return false;
  if (first.id().text() == second.id().text()) return true;
  const bool share_a_case = std::find_first_of(one.cases.begin(), one.cases.end(), other.cases.begin(),
                                               other.cases.end()) != one.cases.end();
  const bool is_one_stripped = first.function == unnamed_function || second.function == unnamed_function;
  return share_a_case && first.what == second.what && (first.function == second.function || is_one_stripped);
}

// Merged runs may have a case more than once.
std::map<std::string, Verdict> worst_verdicts(const Results& results) {
  std::map<std::string, Verdict> verdicts;
  for (const CaseResult& result : results.cases)
    verdicts[result.id] = std::max(verdicts[result.id], result.verdict);
  return verdicts;
}

// Two builds of a library may have different names, and a claim's meaning may be reworded.
std::string topic_of(const Answer& answer) {
  if (answer.kind == Answer::Kind::survival) return compose("{} {}", answer.question, answer.about);
  if (answer.kind == Answer::Kind::unloadable) return compose("{} {}", answer.about, answer.question);
  return answer.question;
}

}  // namespace

std::uint64_t size_of(const Finding& finding) {
  std::uint64_t size = 0;
  for (const std::string& resource : names_of<Resource>())
    if (finding.details.contains(resource))
      size = std::max<std::uint64_t>(size, std::strtoull(finding.details.at(resource).c_str(), nullptr, 10));
  return size;
}

std::string growth_beyond(std::uint64_t size, const std::set<std::string>& items, const Finding& finding) {
  if (size != 0 && size_of(finding) / growth_allowed >= size)
    return compose("the loss grew from {} to {}", size, size_of(finding));
  std::vector<std::string> more;
  std::set_difference(finding.items.begin(), finding.items.end(), items.begin(), items.end(),
                      std::back_inserter(more));
  return items.empty() || more.empty() ? "" : "it now also happens with " + a_few_of(more);
}

// A place may have moved with a rebuild, but not to where another cause of the same run lies.
const Cause* same_bug_in(const Results& results, const Cause& cause, const Results& own) {
  const auto belongs_to_another = [&](const Cause& other) {
    return other.signature.has_place() && !other.signature.is_same_check(cause.signature) &&
           std::ranges::any_of(own.causes, [&](const Cause& sibling) {
             return sibling.signature.is_same_check(other.signature);
           });
  };
  for (const Cause& other : results.causes)
    if (other.id == cause.id && other.signature.is_same_check(cause.signature)) return &other;
  for (const Cause& other : results.causes)
    if (may_be_same_bug(cause, other) && !belongs_to_another(other)) return &other;
  return nullptr;
}

Presence presence_in(const Results& results, const Cause& cause, const Results& own) {
  if (same_bug_in(results, cause, own)) return Presence::present;
  for (const CaseResult& result : results.cases) {
    const bool is_its_case = contains(cause.cases, result.id);
    const bool checked_its_rule = result.checked.empty() || contains(result.checked, cause.finding.rule);
    if (is_its_case && is_judged(result.verdict) && checked_its_rule) return Presence::absent;
  }
  return Presence::unchecked;
}

std::vector<std::string> further_cases(const Cause& cause, const Cause& old, const Results& before) {
  const std::map<std::string, Verdict> were_run = worst_verdicts(before);
  std::vector<std::string> cases = cause.cases;
  std::erase_if(cases,
                [&](const std::string& id) { return !were_run.contains(id) || contains(old.cases, id); });
  return cases;
}

std::vector<std::string> worse_cases(const Results& before, const Results& after) {
  const std::map<std::string, Verdict> old = worst_verdicts(before);
  std::vector<std::string> cases;
  for (const auto& [id, verdict] : worst_verdicts(after))
    if (old.contains(id) ? verdict > old.at(id) : verdict == Verdict::fail) cases.push_back(id);
  return cases;
}

std::vector<AnswerChange> answer_changes(const Results& before, const Results& after) {
  std::vector<AnswerChange> changes;
  for (const LoaderQuestion& question : loader_questions()) {
    if (!question.is_pinned()) continue;
    for (const ChangedAnswer& one :
         changes_between(question, question.values_in(before), question.values_in(after)))
      changes.push_back(
          {compose("{}: {} became {}", question.words(), one.before, one.after), one.is_worse(), one.cases});
  }
  for (const Answer& now : after.answers)
    for (const Answer& old : before.answers) {
      if (old.kind != now.kind || old.answer == now.answer || topic_of(old) != topic_of(now)) continue;
      changes.push_back({compose("{}: {} became {}", topic_of(now), name_of(old.answer), name_of(now.answer)),
                         old.answer == Answer::Is::yes || now.answer == Answer::Is::no, now.shown_by});
    }
  return changes;
}

}  // namespace clshutdown
