// Prints what runs have stored, in the current format. Python gets all that it shows from here.
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "reproducer/project.hpp"
#include "results/comparison.hpp"
#include "storage/cause_json.hpp"
#include "storage/stored_runs.hpp"
#include "storage/subject_runs.hpp"

namespace clshutdown {
namespace {

// The very file that was judged, or nothing if it is gone or has changed. A run under Wine has a path that
// only Wine knows, and a name that may be the system's too.
std::string file_here(const Part& part) {
  for (const Path& file : {part.path, to_path(part.name)}) {
    std::error_code missing;
    Part now;
    if (std::filesystem::is_regular_file(file, missing))
      now.set_hash(read_file(file, largest_library_mebibytes));
    if (!now.hash.empty() && now.hash == part.hash) return utf8(file);
  }
  return "";
}

// The first subject that has the bug, with its id there, so that a report can count each bug once.
std::string bug_of(const Cause& cause, const Results& own, const std::vector<SubjectRuns>& all) {
  std::size_t at = 0;
  for (; &all[at].merged != &own; ++at)
    if (const Cause* same = same_bug_in(all[at].merged, cause, own))
      return bug_of(*same, all[at].merged, all);
  return compose("{}/{}", at + 1, cause.id);
}

Json describe_changes(const Results& before, const Results& after) {
  Json changes = {
      {"cases", worse_cases(before, after)}, {"answers", Json::array()}, {"causes", Json::array()}};
  for (const AnswerChange& one : answer_changes(before, after))
    changes["answers"].push_back({{"words", one.words}, {"is_worse", one.is_worse}, {"cases", one.cases}});
  for (const Cause& cause : after.causes) {
    const Cause* old = same_bug_in(before, cause, after);
    if (!old) continue;
    const std::vector<std::string> cases = further_cases(cause, *old, before);
    const std::string growth = growth_beyond(size_of(old->finding), old->finding.items, cause.finding);
    if (!cases.empty() || !growth.empty())
      changes["causes"].push_back({{"id", cause.id}, {"cases", cases}, {"growth", growth}});
  }
  return changes;
}

Json describe_column(const SubjectRuns& subject, const std::vector<SubjectRuns>& all,
                     const std::vector<std::string>& folders, bool wants_files) {
  const Results& merged = subject.merged;
  Json column = json_of(merged);
  column.erase("results");
  column.update({{"identity", identity_of(merged)},
                 {"settings", trimmed(settings_of(merged))},
                 {"outcome", outcome_of(merged)},
                 {"again", merged.command()},
                 {"judged_role", name_of(merged.judged().role)},
                 {"statuses", Json::object()},
                 {"missing_shards", subject.missing_shards},
                 {"cut_short", Json::array()}});
  for (std::size_t at = 0; at < merged.parts.size(); ++at)
    column["subject"]["parts"][at]["file_here"] = wants_files ? file_here(merged.parts[at]) : "";
  for (const Path& folder : subject.cut_short) column["cut_short"].push_back(utf8(folder));
  for (const auto& [id, status] : statuses_of(merged)) column["statuses"][id] = name_of(status);
  for (std::size_t at = 0; at < merged.answers.size(); ++at)
    column["answers"][at].update({{"is_doubted_claim", is_doubted_claim(merged.answers[at], merged)},
                                  {"again", command_for(merged.answers[at], merged)}});
  for (std::size_t at = 0; at < merged.causes.size(); ++at) {
    column["causes"][at]["bug"] = bug_of(merged.causes[at], merged, all);
    for (const SubjectRuns& other : all)
      column["causes"][at]["presence"].push_back(
          name_of(presence_in(other.merged, merged.causes[at], merged)));
  }
  for (const SubjectRuns& other : all)
    column["changes_from"].push_back(&other == &subject ? Json() : describe_changes(other.merged, merged));
  for (const StoredRun& run : subject.runs) {
    // JSON could not hold a name that is not UTF-8.
    const bool is_given = run.folder == to_path(folders[run.given]);
    column["runs"]
        .emplace_back(json_of(run.results))
        .update({{"given", run.given}, {"subfolder", is_given ? "" : utf8(run.folder.filename())}});
  }
  return column;
}

Json describe_columns(const std::vector<std::string>& folders, bool wants_files) {
  const std::vector<SubjectRuns> subjects = load_by_subject(folders);
  Json columns = Json::array();
  for (const SubjectRuns& subject : subjects)
    columns.push_back(describe_column(subject, subjects, folders, wants_files));
  return columns;
}

std::string exported(const Options& options) {
  if (options.columns) return dump(describe_columns(options.folders, options.finds_files));
  if (options.causes) return dump({{"causes", json_of_causes(load_runs(options.folders))}}, 1) + '\n';
  if (options.folders.size() > 1) throw InputError("only --causes takes several folders");
  const Path folder = to_path(options.folders.at(0));

  if (!options.reproduced.empty())
    return dump(reproducer::describe_project(folder, options.reproduced, !options.keeps_size));
  if (options.journals.empty()) return write_results(load_results(folder));
  std::string text;
  for (const std::string& name : options.journals) text += write_journal(load_journal(folder, name));
  return text;
}

}  // namespace

int export_command(const Options& options) {
  print(exported(options));
  return nothing_failed;
}

}  // namespace clshutdown
