#include "baseline/baseline.hpp"

#include "baseline/revisions.hpp"
#include "diagnosis/mistakes.hpp"
#include "engine/engine.hpp"
#include "storage/format1.hpp"
#include "text/compose.hpp"
#include "text/toml_file.hpp"

namespace clshutdown {
namespace {

std::string known_name(const toml::node& node, const char* what, const std::vector<std::string>& names) {
  std::string name = string_of(node);
  if (!contains(names, name)) throw error_at(node.source(), unknown(what, name, names).what());
  return name;
}

template <class Value>
Value optional_value(const toml::table& table, const char* key, const char* expected) {
  const toml::node* node = table.get(key);
  if (node && !node->is<Value>()) throw error_at(node->source(), compose("{} is expected here", expected));
  return node ? node->as<Value>()->get() : Value{};
}

std::string optional_string(const toml::table& table, const char* key) {
  return table.contains(key) ? string_of(*table.get(key)) : "";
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
  allow_only(known, {"cause", "rule", "kind", "check", "function", "place", "items", "size", "cases",
                     "except", "reason", "intermittent"});
  BaselineEntry entry{
      .cause = optional_string(known, "cause"),
      .kind = known.contains("kind") ? known_name(*known.get("kind"), "kind", kind_names()) : "",
      .check = optional_string(known, "check"),
      .function = optional_string(known, "function"),
      .place = optional_string(known, "place"),
      .size = static_cast<std::uint64_t>(optional_value<std::int64_t>(known, "size", "a whole number")),
      .intermittent = optional_value<bool>(known, "intermittent", "true or false")};
  for (const toml::node* item : each(known, "items")) entry.items.insert(string_of(*item));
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
    entry.lines.push_back(compose("{}:{}", file_name, element->source().begin.line));
  }
  for (const toml::node* element : each(table, "except")) entry.except.push_back(string_of(*element));
  return entry;
}

Pin read_pin(const toml::table& table) {
  allow_only(table, {"id", "os", "is", "cases"});
  const toml::node& id = required(table, "id");
  const toml::node& system = required(table, "os");
  Pin pin{.id = string_of(id),
          .system = at(system, [&] { return parse_named<System>("system", string_of(system)); }),
          .value = string_of(required(table, "is"))};
  std::vector<std::string> ids;
  for (const LoaderQuestion& question : loader_questions())
    if (question.is_pinned()) ids.emplace_back(question.id);
  if (!contains(ids, pin.id)) throw error_at(id.source(), unknown("answer", pin.id, ids).what());
  for (const toml::node* element : each(table, "cases")) pin.cases.push_back(string_of(*element));
  return pin;
}

// The explorer's programs are in no list, and a race may be lost in any case that has one.
bool reaches_beyond_its_cases(const BaselineEntry& entry, const CaseResult& result) {
  return !entry.cause.empty() &&
         (entry.cases.empty() || result.is_explored() || (entry.intermittent && result.is_intermittent()));
}

// What else a group's smallest program breaks differs with the seed.
bool names_the_group(const BaselineEntry& entry, const CaseResult& result) {
  return entry.cause.empty() && result.id.starts_with("explored." + entry.rule + "/");
}

}  // namespace

Baseline::Baseline(const std::vector<std::string>& files) {
  for (const std::string& file : files) read(read_text(to_path(file), largest_toml_mebibytes), file);
}

void Baseline::read(std::string_view text, const std::string& file_name) {
  const toml::table table = parse_toml(text, file_name);
  check_format(table, baseline_format);
  allow_only(table, {"format", "revision", "subject", "features", "answer", "known", "inconclusive"});
  for (const toml::node* node : each(table, "features"))
    features.push_back(known_name(*node, "feature", names_of<Feature>()));
  for (const toml::node* node : each(table, "answer")) pins.push_back(read_pin(table_of(*node)));
  for (const toml::node* node : each(table, "inconclusive")) {
    allow_only(table_of(*node), {"cases", "except", "reason"});
    add(with_cases({.is_of_findings = false}, table_of(*node), file_name));
  }
  const auto revision = static_cast<int>(optional_value<std::int64_t>(table, "revision", "a whole number"));
  for (const toml::node* node : each(table, "known")) {
    add(with_cases(read_known(table_of(*node)), table_of(*node), file_name));
    entries.back().revision = revision;
  }
}

void Baseline::add(BaselineEntry entry) {
  for (const std::string& name : entry.cases)
    if (is_pattern(name))
      by_pattern.emplace_back(name, entries.size());
    else
      by_id.emplace(name, entries.size());
  entries.push_back(std::move(entry));
}

