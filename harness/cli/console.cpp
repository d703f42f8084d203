#include "cli/console.hpp"

#include <cstdio>

#include "text/compose.hpp"
#include "wording/answer_words.hpp"
#include "wording/cause_words.hpp"
#include "wording/explanation.hpp"
#include "wording/program_words.hpp"

namespace clshutdown {
namespace {

constexpr const char* clear_line = "\r\x1b[K";

std::string with_colour(const std::string& text) {
  std::string result;
  for (const std::string& line : lines_of(text)) {
    const std::string label = line.substr(0, line.find(' '));
    const char* colour = label == "FAIL" || label == "GONE" || label == "GROWN" || label == "MISSING" ||
                                 label == "CHANGED" || label == "ERROR"
                             ? "31"
                         : label == "WARN" || label == "UNJUDGED" || label == "INCONCLUSIVE" ? "33"
                                                                                             : nullptr;
    result +=
        colour ? compose("\x1b[1;{}m{}\x1b[0m{}\n", colour, label, line.substr(label.size())) : line + '\n';
  }
  return result;
}

// The default run lists what needs attention. With --verbose every case has a line.
std::string short_form(const CaseResult& result, bool verbose) {
  const bool needs_attention =
      !result.reason.empty() && result.verdict != Verdict::skip && result.accepted.empty();
  if (!verbose && !needs_attention) return "";
  const bool is_note =
      needs_attention && result.verdict != Verdict::inconclusive && result.verdict != Verdict::error;
  std::string text = compose("{} {}{}{}\n", is_note ? "NOTE" : label_of(result.verdict), result.id,
                             result.reason.empty() ? "" : ": ", one_line(result.reason));
  if (!verbose) return text;
  for (const Finding& finding : result.findings)
    if (finding.declared || !finding.known.empty())
      text += compose("  {}  {}: {}\n", finding.declared ? "declared" : "known", finding.rule,
                      one_line(finding.message));
  for (const auto& [name, value] : result.observations) text += compose("  {}: {}\n", name, one_line(value));
  return text;
}

}  // namespace

void print(std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
}

void remark(const std::string& text) {
  std::fputs(compose("clshutdown: note: {}\n", one_line(text)).c_str(), stderr);
}

Console::Console(const Results& of, bool every_case, Stopwatch running)
    : verbose(every_case), coloured(terminal && os::environment()["NO_COLOR"].empty()), stopwatch(running) {
  write(compose("Judging {}\n{}{}", describe_subject(of), of.is_of_a_client() ? "" : describe_features(of),
                describe_troubles(of)));
}

void Console::write(const std::string& text) {
  if (text.empty()) return;
  const std::lock_guard lock(mutex);
  print((terminal ? clear_line : "") + (coloured ? with_colour(text) : text));
}

void Console::show(const CaseResult& result, const std::vector<Journal>& journals, const std::string& again) {
  for (const Journal& journal : journals)
    if (result.is_watched() || (verbose && journal.header.watched && !journal.events.empty()))
      write(describe_program_ending(journal, verbose));
  const std::string text = printable(short_form(result, verbose)) + describe_gone(result, again);
  if (verbose)
    return write(explain_findings(result, journals) + text + describe_output(journals.at(result.shown)));
  const std::lock_guard lock(mutex);
  if (!text.empty()) held_back[result.id] = text;
}

void Console::show_progress(const std::string& text) {
  const std::lock_guard lock(mutex);
  if (terminal) print(clear_line + text.substr(0, 79));
}

void Console::close(const Results& results, const Path& folder) {
  write(describe_answers(results));
  write(describe_causes(results, folder, verbose));
  for (const auto& [id, text] : held_back) write(text);
  std::map<std::string, std::size_t> skips;
  for (const CaseResult& result : results.cases)
    if (result.verdict == Verdict::skip && !verbose) ++skips[result.reason];
  for (const auto& [reason, count] : skips)
    write(printable(compose("SKIP {}: {}\n", counted(count, "case"), one_line(reason))));

  write(compose("{}, in {:.1f} s{}\n", summarise(results), stopwatch.seconds(),
                results.wine.empty() ? "" : " (under Wine)"));
}

}  // namespace clshutdown
