#include "wording/explanation.hpp"

#include <cctype>

#include "text/compose.hpp"

namespace clshutdown {
namespace {

constexpr std::size_t events_before = 6;
constexpr std::size_t most_frames = 12;

// The offending event, with what led up to it and the stack that follows it.
std::vector<const Event*> events_around(const History& history, const Event& offending) {
  std::vector<const Event*> shown{&offending};
  const Call* call = history.around(offending).call;
  for (std::size_t at = offending.at; at-- > 0 && shown.size() <= events_before;) {
    const Event& event = history.events[at];
    const bool is_near = offending.at - at <= 2 || (call && call->began == &event);
    if ((is_near || !is_routine(event)) && !is(event.kind, EventClass::frame))
      shown.insert(shown.begin(), &event);
  }
  if (!offending.as<Faulted>() && !offending.as<FrameSeen>()) return shown;
  const Events<FrameSeen> frames = history.stack_after(offending);
  for (std::size_t depth = 0; depth < std::min(frames.size(), most_frames); ++depth)
    shown.push_back(&frames[depth]);
  return shown;
}

std::string excerpt(const Journal& journal, std::size_t offending) {
  if (offending >= journal.events.size()) return "";
  const History history(journal);
  const std::vector<const Event*> shown = events_around(history, history.events[offending]);
  std::size_t width = 0;
  for (const Event* event : shown) width = std::max(width, history.name(event->module).size());
  std::string text;
  for (const Event* event : shown)
    text += compose("  {} {:>3} {:<{}}  {}{}\n", event->at == offending ? '>' : ' ', event->at,
                    history.name(event->module), width, one_line(history.says(*event)),
                    event->thread == 0 ? "" : compose("  [thread {}]", event->thread));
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

std::string rate_of(const CaseResult& result) {
  if (result.runs == 1) return "";
  const std::string verdict = name_of(result.verdict);
  if (result.verdict == Verdict::inconclusive)
    return compose(", {} of {} {}", result.worst_runs, result.runs, verdict);
  return compose(", {} of {} {}ed", result.worst_runs, result.runs,
                 result.verdict == Verdict::skip ? "skipp" : verdict);
}

std::string explain_findings(const CaseResult& result, const std::vector<Journal>& journals) {
  std::string text;
  const Finding* previous = nullptr;
  const bool has_graver =
      std::ranges::any_of(result.findings, [](const Finding& one) { return one.fails(false); });
  for (const Finding& finding : result.findings) {
    if (finding.declared || !finding.known.empty()) continue;
    const Verdict verdict =
        finding.level == Level::advisory && (has_graver || result.verdict == Verdict::inconclusive)
            ? Verdict::warn
            : result.verdict;
    text +=
        compose("{} {}: {} ({}, {}){}\n  {}\n", label_of(verdict), result.id, finding.rule,
                name_of(finding.level), one_line(finding.party), rate_of(result), one_line(finding.message));
    if (!previous || previous->event != finding.event || previous->run != finding.run)
      text += excerpt(journals.at(finding.run), finding.event);
    previous = &finding;
  }
  return printable(text);
}

std::string describe_output(const Journal& journal) {
  std::string text;
  for (const std::string& line : lines_of(journal.ending.output)) text += compose("  output  {}\n", line);
  return printable(text);
}

std::string describe_gone(const CaseResult& result, const std::string& again) {
  std::string text;
  for (const std::string& rule : result.gone)
    text += compose(
        "GONE {}: {}\n  the baseline lists this finding, and it did not appear; take it out with baseline "
        "--update, or mark it intermittent\n  again   {}\n",
        result.id, rule, again);
  return printable(text);
}

std::string describe_subject(const Results& results) {
  std::vector<std::string> parts;
  parts.reserve(results.parts.size());
  for (const Part& part : results.parts)
    if (part.trouble.empty())
      parts.push_back(compose("{}{} {}", part.role == Role::loader && !parts.empty() ? "second " : "",
                              part.role == Role::host ? "program" : name_of(part.role), describe_part(part)));
  const std::string text = join(parts, ", ");
  const std::string system =
      results.system == System::on_linux ? "Linux" : compose("{}-bit Windows", results.bits);
  return one_line(
      compose("{}, on {}{}", text, system, results.wine.empty() ? "" : " under Wine " + results.wine));
}

std::string describe_troubles(const Results& results) {
  std::string text;
  for (const Part& part : results.parts) {
    const bool is_unjudged = contains(results.unjudged, part.trouble);
    if (!part.trouble.empty())
      text += compose("{} {}\n", is_unjudged ? "UNJUDGED" : "NOTE", one_line(part.trouble));
  }
  return printable(text);
}

// The model's own say nothing where it is only the means.
std::string describe_features(const Results& results) {
  std::string text;
  for (const Part& part : results.parts) {
    if (results.has_vendor() && part.is_model()) continue;
    const std::string whose = !results.has_vendor() ? "" : (part.label.empty() ? "loader" : part.label) + ' ';
    for (const bool has : {true, false})
      if (const std::vector<std::string> names = part.features.those(has); !names.empty())
        text += compose("  {}{}  {}\n", whose, has ? "has  " : "lacks", join(names, ", "));
  }
  for (const auto& [name, demand] : results.missing_features)
    text += compose("MISSING {}: the subject lacks this feature, and {}\n", name, demand);
  return printable(text);
}

std::string summarise(const Results& results) {
  std::map<Verdict, std::pair<std::size_t, std::size_t>> counts;
  std::size_t gone = 0;
  for (const CaseResult& result : results.cases) {
    auto& [all, known] = counts[result.verdict];
    ++all;
    const auto is_new = [](const Finding& one) { return one.fails(true) && one.known.empty(); };
    if ((result.verdict == Verdict::warn || result.verdict == Verdict::fail) &&
        std::ranges::none_of(result.findings, is_new))
      ++known;
    known += result.accepted.empty() ? 0 : 1;
    gone += result.gone.size();
  }
  std::vector<std::string> parts;
  parts.reserve(counts.size() + 1);
  for (const auto& [verdict, count] : counts)
    parts.push_back(compose("{} {}{}", count.first, name_of(verdict),
                            count.second == 0 ? "" : compose(" ({} known)", count.second)));
  if (gone != 0) parts.push_back(counted(gone, "known finding") + " gone");
  if (!results.missing_features.empty())
    parts.push_back(counted(results.missing_features.size(), "feature") + " missing");
  if (!results.unearned_claims.empty())
    parts.push_back(counted(results.unearned_claims.size(), "claim") + " not earned");
  if (!results.changed_answers.empty())
    parts.push_back(counted(results.changed_answers.size(), "answer") + " changed");
  if (!results.unjudged.empty()) parts.push_back(counted(results.unjudged.size(), "part") + " unjudged");
  std::string total = counted(results.cases.size(), "case");
  if (const auto& explored = results.exploration)
    total = compose("{} run, {} judged, {} seen; {}", counted(explored->cases, "case"), explored->judged,
                    counted(explored->orders, "distinct order"), counted(results.cases.size(), "group"));
  const auto known =
      std::ranges::count_if(results.causes, [](const Cause& cause) { return !cause.finding.known.empty(); });
  const std::string causes = compose("{}{}\n", counted(results.causes.size(), "cause"),
                                     known == 0 ? "" : compose(" ({} known)", known));
  return compose("{}{}{}{}{}", results.causes.empty() ? "" : causes, total, parts.empty() ? "" : ": ",
                 join(parts, ", "), results.complete ? "" : "; the run was cut short");
}

}  // namespace clshutdown
