// A run that is no evidence never passes, and one that is gets the verdict that its findings call for.
#include "results/results.hpp"
#include "suite.hpp"

namespace clshutdown {
namespace {

std::string verdict_of(const Journal& journal) { return name_of(judge(journal).verdict); }

void forget(Journal& journal, Kind kind) {
  for (Line& line : journal.lines)
    if (line.kind == kind) line = {{}, line.at};
}

Journal with_fault(const char* loader, const Case& definition) {
  return Engine({.loader = loader}).run(definition);
}

TEST(Verdict, AnotherFileInTheLoadersPlaceIsInconclusiveEvenIfItCrashes) {
  Journal journal = with_fault("model:reads-freed-list", shipped("exit.clean/return/icd1"));
  ASSERT_EQ(verdict_of(journal), "fail");
  ++journal.setup.loader_fingerprint;
  EXPECT_EQ(verdict_of(journal), "inconclusive");
  EXPECT_TRUE(judge(journal).findings.empty());
}

TEST(Verdict, AnOrderThatDidNotHappenIsInconclusive) {
  Journal journal = run_on_model(shipped("static-release.cache-outlives-loader/icd2"));
  ASSERT_EQ(verdict_of(journal), "pass");
  EXPECT_EQ(judge(journal).observations.at("late clReleaseKernel"), "-59");
  std::reverse(journal.definition.order.begin(), journal.definition.order.end());
  EXPECT_EQ(judge(journal).reason,
            "the journal does not show \"loader finalised\" after \"cache static-destructor\"");
}

TEST(Verdict, ALoaderThatStaysMappedIsInconclusiveWithoutAnyOrderKey) {
  Journal journal = run_on_model(cases_of("[host]\nmain = ['enumerate', 'close loader']")[0]);
  ASSERT_EQ(verdict_of(journal), "pass");
  for (Line& line : journal.lines)
    if (line.kind == Kind::close_ended) line.value |= bit(Module::loader);
  EXPECT_EQ(judge(journal).reason, "loader stayed mapped after it was closed");
}

TEST(Verdict, AHookThatNeverRanIsInconclusive) {
  Journal journal =
      run_on_model(cases_of("[host]\nmain = ['create context']\nlate-atexit = ['release all']")[0]);
  forget(journal, Kind::hook_began);
  EXPECT_EQ(verdict_of(journal), "inconclusive");
}

TEST(Verdict, AStepWithNothingToActOnIsInconclusive) {
  EXPECT_EQ(verdict_of(run_on_model(cases_of("[host]\nmain = ['enumerate', 'release kernel']")[0])),
            "inconclusive");
}

TEST(Verdict, WhatTheProbeCannotWatchIsNeverAPass) {
  for (std::uint32_t blindness = 0; blindness < names_of<Blindness>().size(); ++blindness) {
    Journal journal = run_on_model(shipped("exit.clean/return/icd1"));
    journal.lines.push_back(
        {{.kind = Kind::cannot_observe, .module = Module::loader, .index = blindness}, journal.lines.size()});
    EXPECT_EQ(verdict_of(journal), "inconclusive");
  }
}

TEST(Verdict, AProcessThatVanishesInADetachFailsWhateverItsStatus) {
  Journal journal = run_on_model(shipped("exit.clean/return/icd1"));
  while (journal.lines.back().kind != Kind::finalising || journal.lines.back().module != Module::loader)
    journal.lines.pop_back();
  EXPECT_TRUE(breaks(judge(journal), "ends-cleanly"));
}

TEST(Verdict, AClientsOwnRequestForIcd2FunctionsDoesNotMakeTheLoaderIcd2) {
  Journal journal = with_fault("model:hands-out-icd-functions",
                               cases_of("needs = 'icd2'\n[host]\nmain = ['look up icd functions']")[0]);
  const std::size_t listed = History(journal).first(Kind::platforms_listed)->at;
  for (Line& line : journal.lines)
    if (line.kind == Kind::icd2_asked && line.at < listed) line = {{}, line.at};
  EXPECT_EQ(judge(journal).reason, "the loader does not support ICD2");
}

TEST(Verdict, AFailedControlRunExcusesTheDriver) {
  Journal journal = Engine({.driver = "mock:crashes-on-leaks"}).run(shipped("driver.leak/launched"));
  ASSERT_EQ(verdict_of(journal), "fail");
  journal.setup.control_failure = "clBuildProgram returned -11";
  EXPECT_EQ(verdict_of(journal), "inconclusive");
}

TEST(Verdict, ACrashInTheLoaderIsTheDriversUntilTheLoaderHasEnded) {
  Journal journal = Engine({.driver = "mock:uses-freed-state"})
                        .run(shipped("driver.library-releases/static-destructor/launched"));
  Line& fault = journal.lines[History(journal).crash->at];
  fault.module = Module::loader;
  EXPECT_EQ(name_of(judge(journal).findings.at(0).blame), "driver");
  journal.lines[0] = {{.kind = Kind::finalising, .module = Module::loader, .flag = true, .thread = 9}};
  EXPECT_EQ(name_of(judge(journal).findings.at(0).blame), "loader");
}

TEST(Verdict, ASwitchFromTheCommandLineCountsAsOneFromTheScenario) {
  Engine engine({.loader = "model", .variables = {compose("{}=1", no_unloading_switch)}});
  EXPECT_EQ(verdict_of(engine.run(shipped("unload.loader/icd2-unloadable"))), "pass");
}

TEST(Verdict, ADeviceWithoutACompilerSkipsOnlyWhatNeedsOne) {
  Engine engine({.driver = "mock", .device = 1});
  EXPECT_EQ(verdict_of(engine.run(shipped("driver.leak/created"))), "pass");
  EXPECT_EQ(judge(engine.run(shipped("driver.leak/built"))).reason, "the subject lacks a compiler");
}

TEST(Verdict, AFaultyClientPassesOnlyWithExactlyItsDeclaredFinding) {
  Journal journal = run_on_model(shipped("adapter.goes-first/icd1"));
  std::string messages;
  for (const Finding& finding : judge(journal).findings) messages += finding.message + "\n";
  EXPECT_EQ(verdict_of(journal), "pass");
  for (const char* object : {"kernel", "program", "context", "device"})
    EXPECT_NE(messages.find(compose("runtime released its {} after adapter had gone", object)),
              std::string::npos);

  Journal undeclared = journal;
  undeclared.definition.expects.clear();
  EXPECT_EQ(verdict_of(undeclared), "warn");
  forget(journal, Kind::release_dropped);
  EXPECT_EQ(verdict_of(journal), "inconclusive");
}

TEST(Verdict, AScenariosLevelLowersACrash) {
  Journal journal = with_fault("model:reads-freed-list", shipped("exit.clean/return/icd1"));
  journal.definition.ceiling = Ceiling::advisory;
  EXPECT_EQ(verdict_of(journal), "warn");
  EXPECT_EQ(name_of(judge(journal, true).verdict), "fail");
  journal.definition.ceiling = Ceiling::observation;
  EXPECT_EQ(verdict_of(journal), "pass");
  EXPECT_EQ(judge(journal).observations.at("ending"), "crash");
  // Not one that comes before the scenario's point.
  journal.definition.order = {{Module::loader, Moment::unmapped}};
  EXPECT_EQ(verdict_of(journal), "fail");
}

TEST(Verdict, UnloadingDuringExitFailsOnWindowsAndWarnsOnLinux) {
  Journal journal = with_fault("model:unloads-during-exit", shipped("exit.clean/return/icd2-unloadable"));
  journal.setup.system = System::on_windows;
  EXPECT_EQ(verdict_of(journal), "fail");
  journal.setup.system = System::on_linux;
  EXPECT_EQ(verdict_of(journal), "warn");
}

TEST(Verdict, RepeatsKeepTheWorstAndCountIt) {
  const Judgement crash = judge(with_fault("model:reads-freed-list", shipped("exit.clean/return/icd1")));
  Row row;
  for (const Judgement& run : {Judgement{Verdict::pass}, crash, Judgement{Verdict::pass}, crash})
    row.add(run);
  EXPECT_EQ(name_of(row.verdict), "fail");
  EXPECT_EQ(row.worst_runs, 2);
  EXPECT_EQ(row.runs, 4);
  EXPECT_EQ(row.shown, 1);
  EXPECT_EQ(row.findings.size(), crash.findings.size());
}

}  // namespace
}  // namespace clshutdown
