#include "explorer/shrinker.hpp"

namespace clshutdown::explorer {

void shrink(Program program, Target target, Symptom& symptom, Evidence& evidence, Engine& engine) {
  const auto keep_if_it_shows = [&](Evidence run) {
    for (const Symptom& shown : symptoms_of(judge(run), run.journal.ending))
      if (shown.covers(symptom)) {
        symptom = shown;
        evidence = std::move(run);
        return true;
      }
    return false;
  };
  // Any step may hang, so the steps get a short time limit. A hang is then confirmed with the full one.
  const std::pair original{symptom, evidence};
  const bool by_chance = judge(evidence).by_chance;
  std::map<std::uint64_t, bool> tried{{digest_of(evidence.scenario.value()), true}};
  const auto adopt = [&](const Program& smaller) {
    const Case definition = engine.with_subject(case_of(smaller, os::system, target));
    // With a new ingredient it could have the same symptom from another cause.
    if (!Failure{symptom, ingredients_of(definition)}.explains(symptom,
                                                               ingredients_of(evidence.scenario.value())))
      return false;
    const auto [outcome, is_new] = tried.try_emplace(digest_of(definition), false);
    // What took luck to show may not show in the first run.
    for (int tries = by_chance ? 3 : 1; is_new && !outcome->second && tries > 0; --tries)
      outcome->second = keep_if_it_shows(engine.run(definition, true));
    const bool is_kept = outcome->second && outcome->first == digest_of(evidence.scenario.value());
    if (is_kept) program = smaller;
    return is_kept;
  };
  // Whole runs of axes go first, which takes fewer steps.
  for (std::size_t width = 32; width > 0; width /= 2)
    for (std::size_t first = 0; first < sizeof(Program); first += width) {
      Program smaller = program;
      for (std::size_t axis = first; axis < std::min(first + width, sizeof(Program)); ++axis)
        smaller[axis] = 0;
      adopt(smaller);
    }
  for (bool shrank = true; shrank;) {
    shrank = false;
    for (const Axis& axis : axes(target))
      for (std::uint8_t value = 0; value < program[axis.offset]; ++value) {
        Program smaller = program;
        smaller[axis.offset] = value;
        shrank = adopt(smaller) || shrank;
      }
  }
  if (symptom.hang && !keep_if_it_shows(engine.run(evidence.scenario.value())))
    std::tie(symptom, evidence) = original;
}

}  // namespace clshutdown::explorer
