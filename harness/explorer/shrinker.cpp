#include "explorer/shrinker.hpp"

#include <chrono>
#include <set>

#include "scenario/reductions.hpp"
#include "scenario/scenario_file.hpp"
#include "verdict/trust.hpp"

namespace clshutdown::explorer {
namespace {

constexpr double seconds_for_shrinking = 30;
// A case whose outcome may vary must show the findings in each of this many runs.
constexpr int runs_of_a_race = 3;

SubjectOptions sound_twin_of(const Subject& subject) {
  SubjectOptions sound{.loader = "model", .assume_unloadable = subject.options.assume_unloadable};
  if (!subject.with_role(Role::driver).empty()) sound.drivers = {"mock"};
  if (!subject.with_role(Role::layer).empty()) sound.layers = {"mock"};
  return sound;
}

class Shrinker {
 public:
  Shrinker(const std::vector<Finding>& wanted, Engine& runner) : findings(wanted), engine(runner) {}

  std::optional<Evidence> shrink(const Case& definition, const std::function<void(Case&)>& adjust) {
    const Evidence original = smallest = engine.run_plainly(definition);
    if (!shows_findings(original)) return std::nullopt;
    try {
      sound.emplace(sound_twin_of(engine.subject()));
      sound_original = on_sound_subject(definition);
      tried = {write_scenario(definition)};
      while (cut_once_through(adjust)) {
      }
      // The cuts had a short time limit, so a hang is confirmed with the full one.
      if (smallest.journal.ending.has_hung() && !shows_findings(engine.run(smallest.scenario.value())))
        return original;
    } catch (const Interrupted&) {
      // What has been cut so far stands.
    }
    return smallest;
  }

 private:
  struct SoundOutcome {
    Verdict verdict;
    bool is_all_seen;
  };

  bool shows_findings(const Evidence& evidence) const {
    const Judgement judgement = judge(evidence);
    return std::ranges::all_of(findings,
                               [&](const Finding& wanted) { return same_finding(judgement, wanted); });
  }

  SoundOutcome on_sound_subject(const Case& definition) {
    const Evidence evidence = sound.value().run(definition);
    return {judge(evidence, true).verdict, unseen(History(evidence.journal)).empty()};
  }

  // A cut may have made the client wrong.
  bool is_legitimate(const Case& candidate) {
    const SoundOutcome now = on_sound_subject(candidate);
    return (now.verdict == Verdict::pass || now.verdict == sound_original.verdict) &&
           (now.is_all_seen || !sound_original.is_all_seen);
  }

  bool adopt(const Case& candidate) {
    const std::optional<Case> read = as_read_back(candidate);
    if (!read || !tried.insert(write_scenario(*read)).second) return false;
    Evidence evidence = engine.run(*read, true);
    if (!shows_findings(evidence) || !is_legitimate(*read)) return false;
    const bool by_chance = judge(evidence).by_chance;
    // A schedule is not given up for luck.
    if (by_chance && !judge(smallest).by_chance) return false;
    for (int more = by_chance ? runs_of_a_race - 1 : 0; more > 0; --more)
      if (!shows_findings(engine.run(*read, true))) return false;
    smallest = std::move(evidence);
    return true;
  }

  // Quick runs are never cut short, so that a busy machine finds the same case.
  bool is_out_of_time() const {
    const bool is_quick =
        engine.subject().runs_quickly(smallest.scenario.value()) && !smallest.journal.ending.has_hung();
    return !is_quick && time_spent.seconds() > seconds_for_shrinking;
  }

  // Returns whether any cut held.
  bool cut_once_through(const std::function<void(Case&)>& adjust) {
    bool has_shrunk = false;
    std::vector<Case> candidates = smaller_than(smallest.scenario.value());
    for (std::size_t next = 0; next < candidates.size() && !is_out_of_time();) {
      if (adjust) adjust(candidates[next]);
      if (adopt(candidates[next])) {
        has_shrunk = true;
        candidates = smaller_than(smallest.scenario.value());
      } else {
        ++next;
      }
    }
    return has_shrunk;
  }

  const std::vector<Finding>& findings;
  Engine& engine;
  const Stopwatch time_spent;
  std::optional<Engine> sound;
  SoundOutcome sound_original{};
  std::set<std::string> tried;
  Evidence smallest;
};

}  // namespace

const Finding* same_finding(const Judgement& judgement, const Finding& wanted) {
  for (const Finding& found : judgement.findings)
    if (found.rule == wanted.rule && found.kind == wanted.kind && found.explains(wanted)) return &found;
  return nullptr;
}

std::optional<Evidence> shrink_case(const Case& definition, const std::vector<Finding>& findings,
                                    Engine& engine, const std::function<void(Case&)>& adjust) {
  return Shrinker(findings, engine).shrink(definition, adjust);
}

}  // namespace clshutdown::explorer
