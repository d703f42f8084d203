#include "storage/subject_runs.hpp"

#include <utility>

#include "results/answers.hpp"
#include "results/claims.hpp"
#include "results/loader_answers.hpp"
#include "results/ways_of_ending.hpp"
#include "scenario/selection.hpp"
#include "storage/stored_runs.hpp"

namespace clshutdown {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_shards_named = 8;

SubjectOptions options_of(const Results& results) {
  return SubjectOptions::from_arguments(results.arguments, results.system);
}

bool has_part(const Results& results, Role role) {
  return find_by(results.parts, &Part::role, role) != nullptr;
}

std::string identity_with(const Parts& parts, const Results& results) {
  std::string text;
  for (const Part& part : parts) {
    // A seeded fault shares the sound model's hash.
    const bool name_counts = part.is_model() || part.path.empty() || part.hash.empty();
    text += compose("{} {} {}\n", name_of(part.role), part.hash, name_counts ? part.name : "");
  }
  return compose("{}{} {} {}{}", text, name_of(results.system), results.bits, results.wine,
                 settings_of(results));
}

// A run of a driver and a layer leaves out the one that its cases do not use. Its neighbour has both.
void restore_unused_parts(std::vector<StoredRun>& neighbours) {
  const auto whole = std::ranges::find_if(neighbours, [](const StoredRun& run) {
    return has_part(run.results, Role::driver) && has_part(run.results, Role::layer);
  });
  if (whole == neighbours.end()) return;
  for (StoredRun& run : neighbours) {
    if (has_part(run.results, Role::driver) == has_part(run.results, Role::layer)) continue;
    Parts used = whole->results.parts;
    std::erase_if(used, [&](const Part& part) { return !has_part(run.results, part.role); });
    if (identity_with(used, whole->results) == identity_of(run.results))
      run.results.parts = whole->results.parts;
  }
}

std::vector<Path> killed_runs_in(const Path& folder) {
  std::vector<Path> killed;
  std::error_code no_folder;
  if (fs::exists(folder / "results.json", no_folder)) return killed;
  for (const auto& entry : fs::directory_iterator(folder, no_folder)) {
    if (fs::exists(entry.path() / "results.json", no_folder)) continue;
    for (const auto& inner : fs::directory_iterator(entry.path(), no_folder))
      if (utf8(inner.path().filename()).starts_with("run-")) killed.push_back(entry.path());
  }
  return killed;
}

std::vector<StoredRun> load_folder(const Path& folder, std::size_t given) {
  const std::vector<Path> killed = killed_runs_in(folder);
  std::vector<StoredRun> runs;
  for (const Path& run : runs_in(folder)) {
    // Opening a pipe would wait for ever.
    if (std::error_code missing; fs::is_other(run / "results.json", missing))
      throw InputError(compose("{}: not a regular file", utf8(run / "results.json")));
    runs.push_back({given, run, load_results(run), killed});
  }
  restore_unused_parts(runs);
  return runs;
}

std::vector<std::string> missing_shards_among(const std::vector<StoredRun>& runs) {
  std::map<std::size_t, std::set<std::size_t>> present_by_count;
  for (const StoredRun& run : runs) {
    const Shard shard = reading([&] { return utf8(run.folder / "results.json"); },
                                [&] { return parse_shard(run.results.shard); });
    present_by_count[shard.count].insert(shard.index);
  }
  std::vector<std::string> sentences;
  for (const auto& [count, present] : present_by_count) {
    const std::size_t missing = count - present.size();
    std::vector<std::string> names;
    for (std::size_t index = 1; index <= count && names.size() < most_shards_named; ++index)
      if (!present.contains(index)) names.push_back(Shard{index, count}.text());
    const std::string more = missing > names.size() ? compose(" and {} more", missing - names.size()) : "";
    if (missing == 1) sentences.push_back(compose("Shard {} is missing.", names[0]));
    if (missing > 1) sentences.push_back(compose("Shards {}{} are missing.", join(names, ", "), more));
  }
  return sentences;
}

bool is_worse(const Answer& one, const Answer& other) {
  return one.answer != other.answer && (one.answer == Answer::Is::no || other.answer == Answer::Is::yes);
}

// Where runs disagree, the worst answer stands.
std::vector<Answer> worst_answers(const std::vector<StoredRun>& runs) {
  std::vector<Answer> answers;
  std::map<std::tuple<Answer::Kind, std::string, std::string, std::string>, std::size_t> places;
  for (const StoredRun& run : runs)
    for (const Answer& one : run.results.answers) {
      const auto [place, is_new] =
          places.try_emplace({one.kind, one.question, one.about, one.value}, answers.size());
      if (is_new) answers.push_back(one);
      if (is_worse(one, answers[place->second])) answers[place->second] = one;
    }
  if (options_of(runs[0].results).assume_unloadable &&
      !find_by(answers, &Answer::kind, Answer::Kind::unloadable))
    answers.insert(answers.begin(), {Answer::Kind::unloadable,
                                     may_claim,
                                     "the driver",
                                     Answer::Is::unknown,
                                     {"only one run of every case can say"}});
  return answers;
}

// The other answers take more than stored results, and another version has other cases.
bool are_all_shards_of_a_loader(const SubjectRuns& subject) {
  const auto is_a_share = [](const StoredRun& run) {
    return run.results.whole_suite && run.results.version == CLSHUTDOWN_VERSION;
  };
  return subject.merged.complete && subject.merged.judged().role == Role::loader &&
         std::ranges::all_of(subject.runs, is_a_share);
}

// A run of a few cases earns no claim, but what it finds counts against those that a whole run has earned.
void weigh_claims_again(Results& merged) {
  for (const Answer& again : claims_of(merged))
    for (Answer& claim : merged.answers)
      if (claim.kind == again.kind && claim.id == again.id && is_worse(again, claim)) claim = again;
}

void sum_up(SubjectRuns& subject) {
  std::vector<Results> all;
  for (const StoredRun& run : subject.runs) all.push_back(run.results);
  Results& merged = subject.merged = merge_runs(std::move(all));
  std::set<std::string> unjudged;
  std::set<std::string> changed_answers;
  for (const StoredRun& run : subject.runs) {
    const Results& results = run.results;
    merged.missing_features.insert(results.missing_features.begin(), results.missing_features.end());
    changed_answers.insert(results.changed_answers.begin(), results.changed_answers.end());
    merged.unearned_claims.insert(results.unearned_claims.begin(), results.unearned_claims.end());
    unjudged.insert(results.unjudged.begin(), results.unjudged.end());
    if (results.exploration && results.exploration->judged != 0) merged.exploration = results.exploration;
    if (!results.complete) subject.cut_short.insert(run.folder);
    subject.cut_short.insert(run.killed.begin(), run.killed.end());
  }
  subject.missing_shards = missing_shards_among(subject.runs);
  merged.unjudged.assign(unjudged.begin(), unjudged.end());
  merged.changed_answers.assign(changed_answers.begin(), changed_answers.end());
  merged.answers = worst_answers(subject.runs);
  merged.complete = subject.cut_short.empty() && subject.missing_shards.empty();
  if (merged.answers.empty() && are_all_shards_of_a_loader(subject)) {
    merged.shard = Shard{}.text();
    merged.answers = loader_answers(merged);
    for (Answer& claim : claims_of(merged)) merged.answers.push_back(std::move(claim));
  } else if (subject.runs.size() > 1) {
    weigh_claims_again(merged);
  }
  std::erase_if(merged.unearned_claims, [&](const std::string& claim) { return earns(merged, claim); });
}

CaseStatus status_of(const std::vector<const CaseResult*>& runs, bool strict) {
  Verdict worst = Verdict::pass;
  bool has_gone = false;
  bool has_known = false;
  bool has_new = false;
  for (const CaseResult* run : runs) {
    worst = std::max(worst, run->verdict);
    has_gone = has_gone || !run->gone.empty();
    for (const Finding& finding : run->findings) {
      if (finding.fails_the_run(strict)) return CaseStatus::fail;
      has_known = has_known || !finding.known.empty();
      has_new = has_new || (finding.known.empty() && !finding.declared);
    }
  }
  if (has_gone) return CaseStatus::gone;
  const bool is_excused = worst == Verdict::fail || (worst != Verdict::error && !has_new);
  return has_known && is_excused ? CaseStatus::known : parse_named<CaseStatus>("verdict", name_of(worst));
}

// --strict changes what a verdict means, and a seed what a shard means.
std::string column_of(const Results& results) {
  return compose("{} {} {}", results.strict,
                 results.exploration ? std::to_string(results.exploration->seed) : "-", identity_of(results));
}

}  // namespace

