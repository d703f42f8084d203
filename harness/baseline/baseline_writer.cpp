#include "baseline/baseline_writer.hpp"

#include "text/compose.hpp"
#include "text/toml_file.hpp"

namespace clshutdown {
namespace {

// By case: how many rows have judged it, and how many of those have each cause.
struct Tally {
  std::size_t rows = 0;
  std::map<std::string, std::size_t> rows_with;
};

std::map<std::string, Tally> tallies_of(const Results& results) {
  std::map<std::string, Tally> tallies;
  for (const CaseResult& result : results.cases) {
    Tally& tally = tallies[result.id];
    tally.rows += is_judged(result.verdict) ? 1 : 0;
    std::set<std::string> causes;
    for (const Finding& finding : result.findings)
      if (causes.insert(finding.cause).second) ++tally.rows_with[finding.cause];
  }
  return tallies;
}

// The number that tells namesakes apart holds for one run only. An id that another case has given the cause
// may not cover this finding by itself.
std::string id_to_list(const Finding& finding) {
  const Signature& own = finding.diagnosis.signature;
  return own.falls_under(finding.cause) ? finding.cause.substr(0, finding.cause.find('/')) : own.id();
}

void add_case(BaselineEntry& entry, const std::string& id) {
  const auto place = std::lower_bound(entry.cases.begin(), entry.cases.end(), id);
  if (place == entry.cases.end() || *place != id) entry.cases.insert(place, id);
}

}  // namespace

std::vector<BaselineEntry> entries_for(const Results& results, bool only_new) {
  std::map<std::string, Tally> tallies = tallies_of(results);
  // By cause, rule, order of size and whether it is intermittent.
  std::map<std::tuple<std::string, std::string, std::size_t, bool>, BaselineEntry> known;
  std::map<std::string, BaselineEntry> inconclusive;
  for (const CaseResult& result : results.cases) {
    if (result.verdict == Verdict::inconclusive && (!only_new || result.accepted.empty())) {
      const std::string& reason = result.accepted.empty() ? result.reason : result.accepted;
      add_case(inconclusive.try_emplace(reason, BaselineEntry{.is_of_findings = false, .reason = reason})
                   .first->second,
               result.id);
    }
    std::set<std::string> listed;
    for (const Finding& finding : result.findings) {
      if (finding.declared || (only_new && !finding.known.empty()) ||
          !listed.insert(id_to_list(finding)).second)
        continue;
      BaselineEntry wanted{.cause = id_to_list(finding),
                           .reason = finding.known.empty() ? finding.message : finding.known};
      if (!result.is_explored()) {
        Tally& tally = tallies[result.id];
        wanted.rule = finding.rule;
        wanted.size = size_of(finding);
        wanted.intermittent = result.is_intermittent() || tally.rows_with[finding.cause] < tally.rows;
      }
      BaselineEntry& entry = known
                                 .try_emplace({wanted.cause, wanted.rule, std::to_string(wanted.size).size(),
                                               wanted.intermittent},
                                              wanted)
                                 .first->second;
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

std::string write_entry(const BaselineEntry& entry) {
  std::string text = entry.is_of_findings ? "\n[[known]]\n" : "\n[[inconclusive]]\n";
  if (!entry.cause.empty()) text += compose("cause = {}\n", toml_string(entry.cause));
  if (!entry.rule.empty()) text += compose("rule = {}\n", toml_string(entry.rule));
  if (entry.size != 0) text += compose("size = {}\n", entry.size);
  text += compose("reason = {}\n{}", toml_string(printable(entry.reason)),
                  entry.intermittent ? "intermittent = true\n" : "");
  return entry.cases.empty() ? text : text + write_list("cases", entry.cases);
}

std::string write_baseline(const Results& results) {
  const Part& judged = results.judged();
  std::string text = compose("format = {}\nsubject = {}\n", baseline_format,
                             toml_string(one_line(judged.version.empty() ? judged.name : judged.version)));
  text += write_list("features", results.features.those(true));
  for (const BaselineEntry& entry : entries_for(results, false)) text += write_entry(entry);
  return text;
}

}  // namespace clshutdown
