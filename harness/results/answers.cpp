#include "results/answers.hpp"

#include <set>

#include "text/compose.hpp"

namespace clshutdown {
namespace {

bool leaves_work_unfinished(const Case& definition) {
  bool unfinished = false;
  for (const Step& step : definition.client(the_host)[Hook::run])
    if (is(step.op, StepClass::work) && !is(step.op, StepClass::creates)) unfinished = step.op != Op::finish;
  return unfinished;
}

// Empty for a case that is about something else.
std::string way_of_ending(const Case& definition) {
  for (const Op op : {Op::unload_compiler, Op::race_stages, Op::set_dispatch_data, Op::fail_each})
    if (definition.has_step(op)) return "";
  if (wants_idle_driver(definition)) return "reloading without hardware";
  if (definition.has_step(Op::fork) || definition.has_step(Op::fork_and_list)) return "fork";
  if (definition.has_step(Op::start_busy_thread)) return "exit beside a thread that calls OpenCL";
  if (definition.has_step(Op::close)) return "releases while a plugin is unloaded";
  if (definition.has_step(StepClass::closes))
    return definition.has_binding(Binding::direct) ? "being unloaded" : "unloading the loader";
  for (const Client& client : definition.clients)
    for (const auto& hook : hooks) {
      const Steps& steps = client[hook.id];
      if (steps.empty() || !is(hook.id, HookClass::teardown)) continue;
      return is(steps.front().op, StepClass::releases) ? compose("releases in {}", hook.name)
                                                       : "new work after main";
    }
  const std::string ending = definition_of(definition.client(the_host)[Hook::run].back().op).name;
  return leaves_work_unfinished(definition) ? ending + " with work unfinished" : ending;
}

bool came_to_harm(const CaseResult& result) {
  return std::any_of(result.findings.begin(), result.findings.end(), [](const Finding& finding) {
    return find_kind(finding.kind)->is_damage || finding.rule == "work-succeeds";
  });
}

Answer survival_of(const std::string& way, const std::vector<const CaseResult*>& results) {
  std::vector<std::string> harmed;
  std::vector<std::string> open;
  std::size_t judged = 0;
  for (const CaseResult* result : results) {
    judged += is_judged(result->verdict) ? 1 : 0;
    if (came_to_harm(*result)) harmed.push_back(result->id);
    if (!is_judged(result->verdict) && result->verdict != Verdict::skip) open.push_back(result->id);
  }
  if (!harmed.empty())
    return {survives,
            way,
            Answer::Is::no,
            {compose("{} of {}, such as {}", harmed.size(), counted(judged, "case"), harmed[0])}};
  if (!open.empty()) return {survives, way, Answer::Is::unknown, {open[0] + " was not judged"}};
  return {survives, way, Answer::Is::yes};
}

// Each kind of obstacle is named once.
Answer unloading_of(const Part& driver, const std::vector<Judgement>& judgements) {
  Answer claim{may_claim, driver.label, Answer::Is::no};
  std::set<std::string> kinds;
  std::string stayed;
  std::string open;
  for (const Judgement& judgement : judgements) {
    for (const Finding& finding : judgement.findings)
      if (kinds.insert(finding.kind + (finding.details.contains("what") ? finding.details.at("what") : ""))
              .second)
        claim.reasons.push_back(finding.message);
    for (const auto& [name, value] : judgement.observations)
      if (name == first_driver.key() + " after unloading" && value == "mapped")
        stayed = "it stays mapped when it is closed";
    if (!is_judged(judgement.verdict) && judgement.verdict != Verdict::skip) open = judgement.reason;
    if (judgement.verdict == Verdict::skip && !stayed.empty()) stayed = judgement.reason;
  }
  if (!stayed.empty() && !kinds.contains(kinds::pinned.name)) claim.reasons.push_back(stayed);
  if (!claim.reasons.empty()) return claim;
  return open.empty() ? Answer{may_claim, driver.label, Answer::Is::yes}
                      : Answer{may_claim, driver.label, Answer::Is::unknown, {open}};
}

}  // namespace

std::vector<Answer> survival_answers(const std::vector<Case>& cases, const std::vector<CaseResult>& results) {
  std::map<std::string, std::vector<const CaseResult*>> by_way;
  for (std::size_t index = 0; index < cases.size(); ++index)
    if (cases[index].has_real_vendor() && results[index].verdict != Verdict::skip)
      by_way[way_of_ending(cases[index])].push_back(&results[index]);
  by_way.erase("");
  std::vector<Answer> answers;
  answers.reserve(by_way.size());
  for (const auto& [way, its_results] : by_way) answers.push_back(survival_of(way, its_results));
  return answers;
}

std::vector<Answer> unloading_answers(const std::vector<Case>& cases, Engine& engine, unsigned jobs) {
  std::vector<Answer> answers;
  for (const Part* driver : engine.subject().with_role(Role::driver)) {
    std::vector<Case> closing_cases;
    for (const Case& one : cases)
      if (one.has_binding(Binding::direct) && one.has_step(StepClass::closes) && !wants_idle_driver(one) &&
          participants_for(one, engine.subject()).drivers == std::vector{driver})
        closing_cases.emplace_back(one).assume_unloadable = true;
    std::vector<Judgement> judgements(closing_cases.size());
    in_parallel(closing_cases.size(), jobs,
                [&](std::size_t index) { judgements[index] = judge(engine.run(closing_cases[index])); });
    if (!closing_cases.empty()) answers.push_back(unloading_of(*driver, judgements));
  }
  return answers;
}

}  // namespace clshutdown
