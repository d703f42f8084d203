// Each rule on small hand-built journals: held, not applicable, and every way of being broken.
#include <set>

#include "hand_built.hpp"
#include "storage/journal_file.hpp"

namespace clshutdown {
namespace {

using enum Entry;

struct Example {
  std::string rule;
  std::string outcome;  // "held", "not applicable", or the kind and the blamed module
  void (*write)(HandBuilt&);
};

std::string outcome_of(const Example& example) {
  HandBuilt built;
  example.write(built);
  const History history(built.journal);
  const Outcome outcome = find_rule(example.rule)->check(history);
  if (!outcome.is_broken()) return outcome.applies ? "held" : "not applicable";
  const Violation& violation = outcome.violations.front();
  EXPECT_EQ(describe(violation, history).find_first_of("{}"), std::string::npos);
  return std::string(violation.name()) + " by " + history.name(violation.blamed);
}

#define WRITE [](HandBuilt & j)
const std::vector<Example> examples = {
#include "client_examples.inc"
#include "rule_examples.inc"
};
#undef WRITE

TEST(Rules, EachExampleHasItsOutcome) {
  for (const Example& example : examples) EXPECT_EQ(outcome_of(example), example.outcome) << example.rule;
}

TEST(Rules, TheExamplesShowEveryRuleInEveryWay) {
  std::set<std::string> shown;
  for (const Example& example : examples) {
    const std::string kind = example.outcome.substr(0, example.outcome.find(" by "));
    shown.insert({kind, example.rule + ": " + (kind == example.outcome ? kind : "broken")});
  }
  for (const FindingKind& kind : all_kinds()) {
    EXPECT_TRUE(shown.contains(kind.name)) << kind.name;
    EXPECT_EQ(find_kind(kind.name), &kind) << kind.name << " is defined twice";
  }
  for (const std::string& rule : rule_ids()) {
    EXPECT_TRUE(shown.contains(rule + ": held") && shown.contains(rule + ": broken")) << rule;
    const bool always_applies = rule == "ends-cleanly" || rule == "no-call-into-dead-code";
    EXPECT_NE(shown.contains(rule + ": not applicable"), always_applies) << rule;
  }
}

TEST(Rules, AJournalWithTwoRealDriversAndNoScenarioIsJudged) {
  HandBuilt built;
  const Module second = built.module(Role::driver, "second");
  built.modules().edit(built.driver).real = built.modules().edit(second).real = true;
  built.start();
  built.exit();
  const auto judge_stored = [&] { return judge(read_journal(write_journal({built.journal}), "j")); };
  EXPECT_EQ(name_of(judge_stored().verdict), "pass");

  const Module libc = built.modules().adopt("/lib/libc.so.6");
  built.add(Module::none, Faulted{.signal = 6, .fatal = true, .place = {.module = libc, .offset = 0x10}});
  built.add(second, FrameSeen{{.module = second, .offset = 0x20}});
  built.journal.ending = {.how = Ending::How::signalled, .status = 6};
  const Finding finding = judge_stored().findings.at(0);
  EXPECT_EQ(finding.module, "second");
  EXPECT_EQ(finding.message, "the process crashed during exit: SIGABRT at libc.so.6+0x10");
}

}  // namespace
}  // namespace clshutdown
