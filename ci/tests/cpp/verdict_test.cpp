// A run that is no evidence never passes, and one that is gets the verdict that its findings call for.
#include <cstring>

#include "results/results.hpp"
#include "suite.hpp"

namespace clshutdown {
namespace {

std::string verdict_of(const Evidence& run) { return name_of(judge(run).verdict); }

void forget(Evidence& run, Kind kind, std::size_t before = SIZE_MAX) {
  for (const auto& event : std::vector(run.journal.events))
    if (event->kind == kind && event->at < before)
      replace_event(run.journal, *event, Module::none, Unwritten{});
}

Evidence with_fault(const char* loader, const Case& definition) {
  return Engine({.loader = loader}).run(definition);
}

TEST(Verdict, AnotherFileInTheLoadersPlaceIsInconclusiveEvenIfItCrashes) {
  Evidence run = with_fault("model:reads-freed-list", shipped("exit.clean/return/icd1"));
  ASSERT_EQ(verdict_of(run), "fail");
  ++run.journal.header.modules.edit(module_of(run, the_loader)).fingerprint;
  EXPECT_EQ(verdict_of(run), "inconclusive");
  EXPECT_TRUE(judge(run).findings.empty());
}

TEST(Verdict, AnOrderThatDidNotHappenIsInconclusive) {
  Evidence run = run_on_model(shipped("static-release.cache-outlives-loader/icd2"));
  ASSERT_EQ(verdict_of(run), "pass");
  EXPECT_EQ(judge(run).observations.at("late clReleaseKernel"), "-59");
  std::ranges::reverse(run.scenario->order);
  EXPECT_EQ(judge(run).reason,
            "the journal does not show \"loader finalised\" after \"cache static-destructor\"");
}

TEST(Verdict, ALoaderThatStaysMappedIsNoPassEvenWithoutAnOrderKey) {
  Evidence run = run_on_model(cases_of("[host]\nmain = ['enumerate', 'close loader']")[0]);
  ASSERT_EQ(verdict_of(run), "pass");
  EventOf<CloseEnded> close = *History(run.journal).first<CloseEnded>();
  close.mapped.add(module_of(run, the_loader));
  replace_event<CloseEnded>(run.journal, close, close.module, close);
  EXPECT_EQ(verdict_of(run), "skip");
  EXPECT_TRUE(judge(run).reason.starts_with("loader stayed mapped, because"));
}

TEST(Verdict, AHookThatNeverRanIsInconclusive) {
  Evidence run =
      run_on_model(cases_of("[host]\nmain = ['create context']\nlate-atexit = ['release all']")[0]);
  forget(run, Kind::HookBegan);
  EXPECT_EQ(verdict_of(run), "inconclusive");
}

TEST(Verdict, AStepWithNothingToActOnIsInconclusive) {
  EXPECT_EQ(verdict_of(run_on_model(cases_of("[host]\nmain = ['enumerate', 'release kernel']")[0])),
            "inconclusive");
}

TEST(Verdict, WhatTheProbeCannotWatchIsNeverAPass) {
  for (const Instrument means : values_of<Instrument>()) {
    Evidence run = run_on_model(shipped("exit.clean/return/icd1"));
    run.journal.add(module_of(run, the_loader), CannotObserve{means});
    EXPECT_EQ(verdict_of(run), "inconclusive");
  }
}

TEST(Verdict, AProcessThatVanishesInADetachFailsWhateverItsStatus) {
  Evidence run = run_on_model(shipped("exit.clean/return/icd1"));
  run.journal.events.resize(History(run.journal).first<Finalising>(module_of(run, the_loader))->at + 1);
  EXPECT_TRUE(breaks(judge(run), "ends-cleanly"));
}

TEST(Verdict, AClientsOwnRequestForIcd2FunctionsDoesNotMakeTheLoaderIcd2) {
  Evidence run = with_fault("model:hands-out-icd-functions",
                            cases_of("needs = 'icd2'\n[host]\nmain = ['look up icd functions']")[0]);
  run.journal.header.features = {};
  forget(run, Kind::Icd2Asked, History(run.journal).first<PlatformsListed>()->at);
  EXPECT_EQ(judge(run).reason, "the loader does not support ICD2");
}

TEST(Verdict, AFailedControlRunExcusesTheDriver) {
  Evidence run = Engine({.drivers = {"mock:crashes-on-leaks"}}).run(shipped("driver.leak/launched"));
  ASSERT_EQ(verdict_of(run), "fail");
  run.journal.header.control_failure = "clBuildProgram returned -11";
  EXPECT_EQ(verdict_of(run), "inconclusive");
}

TEST(Verdict, ACrashInTheLoaderIsTheDriversUnlessTheLoaderHasEndedAndFreedIt) {
  Evidence run = Engine({.drivers = {"mock:uses-freed-state"}})
                     .run(shipped("driver.library-releases/static-destructor/launched"));
  const EventOf<Faulted> fault = *History(run.journal).crash;
  replace_event<Faulted>(run.journal, fault, module_of(run, the_loader), fault);
  EXPECT_EQ(name_of(judge(run).findings.at(0).blame), "driver");
  replace_event(run.journal, {.thread = 9}, module_of(run, the_loader), Finalising{.exiting = true});
  // Only the Linux probe tells that it was no loader that freed the memory.
  EXPECT_EQ(name_of(judge(run).findings.at(0).blame), os::system == System::on_linux ? "driver" : "loader");
  Faulted own = fault;
  own.target = module_of(run, the_loader);
  replace_event(run.journal, fault, own.target, own);
  EXPECT_EQ(name_of(judge(run).findings.at(0).blame), "loader");
}

TEST(Verdict, ASwitchFromTheCommandLineCountsAsOneFromTheScenario) {
  Engine engine({.loader = "model", .variables = {{no_unloading_switch, "1"}}});
  EXPECT_EQ(verdict_of(engine.run(shipped("unload.loader/icd2-unloadable"))), "pass");
}

TEST(Verdict, ADeviceWithoutACompilerSkipsOnlyWhatNeedsOne) {
  Engine engine({.drivers = {"mock"}, .device = 1});
  EXPECT_EQ(verdict_of(engine.run(shipped("driver.leak/created"))), "pass");
  EXPECT_EQ(judge(engine.run(shipped("driver.leak/built"))).reason, "the subject lacks a compiler");
}

TEST(Verdict, AFaultyClientPassesOnlyWithExactlyItsDeclaredFinding) {
  Evidence run = run_on_model(shipped("adapter.goes-first/icd1"));
  EXPECT_EQ(verdict_of(run), "pass");
  EXPECT_EQ(judge(run).findings.at(0).items,
            (std::set<std::string>{"context", "device", "kernel", "program"}));

  Evidence undeclared = run;
  undeclared.scenario->expects.clear();
  EXPECT_EQ(verdict_of(undeclared), "warn");
  forget(run, Kind::ReleaseDropped);
  EXPECT_EQ(verdict_of(run), "inconclusive");
}

TEST(Verdict, AScenariosLevelLowersACrashAtItsPlannedPointAlone) {
  Evidence run = with_fault("model:reads-freed-list", shipped("exit.clean/return/icd1"));
  run.scenario->crash_level = CrashLevel::advisory;
  EXPECT_EQ(verdict_of(run), "fail");
  run.scenario->excuses = {{Op::return_from_main}};
  EXPECT_EQ(verdict_of(run), "warn");
  EXPECT_EQ(name_of(judge(run, true).verdict), "fail");
  run.scenario->crash_level = CrashLevel::observation;
  EXPECT_EQ(verdict_of(run), "pass");
  EXPECT_EQ(judge(run).observations.at("ending"), "crash");
  // Not one that comes before the scenario's point.
  run.scenario->order = {{the_loader, Moment::unmapped}};
  EXPECT_EQ(verdict_of(run), "fail");
}

TEST(Verdict, UnloadingDuringExitFailsOnWindowsAndOnLinuxWarnsIfItUnmaps) {
  Evidence run = with_fault("model:unloads-during-exit", shipped("exit.clean/return/icd2-unloadable"));
  run.journal.header.system = System::on_windows;
  EXPECT_EQ(verdict_of(run), "fail");
  run.journal.header.system = System::on_linux;
  EXPECT_EQ(verdict_of(run), History(run.journal).first<UnmappedAtExit>() ? "warn" : "pass");
}

// Each of the loader's first allocations and library loads fails in turn, wherever FAILURE stands.
void expect_no_finding_under_any_failure(const std::string& body) {
  int judged = 0;
  for (const char* point : {"allocation", "library-load"})
    for (int spared = 0; spared < 8; ++spared) {
      std::string text = body;
      text.replace(text.find("FAILURE"), std::strlen("FAILURE"),
                   compose("'fail {}'", point) + (spared == 0 ? "" : compose(", 'spare {}'", spared)));
      const Judgement judgement = judge(run_on_model(cases_of(text)[0]));
      judged += judgement.verdict == Verdict::pass ? 1 : 0;
      for (const Finding& finding : judgement.findings) ADD_FAILURE() << finding.message << " in\n" << text;
    }
  EXPECT_GT(judged, 2);
}

TEST(Verdict, ALayerThatIsAnnouncedTwiceMayTakeItsSecondPlaceAfterAFailure) {
  expect_no_finding_under_any_failure(
      "layers = ['new listed-twice', 'new']\n[host]\nmain = [FAILURE, 'enumerate']");
}

TEST(Verdict, AnEndingLayerIsOwedNoPlatformOfAnotherLoader) {
  expect_no_finding_under_any_failure(R"(
    layers = ['new']
    [host]
    main = [FAILURE, 'open other', 'call other', 'enumerate', 'close other']
    [library.other]
    loader = 'opened copy'
    run = ['open loader', 'enumerate']
    destructor-function = ['close loader'])");
}

TEST(Verdict, TheModelTakesALayerAfterALoadInWhichItFailed) {
  expect_no_finding_under_any_failure(R"(
    layers = ['new']
    env = { OCL_ICD_FORCE_LEGACY_TERMINATION = '1' }
    [host]
    main = [FAILURE, 'open loader', 'enumerate', 'close loader', 'open loader', 'enumerate'])");
}

// With legacy termination no instance is ever destroyed.
TEST(Verdict, ALoaderIsNotBlamedWhenTheMockRunsOutOfInstances) {
  const Evidence run = run_on_model(cases_of(R"(
    drivers = ['icd2 instances']
    env = { OCL_ICD_FORCE_LEGACY_TERMINATION = '1' }
    [host]
    main = ['repeat 40', 'open loader', 'enumerate', 'close loader', 'end repeat'])")[0]);
  ASSERT_NE(History(run.journal).first<FailureInjected>(), nullptr);
  for (const Finding& finding : judge(run).findings) ADD_FAILURE() << finding.message;
}

TEST(Verdict, TheMockWaitsForNoThreadThatItsCallerHoldsUp) {
  const std::string library = "main = ['open one', 'call one']\n[library.one]\nloader = 'opened'\n";
  for (const std::string& body :
       {library + "constructor = ['enumerate']", library + "destructor-function = ['enumerate']",
        std::string("main = ['start thread']\nthread = ['measure']\nthread-local = ['enumerate']")}) {
    const Case definition = cases_of("drivers = ['icd2 thread']\n[host]\nloader = 'opened'\n" + body)[0];
    const Judgement judgement = judge(run_on_model(definition));
    EXPECT_EQ(name_of(judgement.verdict), "pass") << judgement.reason << "\n" << body;
  }
}

TEST(Verdict, RepeatsKeepTheWorstAndCountIt) {
  const Judgement crash = judge(with_fault("model:reads-freed-list", shipped("exit.clean/return/icd1")));
  CaseResult result;
  for (const Judgement& run : {Judgement{Verdict::pass}, crash, Judgement{Verdict::pass}, crash})
    result.add(run);
  EXPECT_EQ(name_of(result.verdict), "fail");
  EXPECT_EQ(result.worst_runs, 2);
  EXPECT_EQ(result.runs, 4);
  EXPECT_EQ(result.shown, 1);
  EXPECT_EQ(result.findings.size(), crash.findings.size());
}

}  // namespace
}  // namespace clshutdown
