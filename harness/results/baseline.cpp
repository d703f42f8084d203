#include "results/baseline.hpp"

#include <set>

#include "text/compose.hpp"
#include "text/toml_file.hpp"

namespace clshutdown {

Baseline::Baseline(const Path& file) {
  if (file.empty()) return;
  const toml::table table = parse_toml(read_text(file, largest_toml_mebibytes), utf8(file));
  check_format(table);
  allow_only(table, {"format", "subject", "known"});
  if (!table.contains("known")) return;
  for (const toml::node* node : elements_of(*table.get("known"))) {
    const toml::table& entry = table_of(*node);
    allow_only(entry, {"rule", "cases", "reason", "intermittent"});
    Known known{string_of(required(entry, "rule")), string_of(required(entry, "reason"))};
    if (!find_rule(known.rule))
      throw mistake_at(entry.get("rule")->source(), unknown("rule", known.rule, rule_ids()).what());
    if (known.reason.empty())
      throw mistake_at(entry.get("reason")->source(), "a known finding needs a reason");
    if (const toml::node* flag = entry.get("intermittent")) {
      if (!flag->is_boolean()) throw mistake_at(flag->source(), "true or false is expected here");
      known.intermittent = flag->as_boolean()->get();
    }
    for (const toml::node* element : elements_of(required(entry, "cases")))
      if (const std::string id = string_of(*element); id.find_first_of("*?") == std::string::npos)
        by_id.emplace(id, known);
      else
        by_pattern.emplace_back(id, known);
  }
}

void Baseline::apply(CaseResult& result) const {
  const auto mark = [&](const Known& known) {
    bool is_there = false;
    for (Finding& finding : result.findings)
      if (finding.rule == known.rule && !finding.declared) {
        finding.known = known.reason;
        is_there = true;
      }
    if (!is_there && !known.intermittent && result.verdict != Verdict::error)
      result.gone.push_back(known.rule);
  };
  for (auto [entry, end] = by_id.equal_range(result.id); entry != end; ++entry) mark(entry->second);
  for (const auto& [pattern, known] : by_pattern)
    if (matches(pattern, result.id)) mark(known);
}

std::string write_baseline(const Results& results) {
  struct Group {
    std::string reason;
    std::set<std::string> cases;
  };
  std::map<std::tuple<std::string, std::string, bool>, Group> groups;
  for (const CaseResult& result : results.cases)
    for (const Finding& finding : result.findings) {
      if (finding.declared) continue;
      Group& group =
          groups[{finding.rule, result.id.substr(0, result.id.find('/')), result.worst_runs < result.runs}];
      if (group.reason.empty()) group.reason = finding.known.empty() ? finding.message : finding.known;
      group.cases.insert(result.id);
    }
  const Part& judged = results.judged();
  std::string text = compose("format = 1\nsubject = {}\n",
                             toml_string(judged.version.empty() ? judged.name : judged.version));
  for (const auto& [key, group] : groups) {
    text += compose("\n[[known]]\nrule = \"{}\"\nreason = {}\n{}cases = [\n", std::get<0>(key),
                    toml_string(group.reason), std::get<2>(key) ? "intermittent = true\n" : "");
    for (const std::string& id : group.cases) text += compose("  {},\n", toml_string(id));
    text += "]\n";
  }
  return text;
}

}  // namespace clshutdown
