#include "journal/fields.hpp"
#include "journal/journal_json.hpp"
#include "storage/journal_file.hpp"
#include "suite.hpp"

namespace clshutdown {
namespace {

const std::vector<Evidence>& samples() {
  static const std::vector<Evidence> journals = {
      run_on_model(shipped("layers.late-call/two-new/icd1")),
      run_on_model(shipped("threads.first-calls/opened/icd2")),
      run_on_model(shipped("adapter.goes-first/icd1")),
      Engine({.loader = "model:trusts-dispatch-data"})
          .run(shipped("double-init.two-copies/icd2/later-closed")),
      Engine({.drivers = {"mock:leaves-a-thread"}}).run(shipped("driver.unload/launched"))};
  return journals;
}

TEST(Journal, ReadsBackToTheSameTextAndVerdict) {
  for (const Evidence& journal : samples()) {
    const std::string text = write_journal(journal);
    const Evidence again = read_journal(text, "j");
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
  for (Evidence sample : samples()) {
    auto& events = sample.journal.events;
    events.resize(History(sample.journal).first<StepTaken>()->at + 20);
    for (; !events.empty(); events.pop_back()) EXPECT_NE(name_of(judge(sample).verdict), "pass");
  }
}

TEST(Journal, ADamagedFileIsRefusedWithItsPlaceOrJudged) {
  std::mt19937 random(3);
  std::size_t judged = 0;
  for (const Evidence& sample : samples()) {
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
  for (int round = 0; round < 500; ++round) {
    const Evidence& sample = samples()[random() % samples().size()];
    Evidence changed{{sample.journal.header, {}, sample.journal.ending}, sample.scenario};
    const std::size_t modules = sample.journal.header.modules.size() + 1;
    for (const auto& event : sample.journal.events) {
      Record record{};
      if (random() % 4 == 0) {
        for (int change = 0; change < 4; ++change) record.fields[random() % 16] = random() % 3;
        add_if_sound(changed.journal, static_cast<Kind>(random() % event_definitions.size()),
                     static_cast<Module>(random() % modules), random() % 2, record.fields);
        continue;
      }
      read_event(json_of(*event, sample.journal.header), changed.journal);
    }
    for (const Finding& finding : judge(changed).findings)
      ASSERT_FALSE(describe(*changed.journal.events.at(finding.event), changed.journal.header).empty());
  }
}

TEST(Journal, BytesThatAreNotTextAreStoredAsText) {
  Evidence sample = samples()[0];
  sample.journal.ending.output = std::string("<a>\"\x01\xff\0z", 8);
  EXPECT_EQ(read_journal(write_journal(sample), "j").journal.ending.output,
            std::string("<a>\"\x01\xEF\xBF\xBD\0z", 10));
}

}  // namespace
}  // namespace clshutdown
