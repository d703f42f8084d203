#include "baseline/baseline.hpp"

#include "storage/format1.hpp"
#include "text/compose.hpp"
#include "text/toml_file.hpp"

namespace clshutdown {
namespace {

// A leak is the known one until it is this many times as large.
constexpr std::uint64_t growth_allowed = 10;

bool lists(const std::vector<std::string>& names, const std::string& name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

std::string known_name(const toml::node& node, const char* what, const std::vector<std::string>& names) {
  std::string name = string_of(node);
  if (!lists(names, name)) throw error_at(node.source(), unknown(what, name, names).what());
  return name;
}

template <class Value>
Value optional_value(const toml::table& table, const char* key, const char* expected) {
  const toml::node* node = table.get(key);
  if (node && !node->is<Value>()) throw error_at(node->source(), compose("{} is expected here", expected));
  return node ? node->as<Value>()->get() : Value{};
}

std::vector<const toml::node*> each(const toml::table& table, const char* key) {
  return table.contains(key) ? elements_of(*table.get(key)) : std::vector<const toml::node*>{};
}

std::vector<std::string> kind_names() {
  std::vector<std::string> names;
  for (const FindingKind& kind : all_kinds()) names.emplace_back(kind.name);
  return names;
}

BaselineEntry read_known(const toml::table& known) {
  allow_only(known, {"cause", "rule", "kind", "size", "cases", "except", "reason", "intermittent"});
  BaselineEntry entry{
      .cause = known.contains("cause") ? string_of(*known.get("cause")) : "",
      .kind = known.contains("kind") ? known_name(*known.get("kind"), "kind", kind_names()) : "",
      .size = static_cast<std::uint64_t>(optional_value<std::int64_t>(known, "size", "a whole number")),
      .intermittent = optional_value<bool>(known, "intermittent", "true or false")};
  if (known.contains("cause") && !is_cause_id(entry.cause))
    throw error_at(known.get("cause")->source(),
                   "the id of a cause is expected here, such as loader:hang+reentrant");
  if (entry.cause.empty() || known.contains("rule"))
    entry.rule = known_name(required(known, "rule"), "rule", rule_ids());
  if (entry.cause.empty() && entry.kind.empty()) entry.narrower_rules = format1::rules_split_from(entry.rule);
  return entry;
}

BaselineEntry with_cases(BaselineEntry entry, const toml::table& table, const std::string& file_name) {
  entry.reason = string_of(required(table, "reason"));
  if (entry.reason.empty()) throw error_at(table.get("reason")->source(), "a known finding needs a reason");
  if (entry.cause.empty()) required(table, "cases");
  for (const toml::node* element : each(table, "cases")) {
    entry.cases.push_back(string_of(*element));
    entry.places.push_back(compose("{}:{}", file_name, element->source().begin.line));
  }
  for (const toml::node* element : each(table, "except")) entry.except.push_back(string_of(*element));
  return entry;
}

bool is_small_enough(const Finding& finding, std::uint64_t size) {
  return size == 0 || size_of(finding) / growth_allowed < size;
}

}  // namespace

std::uint64_t size_of(const Finding& finding) {
  std::uint64_t size = 0;
  for (const std::string& resource : names_of<Resource>())
    if (finding.details.contains(resource))
      size = std::max<std::uint64_t>(size, std::strtoull(finding.details.at(resource).c_str(), nullptr, 10));
  return size;
}

bool BaselineEntry::covers(const Finding& finding) const {
  if (finding.declared || !is_of_findings) return false;
  if (!cause.empty()) return finding.diagnosis.signature.resembles(cause) && is_small_enough(finding, size);
  if (kind.empty()) return finding.rule == rule || lists(narrower_rules, finding.rule);
  return finding.rule == rule && finding.kind == kind && is_small_enough(finding, size);
}

bool BaselineEntry::has_gone(const CaseResult& result) const {
  if (intermittent || !is_judged(result.verdict) || result.is_explored()) return false;
  const auto is_there = [&](const Finding& finding) {
    return covers(finding) || (cause.empty() && finding.rule == rule && !finding.declared);
  };
  return !is_of_findings || (lists(result.checked, rule) &&
                             std::none_of(result.findings.begin(), result.findings.end(), is_there));
}

Baseline::Baseline(const std::vector<std::string>& files) {
  for (const std::string& file : files) read(read_text(to_path(file), largest_toml_mebibytes), file);
}

void Baseline::read(std::string_view text, const std::string& file_name) {
  const toml::table table = parse_toml(text, file_name);
  check_format(table, baseline_format);
  allow_only(table, {"format", "subject", "features", "known", "inconclusive"});
  for (const toml::node* node : each(table, "features"))
    features.push_back(known_name(*node, "feature", names_of<Feature>()));
  for (const toml::node* node : each(table, "inconclusive")) {
    allow_only(table_of(*node), {"cases", "except", "reason"});
    add(with_cases({.is_of_findings = false}, table_of(*node), file_name));
  }
  for (const toml::node* node : each(table, "known"))
    add(with_cases(read_known(table_of(*node)), table_of(*node), file_name));
}

void Baseline::add(BaselineEntry entry) {
  for (const std::string& name : entry.cases)
    if (is_pattern(name))
      by_pattern.emplace_back(name, entries.size());
    else
      by_id.emplace(name, entries.size());
  entries.push_back(std::move(entry));
}

void Baseline::apply(CaseResult& result) const {
  // The explorer's programs are in no list, and their leaks are of any size.
  for (Finding& finding : result.findings)
    for (const BaselineEntry& entry : entries)
      if (!entry.cause.empty() && (entry.cases.empty() || result.is_explored()) && !finding.declared &&
          finding.diagnosis.signature.falls_under(entry.cause) &&
          (result.is_explored() || is_small_enough(finding, entry.size)))
        finding.known = entry.reason;

  const auto mark = [&](const BaselineEntry& entry) {
    if (lists(entry.except, result.id)) return;
    if (!entry.is_of_findings && result.verdict == Verdict::inconclusive) result.accepted = entry.reason;
    // What else a group's smallest program breaks differs with the seed.
    const bool names_the_group =
        result.is_explored() && entry.cause.empty() && result.id.starts_with("explored." + entry.rule + "/");
    for (Finding& finding : result.findings)
      if (names_the_group || entry.covers(finding)) finding.known = entry.reason;
    if (entry.is_of_findings && entry.has_gone(result) && !lists(result.gone, entry.rule))
      result.gone.push_back(entry.rule);
  };
  for (auto [entry, end] = by_id.equal_range(result.id); entry != end; ++entry) mark(entries[entry->second]);
  for (const auto& [pattern, entry] : by_pattern)
    if (matches(pattern, result.id)) mark(entries[entry]);
}

// A feature that was not looked for, as on another system, has not gone.
void Baseline::apply(Results& results) const {
  std::vector<std::string> tried = features;
  std::erase_if(tried, [&](const std::string& name) { return !results.features.known.contains(name); });
  results.demand(tried, "the baseline records it");
}

std::vector<std::string> Baseline::unmatched(const std::vector<Case>& cases) const {
  std::set<std::string> ids;
  for (const Case& one : cases) ids.insert(one.id);
  const auto names_a_case = [&](const std::string& name) {
    // The explorer's groups and watched programs are not known beforehand.
    if (name.starts_with("explored.") || name.starts_with("watch.")) return true;
    if (!is_pattern(name)) return ids.contains(name);
    return std::any_of(ids.begin(), ids.end(), [&](const std::string& id) { return matches(name, id); });
  };
  std::vector<std::string> lines;
  for (const BaselineEntry& entry : entries)
    for (std::size_t index = 0; index < entry.cases.size(); ++index)
      if (!names_a_case(entry.cases[index]))
        lines.push_back(compose("{}: \"{}\" matches no case", entry.places[index], entry.cases[index]));
  return lines;
}

}  // namespace clshutdown
