// A crash in the suite's own code is an error, unless a subject may have brought it about.
#include "hand_built.hpp"

namespace clshutdown {
namespace {

struct OwnFault : testing::Test, HandBuilt {
  OwnFault() { start(); }
  void from(Module caller) { add(caller, FrameSeen{{caller}}); }
  Verdict verdict() const { return judge(journal, nullptr, false).verdict; }

  const Module probe = module(Role::other, "libclshutdown_probe.so");
};

TEST_F(OwnFault, InTheProbeIsAnError) {
  crash(probe);
  from(host);
  EXPECT_EQ(verdict(), Verdict::error);
}

TEST_F(OwnFault, InTheSystemWhileTheProbeCountsIsAnError) {
  step(Op::measure);
  crash(module(Role::other, "ntdll.dll"));
  EXPECT_EQ(verdict(), Verdict::error);
}

TEST_F(OwnFault, InAMockThatNobodyHasCalledIsAnError) {
  crash(driver);
  from(probe);
  EXPECT_EQ(verdict(), Verdict::error);
}

TEST_F(OwnFault, WithASubjectOnTheStackIsTheSubjects) {
  crash(probe);
  from(host);
  from(loader);
  EXPECT_EQ(verdict(), Verdict::fail);
}

TEST_F(OwnFault, InACallThatTheLoaderHasPassedOnIsTheLoaders) {
  begin(Entry::clFlush);
  crash(driver);
  from(host);
  EXPECT_EQ(verdict(), Verdict::fail);
}

TEST_F(OwnFault, InAFunctionToWhichAnExitHandlerMayHaveJumpedIsTheSubjects) {
  crash(probe);
  from(module(Role::other, "libc.so.6"));
  from(host);
  EXPECT_EQ(verdict(), Verdict::fail);
}

TEST_F(OwnFault, InUnloadedCodeIsTheLoaders) {
  crash(driver, FaultSite::unloaded_code);
  from(probe);
  EXPECT_EQ(verdict(), Verdict::fail);
}

}  // namespace
}  // namespace clshutdown
