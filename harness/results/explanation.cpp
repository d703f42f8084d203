#include "results/explanation.hpp"

#include <cctype>

namespace clshutdown {
namespace {

constexpr std::size_t events_before = 6;
constexpr std::size_t most_frames = 12;
constexpr std::size_t most_output_lines = 40;

bool is_routine(Kind kind) {
  return kind == Kind::object_destroyed || kind == Kind::icd2_asked || kind == Kind::layer_seen ||
         kind == Kind::hook_ended || kind == Kind::frame;
}

std::string excerpt(const Journal& journal, std::size_t offending) {
  const std::vector<Line>& lines = journal.lines;
  if (offending >= lines.size()) return "";
  std::vector<const Line*> shown{&lines[offending]};
  for (std::size_t at = offending; at-- > 0 && shown.size() <= events_before;)
    if (!is_routine(lines[at].kind)) shown.insert(shown.begin(), &lines[at]);
  const bool has_stack = lines[offending].kind == Kind::fault || lines[offending].kind == Kind::frame;
  std::size_t frames = 0;
  for (std::size_t at = offending + 1; has_stack && at < lines.size() && frames < most_frames; ++at) {
    if (lines[at].thread != lines[offending].thread) continue;
    if (lines[at].kind != Kind::frame) break;
    shown.push_back(&lines[at]);
    ++frames;
  }
  const auto actor = [&](const Line* line) {
    return line->module == Module::none ? "-" : journal.definition.name(line->module);
  };
  std::size_t width = 0;
  for (const Line* line : shown) width = std::max(width, actor(line).size());
  std::string text;
  for (const Line* line : shown)
    text +=
        compose("  {} {:>3} {:<{}}  {}{}\n", line->at == offending ? '>' : ' ', line->at, actor(line), width,
                describe(*line, journal), line->thread == 0 ? "" : compose("  [thread {}]", line->thread));
  return text;
}

std::string output_of(const Journal& journal) {
  std::vector<std::string> lines = lines_of(journal.ending.output);
  lines.resize(std::min(lines.size(), most_output_lines));
  std::string text;
  for (const std::string& line : lines) text += compose("  output {}\n", line.substr(0, 200));
  return text;
}

std::string describe_part(const Part& part) {
  return part.version.empty() ? part.name : compose("{} ({})", part.name, part.version);
}

}  // namespace

std::string label_of(Verdict verdict) {
  std::string label = name_of(verdict);
  for (char& letter : label) letter = static_cast<char>(std::toupper(letter));
  return label;
}

std::string explain_findings(const Row& row, const std::vector<Journal>& journals, const std::string& again) {
  std::string text;
  const Finding* previous = nullptr;
  const bool has_graver = std::any_of(row.findings.begin(), row.findings.end(),
                                      [](const Finding& one) { return one.fails(false); });
  for (const Finding& finding : row.findings) {
    if (finding.declared || !finding.known.empty()) continue;
    const Verdict verdict = finding.level == Level::advisory && has_graver ? Verdict::warn : row.verdict;
    const std::string rate =
        row.runs == 1 ? "" : compose(", {} of {} {}ed", row.worst_runs, row.runs, name_of(row.verdict));
    text += compose("{} {}: {} ({}, {}){}\n  {}\n", label_of(verdict), row.id, finding.rule,
                    name_of(finding.level), name_of(finding.blame), rate, finding.message);
    if (!previous || previous->event != finding.event || previous->run != finding.run)
      text += excerpt(journals.at(finding.run), finding.event);
    text += compose("  basis  {}\n", find_rule(finding.rule)->basis);
    previous = &finding;
  }
  if (previous) text += output_of(journals.at(previous->run));
  for (const std::string& rule : row.gone)
    text += compose(
        "GONE {}: {}\n  the baseline lists this finding, and it did not appear; take it out, or mark it "
        "intermittent\n",
        row.id, rule);
  return text.empty() ? "" : printable(text + compose("  again  {}\n", again));
}

std::string describe_subject(const Results& results) {
  std::string text = "loader " + describe_part(results.loader);
  if (!results.driver.name.empty()) text += ", driver " + describe_part(results.driver);
  if (!results.layer.name.empty()) text += ", layer " + describe_part(results.layer);
  const std::string system =
      results.system == System::on_linux ? "Linux" : compose("{}-bit Windows", results.bits);
  return printable(
      compose("{}, on {}{}", text, system, results.wine.empty() ? "" : " under Wine " + results.wine));
}

std::string summarise(const Results& results) {
  std::map<Verdict, std::pair<std::size_t, std::size_t>> counts;
  std::size_t gone = 0;
  for (const Row& row : results.rows) {
    auto& [all, known] = counts[row.verdict];
    ++all;
    const auto is_new = [](const Finding& one) { return one.fails(true) && one.known.empty(); };
    if (row.verdict >= Verdict::warn && row.verdict != Verdict::error &&
        std::none_of(row.findings.begin(), row.findings.end(), is_new))
      ++known;
    gone += row.gone.size();
  }
  std::vector<std::string> parts;
  parts.reserve(counts.size() + 1);
  for (const auto& [verdict, count] : counts)
    parts.push_back(compose("{} {}{}", count.first, name_of(verdict),
                            count.second == 0 ? "" : compose(" ({} known)", count.second)));
  if (gone != 0) parts.push_back(counted(gone, "known finding") + " gone");
  std::string total = counted(results.rows.size(), "case");
  if (const auto& explored = results.exploration)
    total = compose("{} run, {} judged, {} seen; {}", counted(explored->cases, "case"), explored->judged,
                    counted(explored->orders, "distinct order"), counted(results.rows.size(), "group"));
  return compose("{}{}{}{}", total, parts.empty() ? "" : ": ", join(parts, ", "),
                 results.complete ? "" : "; the run was cut short");
}

}  // namespace clshutdown