std::vector<SubjectRuns> load_by_subject(const std::vector<std::string>& folders) {
  std::vector<SubjectRuns> subjects;
  std::map<std::string, std::size_t> places;
  std::set<Path> seen;
  for (std::size_t given = 0; given < folders.size(); ++given)
    for (StoredRun& run : load_folder(to_path(folders[given]), given)) {
      if (!seen.insert(fs::weakly_canonical(run.folder / "results.json")).second) continue;
      const auto [place, is_new] = places.try_emplace(column_of(run.results), subjects.size());
      if (is_new) subjects.emplace_back();
      subjects[place->second].runs.push_back(std::move(run));
    }
  for (SubjectRuns& subject : subjects) sum_up(subject);
  return subjects;
}

std::string settings_of(const Results& results) {
  SubjectOptions options = options_of(results);
  // The parts are compared by hash, and the time limit does not change the subject.
  options.loader = options.second_loader = options.library = "";
  options.program = {};
  options.drivers = options.layers = {};
  options.timeout = 0;

  const bool is_poisoned =
      !results.program.empty() && results.arguments.find(" --poison") != std::string::npos;
  return options.as_arguments() + (is_poisoned ? " --poison" : "");
}

std::string identity_of(const Results& results) { return identity_with(results.parts, results); }

