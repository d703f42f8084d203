// The commands that read stored results and run nothing: baseline, diff, and those that Python carries out.
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "engine/installation.hpp"
#include "results/baseline.hpp"
#include "results/explanation.hpp"

namespace clshutdown {
namespace {

// All that is compared of a row, by name.
Variables facts_of(const Row& row) {
  Variables facts = row.observations;
  for (const Finding& finding : row.findings) facts["finding " + finding.rule] = name_of(finding.level);
  return facts;
}

std::string changes(const Row& before, const Row& after) {
  std::string text =
      before.verdict == after.verdict
          ? ""
          : compose("  verdict: {} became {}\n", name_of(before.verdict), name_of(after.verdict));
  std::map<std::string, std::pair<std::string, std::string>> facts;
  for (const auto& [name, value] : facts_of(before)) facts[name] = {value, "absent"};
  for (const auto& [name, value] : facts_of(after))
    facts.try_emplace(name, "absent", "").first->second.second = value;
  for (const auto& [name, values] : facts)
    if (values.first != values.second)
      text += compose("  {}: {} became {}\n", name, values.first, values.second);
  return text;
}

}  // namespace

int baseline_command(const Options& options) {
  print(write_baseline(read_results(to_path(options.folders.at(0)))));
  return nothing_failed;
}

int diff_command(const Options& options) {
  const Results before = read_results(to_path(options.folders.at(0)));
  const Results after = read_results(to_path(options.folders.at(1)));
  std::map<std::string, std::pair<const Row*, const Row*>> pairs;
  for (const Row& row : before.rows) pairs[row.id].first = &row;
  for (const Row& row : after.rows) pairs[row.id].second = &row;

  std::string text = compose("before  {}\nafter   {}\n", describe_subject(before), describe_subject(after));
  std::size_t changed = 0;
  std::size_t newly_failing = 0;
  for (const auto& [id, rows] : pairs) {
    const auto [old_row, new_row] = rows;
    const std::string details = !old_row   ? compose("  only after: {}\n", name_of(new_row->verdict))
                                : !new_row ? compose("  only before: {}\n", name_of(old_row->verdict))
                                           : changes(*old_row, *new_row);
    if (details.empty()) continue;
    text += compose("{}\n{}", id, details);
    ++changed;
    newly_failing +=
        new_row && new_row->verdict == Verdict::fail && (!old_row || old_row->verdict != Verdict::fail) ? 1
                                                                                                        : 0;
  }
  print(printable(text + compose("{} of {} changed; {} began to fail\n", changed,
                                 counted(pairs.size(), "case"), newly_failing)));
  return newly_failing == 0 ? nothing_failed : something_failed;
}

int python_command(const std::vector<std::string>& arguments) {
  os::Command command{{python_program(), "-B", utf8(data_folder("python"))}, os::environment()};
  command.words.insert(command.words.end(), arguments.begin(), arguments.end());
  try {
    return os::run_attached(command);
  } catch (const std::system_error& error) {
    throw SubjectError(
        compose("\"{}\" needs Python 3.11 with Jinja2 ({}). Install them, or name another Python in "
                "CLSHUTDOWN_PYTHON",
                arguments.at(0), error.what()));
  }
}

}  // namespace clshutdown
