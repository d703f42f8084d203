// Each known mistake on a journal that proves it, and on one that only resembles that.
#include "diagnosis/mistakes.hpp"

#include "hand_built.hpp"

namespace clshutdown {
namespace {

using enum Entry;

struct MistakeExample {
  std::string name;
  void (*write)(HandBuilt&, bool is_proven);
};

void crash_through(HandBuilt& j, FaultSite site, Module target, std::uint32_t thread = 0) {
  j.add(j.loader,
        Faulted{.signal = 11,
                .address = 0xdead0000,
                .fatal = true,
                .site = site,
                .target = target,
                .place = {j.loader}},
        thread);
  j.journal.ending = {.how = Ending::How::signalled, .status = 11};
}

// A library that calls another loader.
Module second_client(HandBuilt& j, Module& copy) {
  copy = j.module(Role::loader, "copy");
  const Module library = j.module(Role::library, "library");
  j.modules().edit(library).binding = Binding::opened;
  j.modules().edit(library).source = copy;
  return library;
}

void crash_on_thread(HandBuilt& j, std::uint32_t thread) {
  j.add(j.driver, Faulted{.signal = 11, .fatal = true, .place = {j.driver}}, thread);
  j.journal.ending = {.how = Ending::How::signalled, .status = 11};
}

const std::vector<MistakeExample> mistake_examples = {
    {"opens-another-loader",
     [](HandBuilt& j, bool is_proven) {
       const Module copy = j.module(Role::loader, "copy");
       j.add(copy, LoadRequested{is_proven ? j.loader : j.driver});
       j.crash(j.loader);
     }},
    {"ignores-refused-set",
     [](HandBuilt& j, bool is_proven) {
       j.begin(clGetPlatformIDs);
       j.add(j.driver, DataSet{.platform = 7, .has_data = true, .code = -6});
       if (!is_proven) j.add(j.loader, FailureInjected{fallible(FailurePoint::allocation), 1});
       j.crash(j.loader);
     }},
    {"frees-shared-data",
     [](HandBuilt& j, bool is_proven) {
       Module copy{};
       const Module library = second_client(j, copy);
       j.start();
       j.add(library, CallBegan{clGetPlatformIDs, library});
       if (is_proven) j.add(j.driver, DataSet{.platform = 7, .has_data = true});
       j.add(library, CallEnded{clGetPlatformIDs});
       j.send();
       crash_through(j, FaultSite::freed_memory, copy);
     }},
    {"frees-under-a-call",
     [](HandBuilt& j, bool is_proven) {
       j.start();
       j.add(j.host, CallBegan{clFlush, j.host, j.driver, 1}, 1);
       j.exit();
       if (is_proven) j.add(j.loader, Finalising{true});
       crash_through(j, FaultSite::freed_memory, j.loader, 1);
     }},
    {"shares-a-layer",
     [](HandBuilt& j, bool is_proven) {
       Module copy{};
       const Module library = second_client(j, copy);
       j.start();
       j.add(library, CallBegan{clGetPlatformIDs, library});
       j.add(j.layer, LayerInitialised{.with_properties = true});
       j.add(library, CallEnded{clGetPlatformIDs});
       j.send();
       if (is_proven) j.pass(j.layer);
       crash_through(j, FaultSite::unloaded_code, copy);
     }},
    {"unloads-rejected-driver",
     [](HandBuilt& j, bool is_proven) {
       j.begin(clGetPlatformIDs);
       j.add(j.loader, UnloadRequested{j.driver});
       j.end(clGetPlatformIDs, 0);
       if (!is_proven) j.add(j.host, PlatformSeen{j.driver, 7});
       crash_through(j, FaultSite::unloaded_code, j.driver, 1);
     }},
    {"unloads-under-exit",
     [](HandBuilt& j, bool is_proven) {
       j.start();
       j.exit();
       j.add(j.loader, UnloadRequested{j.layer, true}, is_proven ? 1 : 0);
       crash_through(j, FaultSite::unloaded_code, j.layer);
     }},
    {"leaves-a-layer-behind",
     [](HandBuilt& j, bool is_proven) {
       j.start();
       j.closed();
       j.add(j.layer, LayerEnding{!is_proven});
       crash_through(j, FaultSite::unloaded_code, j.loader);
     }},
    {"races-with-itself",
     [](HandBuilt& j, bool is_proven) {
       j.modules().edit(j.driver).real = true;
       j.step(Op::race_stages);
       if (!is_proven) j.step(Op::build_new_kernel);
       crash_on_thread(j, is_proven ? 1 : 0);
     }},
    {"ends-under-a-call",
     [](HandBuilt& j, bool is_proven) {
       j.modules().edit(j.driver).real = true;
       j.step(Op::start_busy_thread);
       j.add(j.host, StepTaken{.hook = Hook::thread, .op = Op::launch}, 1);
       j.exit();
       crash_on_thread(j, is_proven ? 1 : 0);
     }},
    {"thread-outlives-statics",
     [](HandBuilt& j, bool is_proven) {
       j.modules().edit(j.driver).real = true;
       if (is_proven) j.exit();
       crash_on_thread(j, 1);
     }},
    {"misreads-extension-names",
     [](HandBuilt& j, bool is_proven) {
       if (is_proven) j.traits().add(DriverTrait::near_miss_name);
       j.start(true, 0);
       j.exit();
     }},
};

std::string mistake_in(const MistakeExample& example, bool is_proven) {
  HandBuilt built;
  example.write(built, is_proven);
  const Judgement judgement = judge(built.journal, nullptr);
  return judgement.findings.empty() ? "no finding" : judgement.findings[0].diagnosis.signature.mistake;
}

TEST(Mistakes, EachIsNamedOnlyWhereTheJournalProvesIt) {
  for (const Mistake& mistake : known_mistakes()) {
    const auto example = std::ranges::find_if(
        mistake_examples, [&](const MistakeExample& one) { return one.name == mistake.name; });
    ASSERT_NE(example, mistake_examples.end()) << mistake.name;
    EXPECT_EQ(mistake_in(*example, true), mistake.name);
    EXPECT_EQ(mistake_in(*example, false), "") << mistake.name;
  }
}

TEST(Mistakes, AThreadThatUsesWhatAReleaseHasFreedDoesNotOutliveStatics) {
  for (const bool has_released : {false, true}) {
    HandBuilt built;
    built.modules().edit(built.driver).real = true;
    const Entry entry = has_released ? clReleaseDevice : clFlush;
    built.add(built.host, CallBegan{entry, built.host});
    built.add(built.host, CallEnded{entry});
    built.exit();
    crash_on_thread(built, 1);
    built.add(Module::none, FreedAtWork{}, 1);
    EXPECT_EQ(judge(built.journal, nullptr).findings.at(0).diagnosis.signature.mistake,
              has_released ? "" : "thread-outlives-statics");
  }
}

TEST(Mistakes, OneNeverMakesTwoPlacesOne) {
  Signature one{.party = "loader",
                .what = used_after_free,
                .function = "end",
                .spot = "end",
                .mistake = "frees-shared-data"};
  Signature other = one;
  EXPECT_TRUE(one.explains(other));
  other.function = other.spot = "reset";
  EXPECT_FALSE(one.explains(other));
}

TEST(Blame, AProgramThatCallsADetachedDriverHasOneCause) {
  for (const System system : values_of<System>()) {
    HandBuilt built;
    built.watch();
    built.journal.header.system = system;
    built.modules().edit(built.driver).real = true;
    built.exit();
    CalledLate late{
        .entry = clReleaseContext, .hook = Hook::static_destructor, .owner = built.host, .count = 1};
    late.finalised.add(built.driver);
    built.add(built.host, late);
    built.add(built.host, CallBegan{late.entry, built.host, built.loader});
    built.crash(built.driver);
    const std::vector<Finding> findings = judge(built.journal, nullptr).findings;
    ASSERT_EQ(findings.size(), 2);
    // On Linux a finalised library may still be called, and must bear it.
    EXPECT_EQ(findings[0].module, system == System::on_windows ? "host" : "driver");
    EXPECT_EQ(findings[0].diagnosis.signature == findings[1].diagnosis.signature,
              system == System::on_windows);
  }
}

TEST(Blame, AVendorIsPreferredOnlyForTheSameFindingAlone) {
  for (const char* alone : {"leak", "crash"}) {
    HandBuilt built;
    const Module second = built.module(Role::driver, "second");
    built.modules().edit(built.driver).real = built.modules().edit(second).real = true;
    built.modules().edit(second).broken_alone = {"any"};
    built.modules().edit(second).found_alone = {alone};
    built.crash(built.driver);
    built.add(second, FrameSeen{{.module = second}});
    EXPECT_EQ(judge(built.journal, nullptr).findings.at(0).module,
              alone == std::string("crash") ? "second" : "driver");
  }
}

}  // namespace
}  // namespace clshutdown
