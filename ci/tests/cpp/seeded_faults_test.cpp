// Each rule fails on a seeded fault and passes without it, and each fault is one cause that leads to its
// seed.
#include <set>
#include <sstream>

#include "engine/seeded_subjects.hpp"
#include "results/causes.hpp"
#include "results/experiments.hpp"
#include "suite.hpp"

namespace clshutdown {
namespace {

struct Seeded : SeededSubject {
  std::string label;
};

std::vector<Seeded> faults_here() {
  std::vector<Seeded> faults;
  for (const SeededSubject& fault : seeded_subjects(os::system)) {
    std::string label = compose("{}_{}", name_of(fault.role), fault.name.substr(fault.name.find(':') + 1));
    std::ranges::replace(label, '-', '_');
    faults.push_back({fault, label});
  }
  return faults;
}

void PrintTo(const Seeded& fault, std::ostream* out) { *out << fault.label; }

// In the mocks' sources a function begins on a line that is not indented, and none of its body's lines does.
std::string source_around(const Frame& frame) {
  std::string function;
  std::uint32_t number = 0;
  std::istringstream file(read_text(to_path(frame.file), 1));
  for (std::string line; std::getline(file, line);) {
    const bool begins_one = line.find_first_not_of(" }") == 0;
    if (++number > frame.line && begins_one) break;
    if (begins_one) function.clear();
    function += line;
  }
  return function;
}

bool leads_to_seed(const Cause& cause, const Seeded& fault) {
  const std::string enumerator = fault.label.substr(fault.label.find('_') + 1);
  for (const Stack& stack : cause.finding.diagnosis.stacks)
    for (const Frame& frame : stack.frames)
      if (frame.in_subject && frame.file.find("mock_icd") != std::string::npos &&
          source_around(frame).find(enumerator + ")") != std::string::npos)
        return true;
  return false;
}

std::vector<Cause> causes_in(const Case& definition, const Judgement& judgement, Engine& engine) {
  Results results;
  results.cases.push_back(result_for(definition));
  results.cases[0].add(judgement);
  find_needs(results, {definition}, engine, 1);
  find_causes(results);
  for (Cause& cause : results.causes) trace_cause(cause, results.cases[0], definition, engine);
  return results.causes;
}

class Fault : public testing::TestWithParam<Seeded> {};

TEST_P(Fault, IsCaughtByItsRuleAndIsOneCause) {
  const Seeded& fault = GetParam();
  Engine engine(fault.options);
  const Judgement with = fault.try_out(engine, shipped_cases());
  ASSERT_TRUE(fault.is_caught_in(with)) << name_of(with.verdict) << " " << with.reason;
  EXPECT_GE(with.verdict, Verdict::warn);
  for (const Finding& finding : with.findings)
    EXPECT_EQ(finding.blame, blame_for(fault.role)) << finding.rule << " blames " << name_of(finding.blame);

  std::vector<Cause> causes = causes_in(fault.case_among(shipped_cases()), with, engine);
  // A library can mind a refusal only if it calls late, which is a cause of its own.
  if (fault.case_id.starts_with("library.refused"))
    std::erase_if(causes, [](const Cause& cause) { return cause.finding.rule == "no-late-calls"; });
  // Windows has detached the layers before this one ends them at exit, which is a second mistake.
  const bool errs_twice =
      os::system == System::on_windows && fault.label == "loader_routes_into_ended_layers";
  ASSERT_EQ(causes.size(), errs_twice ? 2U : 1U) << causes.front().id << " and " << causes.back().id;
  // On Windows an inlined function has no frame, and hides the line of its caller.
  if (os::system == System::on_linux) {
    EXPECT_EQ(leads_to_seed(causes[0], fault), fault.off_stack == OffStack::no)
        << causes[0].id << ": the fault's row has `off_stack` if, and only if, no stack leads to the seed";
  }
}

INSTANTIATE_TEST_SUITE_P(Seeded, Fault, testing::ValuesIn(faults_here()),
                         [](const auto& about) { return about.param.label; });

TEST(Rules, EachHasASeededFault) {
  // These need Valgrind or a sanitizer in the child; test_checkers.py shows them failing with each.
  const std::vector<std::string> unseeded = rule_ids(RuleClass::needs_checker);
  std::set<std::string> proven(unseeded.begin(), unseeded.end());
  // Only a client can break these; test_green_is_earned.py, test_blame.py and test_watch.py have one for
  // each.
  for (const std::string& rule : rule_ids(RuleClass::needs_scenario)) proven.insert(rule);
  for (const System system : values_of<System>())
    for (const SeededSubject& fault : seeded_subjects(system)) proven.insert(fault.rule);
  const std::vector<std::string> ids = rule_ids();
  EXPECT_EQ(proven, std::set(ids.begin(), ids.end()));
}

// A case that shows a fault may not even skip without it.
TEST(ModelLoader, PassesOrSkipsEveryCaseEvenStrictly) {
  std::set<std::string> must_pass;
  for (const SeededSubject& fault : seeded_subjects(os::system)) must_pass.insert(fault.case_id);
  std::vector<Case> cases = select_cases(shipped_cases(), {"*"}, os::system);
  std::erase_if(
      cases, [](const Case& one) { return one.has_binding(Binding::static_subject) || one.runs_program(); });
  std::vector<Judgement> judgements(cases.size());
  in_parallel(cases.size(), 2,
              [&](std::size_t index) { judgements[index] = judge(run_on_model(cases[index]), true); });
  for (std::size_t index = 0; index < cases.size(); ++index) {
    const Judgement& judgement = judgements[index];
    const bool may_skip = must_pass.erase(cases[index].id) == 0;
    const bool has_an_old_layer = judgement.reason.find("(old") != std::string::npos;
    EXPECT_EQ(name_of(judgement.verdict), may_skip && has_an_old_layer ? "skip" : "pass")
        << cases[index].id << ": " << judgement.reason;
  }
  EXPECT_EQ(must_pass, std::set<std::string>{});
}

}  // namespace
}  // namespace clshutdown