std::set<std::size_t> Baseline::entries_of(const std::string& id) const {
  std::set<std::size_t> own;
  for (auto [entry, end] = by_id.equal_range(id); entry != end; ++entry) own.insert(entry->second);
  for (const auto& [pattern, entry] : by_pattern)
    if (matches(pattern, id)) own.insert(entry);
  std::erase_if(own, [&](std::size_t index) { return contains(entries[index].except, id); });
  return own;
}

std::set<std::string> Baseline::places_listed_for(const std::string& id) const {
  std::set<std::string> places;
  for (const std::size_t index : entries_of(id)) places.insert(entries[index].place);
  places.erase("");
  return places;
}

bool Baseline::is_absent(const BaselineEntry& entry, const CaseResult& result) const {
  return entry.is_absent_from(result, places_listed_for(result.id));
}

void Baseline::apply(CaseResult& result) const {
  const std::set<std::size_t> own = entries_of(result.id);
  std::set<std::string> taken_places = places_listed_for(result.id);
  for (std::size_t index = 0; index < entries.size(); ++index) {
    const BaselineEntry& entry = entries[index];
    const bool is_own = own.contains(index);
    if (!is_own && (!reaches_beyond_its_cases(entry, result) || contains(entry.except, result.id))) continue;
    if (!entry.is_of_findings && result.verdict == Verdict::inconclusive) result.accepted = entry.reason;
    if (!entry.is_of_findings) continue;
    if (names_the_group(entry, result))
      for (Finding& finding : result.findings) finding.known = entry.reason;
    for (const std::size_t place : entry.findings_in(result, is_own, taken_places)) {
      Finding& finding = result.findings[place];
      // The explorer's programs lose any amount, in any entry point.
      const std::string growth = result.is_explored() ? "" : growth_beyond(entry.size, entry.items, finding);
      if (growth.empty())
        finding.known = entry.reason;
      else
        finding.grown = growth;
      if (is_own && !entry.place.empty()) taken_places.insert(finding.diagnosis.signature.spot);
    }
    const bool has_gone = is_own && is_absent(entry, result) && !may_be_withdrawn(entry, result.id);
    if (has_gone && !contains(result.gone, entry.rule)) result.gone.push_back(entry.rule);
  }
  for (Finding& finding : result.findings) {
    for (const BaselineEntry& entry : entries)
      if (finding.known.empty() && finding.grown.empty() && !finding.declared &&
          was_hidden(entry, finding, result))
        finding.known = entry.reason;
    if (!finding.known.empty()) finding.grown.clear();
    finding.breaks_a_limit = !finding.grown.empty();
    if (finding.known.empty() && finding.grown.empty() && !finding.declared)
      finding.grown = spread_of(finding, own);
  }
}

// Such a finding counts as a new one does, but is no new bug.
std::string Baseline::spread_of(const Finding& finding, const std::set<std::size_t>& own) const {
  const Signature& signature = finding.diagnosis.signature;
  for (std::size_t index = 0; index < entries.size(); ++index) {
    const BaselineEntry& entry = entries[index];
    if (entry.cause.empty()) continue;
    if (!own.contains(index) && entry.is_elsewhere_too(finding))
      return "it now shows in a case that the baseline does not list for it";
    if (shows_anywhere(signature.mistake) && entry.cause == signature.id().text())
      return "it now does another harm";
  }
  return "";
}

// A feature that was not looked for, as on another system, has not gone.
void Baseline::apply(Results& results) const {
  std::vector<std::string> tried = features;
  std::erase_if(tried, [&](const std::string& name) { return !results.features.known.contains(name); });
  results.demand(tried, "the baseline records it");
}

std::vector<std::string> Baseline::changed_answers(const Results& results) const {
  std::vector<std::string> sentences;
  for (const LoaderQuestion& question : loader_questions())
    for (const ChangedAnswer& change : changes_from(pins, question, results))
      sentences.push_back(change.words());
  return sentences;
}

std::vector<std::string> Baseline::unmatched(const std::vector<Case>& cases) const {
  std::set<std::string> ids;
  for (const Case& one : cases) ids.insert(one.id);
  const auto names_a_case = [&](const std::string& name) {
    // The explorer's groups and watched programs are not known beforehand.
    if (name.starts_with("explored.") || name.starts_with("watch.") || name.starts_with(feature_test_family))
      return true;
    if (!is_pattern(name)) return ids.contains(name);
    return std::ranges::any_of(ids, [&](const std::string& id) { return matches(name, id); });
  };
  std::vector<std::string> lines;
  for (const BaselineEntry& entry : entries)
    for (std::size_t index = 0; index < entry.cases.size(); ++index)
      if (!names_a_case(entry.cases[index]))
        lines.push_back(compose("{}: \"{}\" matches no case", entry.lines[index], entry.cases[index]));
  return lines;
}

}  // namespace clshutdown
