// Tries the suite on this machine: sound mocks must pass, and each seeded fault must be caught by its rule.
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "engine/engine.hpp"
#include "engine/seeded_subjects.hpp"
#include "rules/observations.hpp"
#include "system/watching.hpp"
#include "wording/explanation.hpp"

namespace clshutdown {
namespace {

struct Miss {
  // Wrong if the case was judged and the rule held. It is unknown if the case says what it could not look
  // for.
  enum class Is { wrong, blind, unknown } is;
  std::string why;
};

// Nothing if the fault is caught.
std::optional<Miss> try_fault(const SeededSubject& fault, const std::vector<Case>& cases) {
  Engine engine(fault.options);
  const Judgement judgement = fault.try_out(engine, cases);
  if (fault.is_caught_in(judgement)) return std::nullopt;
  if (!is_judged(judgement.verdict)) return Miss{Miss::Is::blind, judgement.reason};
  if (judgement.observations.contains(blind_spot))
    return Miss{Miss::Is::unknown, judgement.observations.at(blind_spot)};
  return Miss{Miss::Is::wrong, "the verdict is " + name_of(judgement.verdict)};
}

ExitStatus conclude(const char* words, ExitStatus status) {
  print(compose("{} on this machine.\n", words));
  return status;
}

}  // namespace

int selftest_command(const Options& given) {
  os::catch_interruptions();
  const bool is_whole = given.patterns.empty();
  Options options{.subject = {.loader = "model"}, .patterns = given.patterns, .jobs = given.jobs};
  if (is_whole) options.patterns = {"*"};
  const Results sound = survey(options, selected_cases(options));
  const std::string wine = os::wine_version();
  print(compose("clshutdown {} on {}-bit {}{}\nSound mocks: {}\n", CLSHUTDOWN_VERSION, sound.bits,
                os::system == System::on_linux ? "Linux" : "Windows",
                wine.empty() ? "" : " under Wine " + wine, summarise(sound)));
  bool is_wrong = false;
  bool is_blind = false;
  for (const CaseResult& result : sound.cases) {
    if (result.verdict == Verdict::pass || result.verdict == Verdict::skip) continue;
    (is_judged(result.verdict) ? is_wrong : is_blind) = true;
    const std::string& why = is_judged(result.verdict) ? result.findings.at(0).message : result.reason;
    print(compose("{} {}: {}\n", is_judged(result.verdict) ? "FALSE ALARM" : "BLIND", result.id,
                  one_line(why)));
  }

  std::vector<SeededSubject> faults = seeded_subjects(os::system);
  std::erase_if(faults, [&](const SeededSubject& fault) {
    return !is_whole && !find_by(sound.cases, &CaseResult::id, fault.case_id);
  });
  const std::vector<Case> cases = known_cases(options);
  std::vector<std::optional<Miss>> misses(faults.size());
  in_parallel(faults.size(), given.jobs,
              [&](std::size_t index) { misses[index] = try_fault(faults[index], cases); });
  for (std::size_t index = 0; index < faults.size(); ++index) {
    const SeededSubject& fault = faults[index];
    const std::optional<Miss>& miss = misses[index];
    if (!miss) continue;
    is_wrong = is_wrong || miss->is == Miss::Is::wrong;
    is_blind = is_blind || miss->is == Miss::Is::blind;
    constexpr const char* labels[] = {"MISSED", "BLIND to", "UNKNOWN for"};
    print(compose("{} --{} {}, which {} should catch in {}: {}\n", labels[ordinal(miss->is)],
                  name_of(fault.role), fault.name, fault.rule, fault.case_id, one_line(miss->why)));
  }
  print(compose("Seeded faults: {} of {} are caught by their rules\n",
                std::ranges::count_if(misses, std::logical_not()), faults.size()));
  if (os::system == System::on_linux && !os::shows_deadlocks())
    print(
        "This system does not show what a thread waits for, so a deadlock is found only by a time limit.\n");
  if (!os::can_watch()) print("This C library is too old to judge a library or a program.\n");
  if (is_wrong) return conclude("The suite gives wrong verdicts", something_failed);
  if (is_blind)
    return conclude("The suite gave no wrong verdict, and cannot judge what is marked BLIND", not_tested);
  return conclude(is_whole ? "The suite works" : "These cases work", nothing_failed);
}

}  // namespace clshutdown
