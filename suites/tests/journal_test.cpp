#include "suite.hpp"

namespace clshutdown {
namespace {

const std::vector<Journal>& samples() {
  static const std::vector<Journal> journals = {
      run_on_model(shipped("layers.late-call/two-new/icd1")),
      run_on_model(shipped("threads.first-calls/opened/icd2")),
      run_on_model(shipped("adapter.goes-first/icd1")),
      Engine({.loader = "model:trusts-dispatch-data"})
          .run(shipped("double-init.two-copies/icd2/later-closed")),
      Engine({.driver = "mock:leaves-a-thread"}).run(shipped("driver.unload/launched"))};
  return journals;
}

TEST(Journal, ReadsBackToTheSameTextAndVerdict) {
  for (const Journal& journal : samples()) {
    const std::string text = write_journal(journal);
    const Journal again = read_journal(text, "j");
    EXPECT_EQ(write_journal(again), text);
    EXPECT_EQ(judge(again).verdict, judge(journal).verdict);
    EXPECT_EQ(judge(again).observations, judge(journal).observations);
  }
}

TEST(Journal, ATruncatedFileIsNeverJudged) {
  std::mt19937 random(2);
  const std::string text = write_journal(samples()[0]);
  for (int round = 0; round < 200; ++round) {
    const std::size_t length = random() % (text.size() - 1);
    EXPECT_THROW(read_journal(text.substr(0, length), "j"), InputError);
    EXPECT_THROW(read_journal(text.substr(0, text.rfind('\n', length) + 1), "j"), InputError);
  }
}

TEST(Journal, AChildThatStoppedBeforeItsEndingNeverPasses) {
  for (Journal journal : samples()) {
    journal.lines.resize(History(journal).first(Kind::step)->at + 20);
    for (; !journal.lines.empty(); journal.lines.pop_back())
      EXPECT_NE(name_of(judge(journal).verdict), "pass");
  }
}

TEST(Journal, ADamagedFileIsRefusedWithItsPlaceOrJudged) {
  std::mt19937 random(3);
  std::size_t judged = 0;
  for (const Journal& sample : samples()) {
    const std::string text = write_journal(sample);
    for (int round = 0; round < 150; ++round) try {
        judge(read_journal(damaged(text, random), "j"));
        ++judged;
      } catch (const InputError& error) {
        ASSERT_TRUE(matches("j:?*: ?*", error.what())) << error.what();
      }
  }
  EXPECT_GT(judged, 20);
}

// A subject can make its events come in any order, or write over them.
TEST(Journal, AnySoundEventsCanBeJudgedAndDescribed) {
  std::mt19937 random(4);
  for (int round = 0; round < 1500; ++round) {
    Journal journal = samples()[random() % samples().size()];
    for (int change = 0; change < 30; ++change) {
      Line& line = journal.lines[random() % journal.lines.size()];
      Event event = journal.lines[random() % journal.lines.size()];
      if (random() % 2 == 0) event.kind = static_cast<Kind>(random() % names_of<Kind>().size());
      if (random() % 4 == 0) event.module = static_cast<Module>(random() % module_count);
      if (random() % 4 == 0) event.target = static_cast<Module>(random() % module_count);
      if (is_sound(event, journal.definition)) static_cast<Event&>(line) = event;
    }
    for (const Finding& finding : judge(journal).findings)
      ASSERT_FALSE(describe(journal.lines.at(finding.event), journal).empty());
  }
}

TEST(Journal, BytesThatAreNotTextAreStoredAsText) {
  Journal journal = samples()[0];
  journal.ending.output = std::string("<a>\"\x01\xff\0z", 8);
  EXPECT_EQ(read_journal(write_journal(journal), "j").ending.output,
            std::string("<a>\"\x01\xEF\xBF\xBD\0z", 10));
}

}  // namespace
}  // namespace clshutdown
