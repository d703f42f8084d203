#include "results/baseline.hpp"

#include <set>

#include "text/compose.hpp"
#include "text/toml_file.hpp"

namespace clshutdown {
namespace {

constexpr int baseline_format = 2;
// A leak is the known one until it is this many times as large.
constexpr std::uint64_t growth_allowed = 10;

// The largest loss of each cycle, in bytes or in things. It is 0 for any other finding.
std::uint64_t size_of(const Finding& finding) {
  std::uint64_t size = 0;
  for (const std::string& resource : names_of<Resource>())
    if (finding.details.contains(resource))
      size = std::max<std::uint64_t>(size, std::strtoull(finding.details.at(resource).c_str(), nullptr, 10));
  return size;
}

std::string known_name(const toml::node& node, const char* what, const std::vector<std::string>& names) {
  std::string name = string_of(node);
  if (std::find(names.begin(), names.end(), name) == names.end())
    throw mistake_at(node.source(), unknown(what, name, names).what());
  return name;
}

template <class Value>
Value optional_value(const toml::table& table, const char* key, const char* expected) {
  const toml::node* node = table.get(key);
  if (node && !node->is<Value>()) throw mistake_at(node->source(), compose("{} is expected here", expected));
  return node ? node->as<Value>()->get() : Value{};
}

std::string list_of(const char* key, const std::set<std::string>& names) {
  std::string text = compose("{} = [\n", key);
  for (const std::string& name : names) text += compose("  {},\n", toml_string(name));
  return text + "]\n";
}

std::string scenario_of(const CaseResult& result) { return result.id.substr(0, result.id.find('/')); }

}  // namespace

Baseline::Baseline(const Path& file) {
  if (file.empty()) return;
  const toml::table table = parse_toml(read_text(file, largest_toml_mebibytes), utf8(file));
  check_format(table, baseline_format);
  allow_only(table, {"format", "subject", "features", "known", "inconclusive"});
  const auto each = [&](const char* key) {
    return table.contains(key) ? elements_of(*table.get(key)) : std::vector<const toml::node*>{};
  };
  const auto add = [&](const toml::table& listed, Entry entry) {
    entry.reason = string_of(required(listed, "reason"));
    if (entry.reason.empty())
      throw mistake_at(listed.get("reason")->source(), "a known finding needs a reason");
    for (const toml::node* element : elements_of(required(listed, "cases"))) {
      entry.place = compose("{}:{}", utf8(file), element->source().begin.line);
      if (const std::string id = string_of(*element); id.find_first_of("*?") == std::string::npos)
        by_id.emplace(id, entry);
      else
        by_pattern.emplace_back(id, entry);
    }
  };
  for (const toml::node* node : each("features"))
    features.push_back(known_name(*node, "feature", names_of<Feature>()));
  for (const toml::node* node : each("inconclusive")) {
    allow_only(table_of(*node), {"cases", "reason"});
    add(table_of(*node), {});
  }
  for (const toml::node* node : each("known")) {
    const toml::table& known = table_of(*node);
    allow_only(known, {"rule", "kind", "size", "cases", "reason", "intermittent"});
    add(known,
        {.rule = known_name(required(known, "rule"), "rule", rule_ids()),
         .kind = known.contains("kind") ? known_name(*known.get("kind"), "kind", names_of<Harm>()) : "",
         .size = static_cast<std::uint64_t>(optional_value<std::int64_t>(known, "size", "a whole number")),
         .intermittent = optional_value<bool>(known, "intermittent", "true or false")});
  }
}

// An entry from before a rule was split covers the rules that were split off it.
bool Baseline::Entry::covers(const Finding& finding) const {
  if (finding.declared) return false;
  if (kind.empty()) return finding.rule == rule || find_rule(finding.rule)->was_part_of == rule;
  return finding.rule == rule && finding.kind == kind &&
         (size == 0 || size_of(finding) / growth_allowed < size);
}

void Baseline::apply(CaseResult& result) const {
  const auto mark = [&](const Entry& entry) {
    if (entry.rule.empty()) {
      if (result.verdict == Verdict::inconclusive) result.accepted = entry.reason;
      return;
    }
    bool is_there = false;
    for (Finding& finding : result.findings) {
      if (entry.covers(finding)) finding.known = entry.reason;
      is_there = is_there || entry.covers(finding) || (finding.rule == entry.rule && !finding.declared);
    }
    const auto lists = [&](const std::vector<std::string>& rules) {
      return std::find(rules.begin(), rules.end(), entry.rule) != rules.end();
    };
    if (!is_there && !entry.intermittent && is_judged(result.verdict) && lists(result.checked) &&
        !lists(result.gone))
      result.gone.push_back(entry.rule);
  };
  for (auto [entry, end] = by_id.equal_range(result.id); entry != end; ++entry) mark(entry->second);
  for (const auto& [pattern, entry] : by_pattern)
    if (matches(pattern, result.id)) mark(entry);
}

// A feature that was not looked for, as on another system or in a run of format 1, has not gone.
void Baseline::apply(Results& results) const {
  std::vector<std::string> tried = features;
  std::erase_if(tried, [&](const std::string& name) { return !results.features.known.contains(name); });
  results.demand(tried, "the baseline records it");
}

std::vector<std::string> Baseline::unmatched(const std::vector<Case>& cases) const {
  std::set<std::string> ids;
  for (const Case& one : cases) ids.insert(one.id);
  std::vector<std::string> lines;
  const auto check = [&](const std::string& name, const Entry& entry, bool is_matched) {
    // The explorer's groups are not known beforehand.
    if (!is_matched && !name.starts_with("explored."))
      lines.push_back(compose("{}: \"{}\" matches no case", entry.place, name));
  };
  for (const auto& [id, entry] : by_id) check(id, entry, ids.contains(id));
  for (const auto& listed : by_pattern)
    check(listed.first, listed.second, std::any_of(ids.begin(), ids.end(), [&](const std::string& id) {
            return matches(listed.first, id);
          }));
  return lines;
}

std::string write_baseline(const Results& results) {
  struct Group {
    std::string reason;
    std::uint64_t size = 0;
    std::set<std::string> cases;
  };
  // By rule, scenario, kind, order of size and whether it is intermittent.
  std::map<std::tuple<std::string, std::string, std::string, std::size_t, bool>, Group> known;
  std::map<std::string, std::set<std::string>> inconclusive;
  for (const CaseResult& result : results.cases) {
    if (result.verdict == Verdict::inconclusive)
      inconclusive[result.accepted.empty() ? result.reason : result.accepted].insert(result.id);
    for (const Finding& finding : result.findings) {
      if (finding.declared) continue;
      Group& group =
          known[{finding.rule, scenario_of(result), finding.kind, std::to_string(size_of(finding)).size(),
                 result.by_chance || result.worst_runs < result.runs}];
      if (group.reason.empty()) group.reason = finding.known.empty() ? finding.message : finding.known;
      group.size = std::max(group.size, size_of(finding));
      group.cases.insert(result.id);
    }
  }
  const Part& judged = results.judged();
  const std::vector<std::string> features = results.features.those(true);
  std::string text = compose("format = {}\nsubject = {}\n", baseline_format,
                             toml_string(judged.version.empty() ? judged.name : judged.version));
  text += list_of("features", {features.begin(), features.end()});
  for (const auto& [key, group] : known) {
    const auto& [rule, scenario, kind, order, intermittent] = key;
    text += compose("\n[[known]]\nrule = {}\n", toml_string(rule));
    if (!kind.empty()) text += compose("kind = {}\n", toml_string(kind));
    if (group.size != 0) text += compose("size = {}\n", group.size);
    text +=
        compose("reason = {}\n{}", toml_string(group.reason), intermittent ? "intermittent = true\n" : "");
    text += list_of("cases", group.cases);
  }
  for (const auto& [reason, cases] : inconclusive)
    text += compose("\n[[inconclusive]]\nreason = {}\n{}", toml_string(reason), list_of("cases", cases));
  return text;
}

}  // namespace clshutdown
