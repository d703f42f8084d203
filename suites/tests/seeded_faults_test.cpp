// Each rule fails on a seeded fault and passes without it.
#include <set>

#include "suite.hpp"

namespace clshutdown {
namespace {

struct Seeded {
  SubjectOptions subject;
  std::string label;
  std::string rule;
  std::string case_id;
  Systems systems;
};

std::vector<Seeded> all_faults() {
  std::vector<Seeded> all;
  const auto add = [&](const auto& faults, const std::string& kind, Role role) {
    for (const auto& fault : faults) {
      all.push_back({{.loader = "model"},
                     compose("{}_{}", name_of(role), fault.name),
                     fault.caught_by,
                     fault.shown_by,
                     fault.systems});
      SubjectOptions& subject = all.back().subject;
      const std::string name = kind + ":" + fault.name;
      if (role == Role::loader) subject.loader = name;
      if (role == Role::driver) subject.drivers = {name};
      if (role == Role::layer) subject.layers = {name};
      std::replace(all.back().label.begin(), all.back().label.end(), '-', '_');
    }
  };
  add(loader_faults, "model", Role::loader);
  add(driver_faults, "mock", Role::driver);
  add(layer_faults, "mock", Role::layer);
  return all;
}

std::vector<Seeded> faults_here() {
  std::vector<Seeded> faults = all_faults();
  std::erase_if(faults, [](const Seeded& fault) { return !includes(fault.systems, os::system); });
  return faults;
}

void PrintTo(const Seeded& fault, std::ostream* out) { *out << fault.label; }

class Fault : public testing::TestWithParam<Seeded> {};

TEST_P(Fault, IsCaughtByItsRuleAndOnlyWhenPresent) {
  const Seeded& fault = GetParam();
  const Case& definition = shipped(fault.case_id);
  const Judgement with = judge(Engine(fault.subject).run(definition), true);
  EXPECT_EQ(name_of(with.verdict), "fail") << with.reason;
  ASSERT_TRUE(breaks(with, fault.rule));
  for (const Finding& finding : with.findings)
    EXPECT_TRUE(fault.label.starts_with(name_of(finding.blame)))
        << finding.rule << " blames " << name_of(finding.blame);

  const Judgement without = judge(run_on_model(definition), true);
  EXPECT_EQ(name_of(without.verdict), "pass") << without.reason;
}

INSTANTIATE_TEST_SUITE_P(Seeded, Fault, testing::ValuesIn(faults_here()),
                         [](const auto& about) { return about.param.label; });

TEST(Rules, EachHasASeededFault) {
  // These need Valgrind or a sanitizer in the child; test_checkers.py shows them failing with each.
  const std::vector<std::string> unseeded = rule_ids(RuleClass::needs_checker);
  std::set<std::string> proven(unseeded.begin(), unseeded.end());
  // Only a scenario can break these; test_green_is_earned.py and test_blame.py have one for each.
  for (const std::string& rule : rule_ids(RuleClass::needs_scenario)) proven.insert(rule);
  for (const Seeded& fault : all_faults()) proven.insert(fault.rule);
  const std::vector<std::string> ids = rule_ids();
  EXPECT_EQ(proven, std::set(ids.begin(), ids.end()));
}

TEST(ModelLoader, PassesOrSkipsEveryCaseEvenStrictly) {
  const std::vector<Case> cases = select_cases(shipped_cases(), {"*"}, os::system);
  std::vector<Judgement> judgements(cases.size());
  in_parallel(cases.size(), 2, [&](std::size_t index) {
    if (!cases[index].has_binding(Binding::static_subject))
      judgements[index] = judge(run_on_model(cases[index]), true);
  });
  std::size_t passed = 0;
  for (std::size_t index = 0; index < cases.size(); ++index) {
    if (cases[index].has_binding(Binding::static_subject)) continue;
    const Judgement& judgement = judgements[index];
    passed += judgement.verdict == Verdict::pass ? 1 : 0;
    EXPECT_TRUE(judgement.verdict == Verdict::pass || judgement.reason.find("(old") != std::string::npos)
        << cases[index].id << ": " << name_of(judgement.verdict) << " " << judgement.reason;
  }
  EXPECT_GE(passed, 400);
}

}  // namespace
}  // namespace clshutdown