std::map<std::string, CaseStatus> statuses_of(const Results& merged) {
  std::map<std::string, std::vector<const CaseResult*>> runs_by_case;
  for (const CaseResult& result : merged.cases) runs_by_case[result.id].push_back(&result);
  std::map<std::string, CaseStatus> statuses;
  for (const auto& [id, runs] : runs_by_case) statuses[id] = status_of(runs, merged.strict);
  return statuses;
}

std::string command_for(const Answer& answer, const Results& results) {
  if (answer.kind == Answer::Kind::claim) return results.command("", " --require " + answer.id);
  const CaseResult* shown =
      answer.shown_by.empty() ? nullptr : find_by(results.cases, &CaseResult::id, answer.shown_by.front());
  if (answer.answer == Answer::Is::yes || !shown) return results.command();
  // These answers come from running the cases once more, with the unloading forced.
  const bool was_forced = answer.kind == Answer::Kind::unloadable || answer.about == being_unloaded;
  if (was_forced && !options_of(results).assume_unloadable)
    return results.again(*shown, " --assume-unloadable");
  return results.again(*shown, answer.kind == Answer::Kind::behaviour ? " -v" : "");
}

bool is_doubted_claim(const Answer& answer, const Results& results) {
  return answer.kind == Answer::Kind::unloadable && answer.answer != Answer::Is::yes &&
         options_of(results).assume_unloadable;
}

const char* outcome_of(const Results& results) {
  const ExitStatus status = results.exit_status();
  if (status == something_failed) return "failed";
  if (!results.has_judged_something()) return "nothing judged";
  for (const Answer& one : results.answers)
    if (is_doubted_claim(one, results) && one.answer == Answer::Is::no) return "not unloadable";
  return status == nothing_failed ? "passed" : "incomplete";
}

}  // namespace clshutdown
