#include "explorer/explorer.hpp"

#include "explorer/shrinker.hpp"
#include "journal/fields.hpp"
#include "scenario/scenario_file.hpp"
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

std::size_t Explorer::group_for(const Finding& finding) const {
  const auto explains = [&](const Group& group) { return group.finding.explains(finding); };
  return static_cast<std::size_t>(std::ranges::find_if(groups, explains) - groups.begin());
}

std::vector<Explorer::Sample> Explorer::next_batch() {
  // A program that would hang in a known way costs a time limit and can show nothing after the hang.
  const auto would_hang = [&](const Case& definition) {
    return std::ranges::any_of(groups, [&](const Group& group) {
      if (group.finding.kind != kinds::hang.name || group.tags.empty()) return false;
      const Tags tags = tags_of(definition);
      return std::ranges::includes(tags, group.tags);
    });
  };
  // Batches start small, so that a hang is known before many programs have met it.
  const std::size_t size = std::min({batch_size, 16 + totals.cases / 2, settings.cases - totals.cases});
  std::vector<Sample> batch;
  for (std::size_t rejections = 0; batch.size() < size && rejections < most_rejections_in_a_row;
       ++rejections) {
    const std::optional<Program> program = generator.next();
    if (!program) break;
    Case definition = engine.with_subject(case_of(*program, os::system, settings.target));
    const std::uint64_t digest = hash_of(write_scenario(definition));
    if (!settings.shard.holds(digest) || would_hang(definition) || !programs.insert(digest).second) continue;
    batch.push_back({*program, std::move(definition)});
    rejections = 0;
  }
  return batch;
}

void Explorer::run(Sample& sample) const {
  Evidence evidence = engine.run(sample.definition);
  const Journal& journal = evidence.journal;
  const Judgement judgement = judge(evidence);
  if (judgement.verdict == Verdict::error) throw SubjectError(judgement.reason);
  sample.judged = is_judged(judgement.verdict);
  const std::vector<std::uint32_t> milestones = milestones_of(journal);
  sample.order = hash_of_run(milestones.data(), milestones.size());
  for (std::size_t at = 0; at + 2 <= milestones.size(); ++at)
    if (const auto passage = static_cast<std::uint32_t>(hash_of_run(&milestones[at], 2));
        !passages.contains(passage))
      sample.passages.push_back(passage);
  sample.findings = judgement.findings;
  std::ranges::stable_sort(sample.findings, {},
                           [](const Finding& one) { return std::pair(one.level, one.diagnosis.follows); });
  if (std::ranges::any_of(sample.findings,
                          [&](const Finding& finding) { return group_for(finding) == groups.size(); }))
    sample.evidence = std::move(evidence);
  sample.ran = true;
}

// In its smallest program the finding may turn out to belong to a group that there is.
std::size_t Explorer::add_group(const Sample& sample, const Finding& finding) {
  const std::optional<Evidence> shrunk = shrink_case(sample.definition, {finding}, engine, set_crash_level);
  Evidence evidence = shrunk.value_or(sample.evidence.value());
  Case& smallest = evidence.scenario.value();
  const Judgement judgement = judge(evidence);
  Group group{.finding = *same_finding(judgement, finding), .tags = tags_of(smallest)};
  if (const std::size_t index = group_for(group.finding); index < groups.size()) return index;
  const std::string stem = id_for(group.finding, group.tags);
  const auto namesakes =
      std::ranges::count_if(groups, [&](const Group& one) { return id_for(one.finding, one.tags) == stem; });
  smallest.id = group.id = stem + (namesakes == 0 ? "" : compose("/{}", namesakes + 1));
  smallest.summary = compose("{} program that the explorer found to break {}.",
                             shrunk && !os::interrupted() ? "The smallest" : "A partly shrunk", finding.rule);
  groups.push_back(std::move(group));
  listener.found(evidence);
  return groups.size() - 1;
}

void Explorer::learn_from(Sample& sample) {
  ++totals.cases;
  totals.judged += sample.judged ? 1 : 0;
  orders.insert(sample.order);
  totals.orders = orders.size();
  const std::size_t known = passages.size();
  passages.insert(sample.passages.begin(), sample.passages.end());
  if (passages.size() > known) generator.favour(sample.program);
  std::set<std::size_t> joined;
  for (const Finding& finding : sample.findings) {
    const std::size_t index = group_for(finding);
    joined.insert(index < groups.size() ? index : add_group(sample, finding));
  }
  for (const std::size_t index : joined) ++groups[index].occurrences;
}

void Explorer::explore() {
  for (std::vector<Sample> batch = next_batch(); !batch.empty(); batch = next_batch()) {
    try {
      in_parallel(batch.size(), settings.jobs, [&](std::size_t index) { run(batch[index]); });
    } catch (const Interrupted&) {
      std::erase_if(batch, [](const Sample& sample) { return !sample.ran; });
    }
    for (Sample& sample : batch) learn_from(sample);
    listener.advanced(totals, groups);
    if (os::interrupted()) throw Interrupted{};
  }
}

}  // namespace clshutdown::explorer
