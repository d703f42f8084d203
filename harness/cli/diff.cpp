// Shows what changed between two stored runs.
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "results/explanation.hpp"

namespace clshutdown {
namespace {

// All that is compared of a result, by name.
Variables facts_of(const CaseResult& result) {
  Variables facts = result.observations;
  for (const Finding& finding : result.findings) facts["finding " + finding.rule] = name_of(finding.level);
  return facts;
}

std::string changes(const CaseResult& before, const CaseResult& after) {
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

int diff_command(const Options& options) {
  const Results before = read_results(to_path(options.folders.at(0)));
  const Results after = read_results(to_path(options.folders.at(1)));
  std::map<std::string, std::pair<const CaseResult*, const CaseResult*>> pairs;
  for (const CaseResult& result : before.cases) pairs[result.id].first = &result;
  for (const CaseResult& result : after.cases) pairs[result.id].second = &result;

  std::string text = compose("before  {}\nafter   {}\n", describe_subject(before), describe_subject(after));
  std::size_t lost = 0;
  for (const auto& [name, has] : after.features.known) {
    const auto had = before.features.known.find(name);
    if (had == before.features.known.end() || had->second == has) continue;
    text += compose("{} feature {}\n", has ? "gained" : "LOST", name);
    lost += has ? 0 : 1;
  }
  std::size_t changed = 0;
  std::size_t newly_failing = 0;
  for (const auto& [id, rows] : pairs) {
    const auto [old_result, new_result] = rows;
    const std::string details = !old_result   ? compose("  only after: {}\n", name_of(new_result->verdict))
                                : !new_result ? compose("  only before: {}\n", name_of(old_result->verdict))
                                              : changes(*old_result, *new_result);
    if (details.empty()) continue;
    text += compose("{}\n{}", id, details);
    ++changed;
    newly_failing += new_result && new_result->verdict == Verdict::fail &&
                             (!old_result || old_result->verdict != Verdict::fail)
                         ? 1
                         : 0;
  }
  print(printable(text + compose("{} of {} changed; {} began to fail{}\n", changed,
                                 counted(pairs.size(), "case"), newly_failing,
                                 lost == 0 ? "" : compose("; {} lost", counted(lost, "feature")))));
  return newly_failing == 0 && lost == 0 ? nothing_failed : something_failed;
}

}  // namespace clshutdown
