#include "baseline/baseline_writer.hpp"

#include "baseline/revisions.hpp"
#include "diagnosis/mistakes.hpp"
#include "text/compose.hpp"
#include "text/toml_file.hpp"

namespace clshutdown {
namespace {

// By case: how many rows have judged it, and how many of those have each cause.
struct RowCounts {
  std::size_t rows = 0;
  std::map<std::string, std::size_t> rows_with;
};

std::map<std::string, RowCounts> row_counts_of(const Results& results) {
  std::map<std::string, RowCounts> counts;
  for (const CaseResult& result : results.cases) {
    RowCounts& count = counts[result.id];
    count.rows += is_judged(result.verdict) ? 1 : 0;
    std::set<std::string> causes;
    for (const Finding& finding : result.findings)
      if (causes.insert(finding.cause).second) ++count.rows_with[finding.cause];
  }
  return counts;
}

// A finding that has only joined the cause of another is listed by an id of its own.
std::string id_to_list(const Finding& finding) {
  const Signature& own = finding.diagnosis.signature;
  const CauseId id = CauseId::parse(finding.cause);
  const std::set<std::string> tags = own.tags();
  const bool has_that_name = id.what == own.mistake || (id.what == own.what && id.function == own.function);
  return (has_that_name && std::ranges::includes(tags, id.tags) ? id : own.id()).text();
}

// Where a race is lost is chance, and so is what it is lost on. What a stopped thread trips over first
// depends on the heap and on the driver's caches.
BaselineEntry entry_for(const Finding& finding, const CaseResult& result, bool is_intermittent) {
  const bool is_explored = result.is_explored();
  const Signature& signature = finding.diagnosis.signature;
  BaselineEntry entry{.cause = id_to_list(finding),
                      .reason = finding.known.empty() ? finding.message : finding.known};
  const bool names_mistake = CauseId::parse(entry.cause).what == signature.mistake;
  const bool may_show_elsewhere = is_explored || is_intermittent;
  if (!is_explored)
    std::tie(entry.rule, entry.size, entry.intermittent) =
        std::tuple(finding.rule, size_of(finding), is_intermittent);
  // A stored run may know the mistake alone.
  if (signature.what == signature.mistake ||
      (names_mistake && (may_show_elsewhere || result.was_scheduled()) && shows_anywhere(signature.mistake)))
    return entry;
  entry.check = check_of(signature);
  if (names_mistake) entry.function = signature.function;
  if (!is_intermittent && signature.spot != signature.function) entry.place = signature.spot;
  if (!may_show_elsewhere) entry.items = finding.items;
  return entry;
}

void add_case(BaselineEntry& entry, const std::string& id) {
  const auto place = std::ranges::lower_bound(entry.cases, id);
  if (place == entry.cases.end() || *place != id) entry.cases.insert(place, id);
}

}  // namespace

std::vector<BaselineEntry> entries_for(const Results& results, bool only_new) {
  std::map<std::string, RowCounts> counts = row_counts_of(results);
  // By the bug, the rule, the order of size and whether it is intermittent.
  std::map<std::tuple<std::string, std::string, std::size_t, bool>, BaselineEntry> known;
  std::map<std::string, BaselineEntry> inconclusive;
  for (const CaseResult& result : results.cases) {
    if (result.verdict == Verdict::inconclusive && (!only_new || result.accepted.empty())) {
      const std::string& reason = result.accepted.empty() ? result.reason : result.accepted;
      add_case(inconclusive.try_emplace(reason, BaselineEntry{.is_of_findings = false, .reason = reason})
                   .first->second,
               result.id);
    }
    std::map<std::string, BaselineEntry*> first_of;
    for (const Finding& finding : result.findings) {
      if (finding.declared || (only_new && !finding.known.empty())) continue;
      RowCounts& count = counts[result.id];
      const BaselineEntry wanted =
          entry_for(finding, result, result.is_intermittent() || count.rows_with[finding.cause] < count.rows);
      const std::string bug = join({wanted.cause, wanted.check, wanted.function, wanted.place}, "\n");
      // Those that follow from the first need no entry, but may affect other items.
      if (!first_of.contains(bug))
        first_of[bug] =
            &known
                 .try_emplace({bug, wanted.rule, std::to_string(wanted.size).size(), wanted.intermittent},
                              wanted)
                 .first->second;
      BaselineEntry& entry = *first_of.at(bug);
      entry.items.insert(wanted.items.begin(), wanted.items.end());
      entry.size = std::max(entry.size, wanted.size);
      if (!result.is_explored()) add_case(entry, result.id);
    }
  }
  std::vector<BaselineEntry> entries;
  entries.reserve(known.size() + inconclusive.size());
  for (auto& [key, entry] : known) entries.push_back(std::move(entry));
  for (auto& [reason, entry] : inconclusive) entries.push_back(std::move(entry));
  return entries;
}

std::string write_list(const char* key, const std::vector<std::string>& names) {
  std::string text = compose("{} = [\n", key);
  for (const std::string& name : names) text += compose("  {},\n", toml_string(name));
  return text + "]\n";
}

std::string write_pin(const Pin& pin) {
  return compose("\n[[answer]]\nid = {}\nos = {}\nis = {}\n{}", toml_string(pin.id),
                 toml_string(name_of(pin.system)), toml_string(pin.value),
                 pin.cases.empty() ? "" : write_list("cases", pin.cases));
}

std::string write_entry(const BaselineEntry& entry) {
  std::string text = entry.is_of_findings ? "\n[[known]]\n" : "\n[[inconclusive]]\n";
  for (const auto& [key, value] : {std::pair{"cause", entry.cause},
                                   {"rule", entry.rule},
                                   {"check", entry.check},
                                   {"function", entry.function},
                                   {"place", entry.place}})
    if (!value.empty()) text += compose("{} = {}\n", key, toml_string(value));
  if (!entry.items.empty()) text += write_list("items", {entry.items.begin(), entry.items.end()});
  if (entry.size != 0) text += compose("size = {}\n", entry.size);
  text += compose("reason = {}\n{}", toml_string(printable(entry.reason)),
                  entry.intermittent ? "intermittent = true\n" : "");
  return entry.cases.empty() ? text : text + write_list("cases", entry.cases);
}

std::string write_baseline(const Results& results) {
  const Part& judged = results.judged();
  std::string text = compose("format = {}\nrevision = {}\nsubject = {}\n", baseline_format, current_revision,
                             toml_string(one_line(judged.version.empty() ? judged.name : judged.version)));
  text += write_list("features", results.features.those(true));
  for (const LoaderQuestion& question : loader_questions())
    for (const Pin& pin : pins_for(question, results.system, question.pinned_values_in(results)))
      text += write_pin(pin);
  for (const BaselineEntry& entry : entries_for(results, false)) text += write_entry(entry);
  return text;
}

}  // namespace clshutdown
