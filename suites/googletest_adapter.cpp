// Makes each case a GoogleTest case. The subject comes from CLSHUTDOWN_LOADER, CLSHUTDOWN_DRIVER,
// CLSHUTDOWN_LAYER and CLSHUTDOWN_BASELINE, which mean what the options of those names do.
#include <gtest/gtest.h>

#include "baseline/baseline.hpp"
#include "engine/engine.hpp"
#include "engine/installation.hpp"
#include "results/causes.hpp"
#include "scenario/selection.hpp"
#include "text/compose.hpp"
#include "wording/cause_words.hpp"
#include "wording/explanation.hpp"

namespace clshutdown {
namespace {

std::string setting(const char* name) { return os::environment()[compose("CLSHUTDOWN_{}", name)]; }

std::vector<std::string> given(const char* name) {
  return setting(name).empty() ? std::vector<std::string>{} : std::vector{setting(name)};
}

Engine& engine() {
  static Engine one({.loader = setting("LOADER"), .drivers = given("DRIVER"), .layers = given("LAYER")});
  return one;
}

const Baseline& baseline() {
  static const Baseline one(given("BASELINE"));
  return one;
}

TEST(subject, has_its_features) {
  Results results = results_for(engine().subject());
  baseline().apply(results);
  EXPECT_TRUE(results.missing_features.empty()) << describe_features(results);
}

class CaseTest : public testing::Test {
 public:
  explicit CaseTest(Case to_run) : definition(std::move(to_run)) {}

  void TestBody() override {
    const Evidence evidence = engine().run(definition);
    CaseResult result = result_for(definition);
    result.add(judge(evidence));
    baseline().apply(result);
    Results results = results_for(engine().subject());
    results.cases = {result};
    find_causes(results);
    for (Cause& cause : results.causes)
      if (cause.finding.known.empty()) trace_cause(cause, result, definition, engine());
    const std::string explanation = describe_causes(results, {}, false) +
                                    explain_findings(result, {evidence.journal}) +
                                    describe_gone(result, results.again(result));
    for (const std::string& change : baseline().changed_answers(results)) ADD_FAILURE() << one_line(change);
    if (result.fails_the_run(false) || result.is_untested())
      FAIL() << describe_subject(results) << "\n" << explanation << one_line(result.reason);
    if (result.verdict == Verdict::skip || result.verdict == Verdict::inconclusive)
      GTEST_SKIP() << name_of(result.verdict) << ": " << one_line(result.reason);
    std::cout << explanation;
  }

 private:
  Case definition;
};

// A "-" would begin the negative part of a filter.
std::string test_name(std::string text) {
  std::ranges::replace(text, '-', '_');
  return text;
}

}  // namespace
}  // namespace clshutdown

int main(int count, char** arguments) try {
  using namespace clshutdown;
  os::start_program(count, arguments);
  os::supervise(remove_stale_private_folders);
  testing::InitGoogleTest(&count, arguments);
  for (const Case& one :
       select_cases(load_cases({data_folder("scenarios")}, os::system), {"*"}, os::system)) {
    if (one.subject_client() != nobody) continue;
    if (needs_a_pattern(one)) continue;
    const std::string family = family_of(one.id);
    testing::RegisterTest(test_name(family).c_str(), test_name(one.id.substr(family.size() + 1)).c_str(),
                          nullptr, nullptr, __FILE__, __LINE__, [one] { return new CaseTest(one); });
  }
  return RUN_ALL_TESTS();
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return clshutdown::bad_input;
}
