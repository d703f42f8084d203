#include "explorer/explorer.hpp"

#include "journal/fields.hpp"
#include "text/compose.hpp"

namespace clshutdown::explorer {
namespace {

// What a batch shows steers only the next, so the programs do not depend on the number of jobs.
constexpr std::size_t batch_size = 256;
constexpr std::size_t most_rejections_in_a_row = 1000000;

// The main thread's milestones. Other threads' events could fall anywhere between them.
std::vector<std::uint32_t> milestones_of(const Journal& journal) {
  const ModuleTable& modules = journal.header.modules;
  std::vector<std::uint32_t> milestones;
  for (const auto& event : journal.events) {
    if (!is(event->kind, EventClass::milestone) || event->thread != 0) continue;
    // Addresses and fingerprints, the only wide numbers, differ from run to run.
    std::string text = name_of(event->kind) + modules[event->module].key;
    for (const Field& field : fields_of(event->kind))
      if (!field.type.is_wide_number) text += field.type.words(value_of(field, *event), modules);
    milestones.push_back(static_cast<std::uint32_t>(hash_of(text)));
  }
  return milestones;
}

std::uint64_t hash_of_run(const std::uint32_t* first, std::size_t count) {
  return hash_of({reinterpret_cast<const char*>(first), count * sizeof *first});
}

}  // namespace

Explorer::Explorer(Engine& runner, const Settings& chosen, Listener to_tell)
    : totals{chosen.seed},
      engine(runner),
      settings(chosen),
      listener(std::move(to_tell)),
      generator(chosen.seed, chosen.exhaustive, chosen.target) {}

std::size_t Explorer::group_for(const Symptom& symptom, const Ingredients& ingredients) const {
  const auto explains = [&](const Group& group) { return group.failure.explains(symptom, ingredients); };
  return static_cast<std::size_t>(std::find_if(groups.begin(), groups.end(), explains) - groups.begin());
}

std::vector<Explorer::Trial> Explorer::next_batch() {
  // A program that would hang in a known way costs a time limit and can show nothing after the hang.
  const auto would_hang = [&](const Case& definition) {
    return std::any_of(groups.begin(), groups.end(), [&](const Group& group) {
      return group.failure.symptom.hang && !group.failure.ingredients.empty() &&
             group.failure.explains(group.failure.symptom, ingredients_of(definition));
    });
  };
  // Batches start small, so that a hang is known before many programs have met it.
  const std::size_t size = std::min({batch_size, 16 + totals.cases / 2, settings.cases - totals.cases});
  std::vector<Trial> batch;
  for (std::size_t rejections = 0; batch.size() < size && rejections < most_rejections_in_a_row;
       ++rejections) {
    const std::optional<Program> program = generator.next();
    if (!program) break;
    Case definition = engine.with_subject(case_of(*program, os::system, settings.target));
    const std::uint64_t digest = digest_of(definition);
    if (!settings.shard.holds(digest) || would_hang(definition) || !programs.insert(digest).second) continue;
    batch.push_back({*program, std::move(definition)});
    rejections = 0;
  }
  return batch;
}

void Explorer::run(Trial& trial) const {
  Evidence evidence = engine.run(trial.definition);
  const Journal& journal = evidence.journal;
  const Judgement judgement = judge(evidence);
  if (judgement.verdict == Verdict::error) throw SubjectError(judgement.reason);
  trial.judged = is_judged(judgement.verdict);
  const std::vector<std::uint32_t> milestones = milestones_of(journal);
  trial.order = hash_of_run(milestones.data(), milestones.size());
  for (std::size_t at = 0; at + 2 <= milestones.size(); ++at)
    if (const auto passage = static_cast<std::uint32_t>(hash_of_run(&milestones[at], 2));
        !passages.contains(passage))
      trial.passages.push_back(passage);
  trial.symptoms = symptoms_of(judgement, journal.ending);
  if (std::any_of(trial.symptoms.begin(), trial.symptoms.end(), [&](const Symptom& symptom) {
        return group_for(symptom, ingredients_of(trial.definition)) == groups.size();
      }))
    trial.evidence = std::move(evidence);
  trial.ran = true;
}

void Explorer::add_group(const Trial& trial, Symptom symptom) {
  Evidence evidence = trial.evidence.value();
  bool is_minimal = true;
  try {
    shrink(trial.program, settings.target, symptom, evidence, engine);
  } catch (const Interrupted&) {
    is_minimal = false;
  }
  Case& smallest = evidence.scenario.value();
  const Failure failure{symptom, ingredients_of(smallest)};
  const std::size_t index = group_for(symptom, failure.ingredients);
  if (index == groups.size()) {
    const auto namesakes = std::count_if(groups.begin(), groups.end(),
                                         [&](const Group& one) { return one.failure.id() == failure.id(); });
    groups.push_back({failure});
    smallest.id = failure.id() + (namesakes == 0 ? "" : compose("/{}", namesakes + 1));
    smallest.summary = compose("{} program that the explorer found to break {}.",
                               is_minimal ? "The smallest" : "A partly shrunk", symptom.rule);
    listener.found(groups.back(), evidence);
  }
  ++groups[index].occurrences;
}

void Explorer::learn_from(Trial& trial) {
  ++totals.cases;
  totals.judged += trial.judged ? 1 : 0;
  orders.insert(trial.order);
  totals.orders = orders.size();
  const std::size_t known = passages.size();
  passages.insert(trial.passages.begin(), trial.passages.end());
  if (passages.size() > known) generator.favour(trial.program);
  for (const Symptom& symptom : trial.symptoms)
    if (const std::size_t index = group_for(symptom, ingredients_of(trial.definition)); index < groups.size())
      ++groups[index].occurrences;
    else
      add_group(trial, symptom);
}

void Explorer::explore() {
  for (std::vector<Trial> batch = next_batch(); !batch.empty(); batch = next_batch()) {
    try {
      in_parallel(batch.size(), settings.jobs, [&](std::size_t index) { run(batch[index]); });
    } catch (const Interrupted&) {
      std::erase_if(batch, [](const Trial& trial) { return !trial.ran; });
    }
    for (Trial& trial : batch) learn_from(trial);
    listener.advanced(totals, groups);
    if (os::interrupted()) throw Interrupted{};
  }
}

}  // namespace clshutdown::explorer
