#include "results/client_answers.hpp"

#include "results/tally.hpp"
#include "text/compose.hpp"

namespace clshutdown {
namespace {

struct Question {
  Feature feature;
  const char* words;
  bool (*rests_on)(const Case&);
  bool (*says_no)(const Finding&);
  // A program's case is skipped only if it cannot matter, but a library that stays mapped was never unloaded.
  bool needs_every_case = false;
};

bool is_harm(const Finding& finding) { return finding.level != Level::advisory || finding.is_damage(); }

bool is_left_behind(const Finding& finding) {
  return finding.rule == "unloadable-claim-holds" || finding.kind == kinds::callback_left.name;
}

const Question questions[] = {
    {.feature = Feature::makes_no_late_calls,
     .words = "makes no late calls",
     .rests_on =
         [](const Case& one) {
           return one.provocation == Provocation::none || one.provocation == Provocation::slow_exit;
         },
     .says_no = [](const Finding& finding) { return finding.rule == "no-late-calls"; }},
    {.feature = Feature::tolerates_shutdown,
     .words = "tolerates a loader that has shut down",
     .rests_on = [](const Case& one) { return one.provocation == Provocation::refusal; },
     .says_no =
         [](const Finding& finding) { return finding.is_damage() || finding.kind == kinds::complaint.name; }},
    {.feature = Feature::may_be_reloaded,
     .words = "may be unloaded and loaded again",
     .rests_on = [](const Case& one) { return one.has_step(Op::close); },
     .says_no = is_harm,
     .needs_every_case = true},
    {.feature = Feature::ends_without_opencl,
     .words = "ends without OpenCL installed",
     .rests_on = [](const Case& one) { return is(one.provocation, ProvocationClass::absence); },
     .says_no = is_harm},
};

// Harm that another party is blamed for leaves the question open, since it may have cut the case short. So
// does a leftover that only warns.
Answer answer_to(const Question& question, const std::string& name,
                 const std::vector<const CaseResult*>& results) {
  Tally tally;
  for (const CaseResult* result : results) {
    tally.count(*result, question.needs_every_case);
    for (const Finding& finding : result->findings) {
      if (finding.blame == Blame::client && question.says_no(finding))
        tally.deny(result->id, finding.cause);
      else if ((finding.is_damage() && finding.blame != Blame::client) ||
               (question.feature == Feature::may_be_reloaded && is_left_behind(finding)))
        tally.doubt(result->id, compose("{} has {}", result->id, finding.cause));
    }
  }
  return tally.answer({Answer::Kind::client, question.words, name});
}

}  // namespace

bool is_clients_feature(const std::string& name) {
  return std::ranges::any_of(questions, [&](const Question& one) { return name_of(one.feature) == name; });
}

void add_client_answers(Results& results, const std::vector<Case>& whole_run) {
  std::map<std::string, const CaseResult*> by_id;
  for (const CaseResult& result : results.cases) by_id[result.id] = &result;
  for (const Question& question : questions) {
    std::vector<const CaseResult*> bearing;
    for (const Case& one : whole_run)
      if (question.rests_on(one)) bearing.push_back(by_id[one.id]);
    if (bearing.empty() || contains(bearing, nullptr)) continue;
    const Answer answer = answer_to(question, last_part_of(results.judged().name), bearing);
    results.features.known[name_of(question.feature)] = answer.answer == Answer::Is::yes;
    results.answers.push_back(answer);
  }
}

}  // namespace clshutdown
