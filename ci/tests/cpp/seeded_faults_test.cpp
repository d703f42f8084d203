// Each rule fails on a seeded fault and passes without it, and each fault is one cause that leads to its
// seed.
#include <set>
#include <sstream>

#include "engine/seeded_subjects.hpp"
#include "results/causes.hpp"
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
    std::replace(label.begin(), label.end(), '-', '_');
    faults.push_back({fault, label});
  }
  return faults;
}

void PrintTo(const Seeded& fault, std::ostream* out) { *out << fault.label; }

// The function that holds each of these is not running at the moment that the finding is about.
constexpr std::string_view beyond_any_stack =
    " loader_unloads_every_driver loader_trusts_the_extension_name loader_skips_the_extension_name "
    "loader_matches_a_longer_name loader_asks_one_platform loader_keeps_drivers loader_keeps_layers "
    "loader_trusts_dispatch_data loader_ignores_refused_set loader_leaves_old_layers_behind "
    "loader_fakes_late_success loader_leaves_errcode_unset loader_forgets_one_entry "
    "loader_never_ends_layers loader_ignores_legacy_switch loader_knows_one_spelling "
    "loader_drops_old_layers loader_ignores_unloading_switch loader_sets_data_once loader_stub_succeeds "
    "loader_skips_khr_icd_check loader_stops_at_a_bad_driver loader_hands_out_icd_functions "
    "loader_leaks_tables loader_swallows_releases loader_refuses_valid_calls loader_refuses_foreign_data "
    "loader_succeeds_without_platforms loader_stops_after_one_layer loader_asks_first_platform_for_all "
    "loader_accepts_null_objects loader_defaults_to_second_platform loader_forgets_to_start "
    "loader_overfills_platform_list loader_takes_disabled_drivers loader_takes_any_value_as_true "
    "loader_stops_at_failed_deinit loader_unloads_under_exit loader_keeps_instances "
    "loader_takes_any_layer_version loader_starts_200_the_old_way driver_uses_freed_state "
    "driver_drops_late_work driver_stale_root_device driver_ignores_second_set driver_bare_events "
    "driver_half_tagged driver_races_for_devices driver_loses_its_compiler driver_crashes_in_quick_exit "
    "layer_loses_its_state ";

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
  find_causes(results);
  for (Cause& cause : results.causes) trace_cause(cause, results.cases[0], definition, engine);
  return results.causes;
}

class Fault : public testing::TestWithParam<Seeded> {};

TEST_P(Fault, IsCaughtByItsRuleAndOnlyWhenPresent) {
  const Seeded& fault = GetParam();
  const Case& definition = shipped(fault.case_id);
  Engine engine(fault.options);
  const Judgement with = judge(engine.run(definition), true);
  EXPECT_EQ(name_of(with.verdict), "fail") << with.reason;
  ASSERT_TRUE(breaks(with, fault.rule));
  for (const Finding& finding : with.findings)
    EXPECT_TRUE(fault.label.starts_with(name_of(finding.blame)))
        << finding.rule << " blames " << name_of(finding.blame);

  const std::vector<Cause> causes = causes_in(definition, with, engine);
  // Windows has detached the layers before this one ends them at exit, which is a second mistake.
  const bool errs_twice =
      os::system == System::on_windows && fault.label == "loader_routes_into_ended_layers";
  ASSERT_EQ(causes.size(), errs_twice ? 2U : 1U) << causes.front().id << " and " << causes.back().id;
  // On Windows an inlined function has no frame, and hides the line of its caller.
  if (os::system == System::on_linux &&
      beyond_any_stack.find(" " + fault.label + " ") == std::string_view::npos) {
    EXPECT_TRUE(leads_to_seed(causes[0], fault)) << causes[0].id;
  }

  const Judgement without = judge(run_on_model(definition), true);
  EXPECT_EQ(name_of(without.verdict), "pass") << without.reason;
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
