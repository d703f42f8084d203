#include "wording/cause_words.hpp"

#include <utility>

#include "diagnosis/circumstances.hpp"

#include "results/causes.hpp"
#include "text/compose.hpp"
#include "text/demangle.hpp"
#include "wording/explanation.hpp"

namespace clshutdown {
namespace {

constexpr std::size_t subjects_frames_shown = 3;
constexpr std::size_t widest_name = 44;

// Such a frame of the C library says that a thread's own objects were being destroyed, which nothing else
// shows.
bool tells_of_thread_end(const Frame& frame) {
  return frame.function.ends_with("__call_tls_dtors") || frame.function.ends_with("__nptl_deallocate_tsd");
}

// The first few frames of the subject, after the innermost one of a library that it uses. The subject may
// have nothing there but code of the C++ library, as when a container is destroyed. A stack without the
// subject gives its innermost frame.
std::set<const Frame*> leading_frames(const Frames& frames) {
  std::set<const Frame*> shown;
  std::size_t subjects = 0;
  for (const Frame& frame : frames) {
    if (is_runtime(frame) || subjects == subjects_frames_shown) continue;
    if (frame.in_subject || (shown.empty() && frame.is_foreign())) shown.insert(&frame);
    subjects += frame.in_subject ? 1 : 0;
  }
  if (!shown.empty() || frames.empty()) return shown;
  if (const Frame* likeliest = likeliest_frame(frames)) return {likeliest};
  const auto own = std::ranges::find_if_not(frames, is_runtime);
  return {own == frames.end() ? &frames.front() : &*own};
}

std::string describe_cause(const Cause& cause, const Results& results, const Path& folder, bool in_full) {
  const Finding& finding = cause.finding;
  const CaseResult& result = results.cases[cause.row];
  const std::string label = !finding.grown.empty()  ? "GROWN"
                            : finding.known.empty() ? label_of(verdict_of(cause, results.strict))
                                                    : "KNOWN";
  std::string text = headline_of(cause, results, label);
  text +=
      compose("  {}\n{}", one_line(finding.message), describe_stacks(stacks_of(finding, results), in_full));
  const auto add = [&](const char* key, const std::string& value) {
    if (!value.empty()) text += compose("  {:<6}  {}\n", key, one_line(value));
  };
  for (const std::string& line : finding.diagnosis.last_words) add("output", line.substr(0, 200));
  if (finding.items.size() > 1)
    add("with", in_full ? join(finding.items, ", ") : a_few_of({finding.items.begin(), finding.items.end()}));
  add("shows", describe_needs(cause.signature));
  add("grown", finding.grown);
  add("known", finding.known);
  add("remedy", remedy_of(cause));
  if (const Rule* rule = find_rule(finding.rule)) add("basis", rule->basis_on(results.system));
  add("cause", cause.id);
  add("again", results.exploration && result.scenario_file.empty()
                   ? "explore with --out DIR, which keeps this program as a scenario file"
                   : results.again_from(folder, result, " -v"));
  return text;
}

}  // namespace

std::vector<Stack> stacks_of(const Finding& finding, const Results& results) {
  std::vector<Stack> stacks = finding.diagnosis.stacks;
  const bool model_is_only_the_means = results.parts.front().is_model() &&
                                       results.judged().role != Role::loader &&
                                       finding.blame != Blame::loader;
  if (!model_is_only_the_means) return stacks;
  for (Stack& stack : stacks)
    for (Frame& frame : stack.frames)
      if (frame.module == the_loader.key() || frame.module == the_copy.key()) frame.in_subject = false;
  return stacks;
}

Frames in_brief(const Frames& frames) {
  const std::set<const Frame*> leading = leading_frames(frames);
  Frames shown;
  for (const Frame& frame : frames)
    if (leading.contains(&frame) || tells_of_thread_end(frame)) shown.push_back(frame);
  for (Frame& frame : shown) frame.function = bare_name(frame.function);
  return shown;
}

std::string headline_of(const Cause& cause, const Results& results, const std::string& label) {
  const CaseResult& result = results.cases[cause.row];
  const std::size_t others = std::max(cause.programs, cause.cases.size()) - 1;
  const std::string more = counted(others, results.exploration ? "more program" : "more case");
  return compose("{} {}: {} ({}, {}){}{}\n", label, result.id, cause.finding.rule,
                 name_of(cause.finding.level), one_line(cause.finding.party), rate_of(result),
                 others == 0 ? "" : ", and " + more);
}

std::string describe_stacks(const std::vector<Stack>& stacks, bool in_full) {
  std::vector<std::array<std::string, 4>> rows;
  std::array<std::size_t, 3> widths{};
  for (const Stack& stack : stacks) {
    std::string deed = one_line(stack.deed);
    for (const Frame& frame : in_full ? stack.frames : in_brief(stack.frames))
      rows.push_back({std::exchange(deed, ""), frame.function.empty() ? "?" : one_line(frame.function),
                      one_line(frame.place()), one_line(frame.module)});
  }
  for (const auto& row : rows)
    for (std::size_t column = 0; column < widths.size(); ++column)
      widths[column] = std::max(widths[column], std::min(row[column].size(), widest_name));
  std::string text;
  for (const auto& [deed, name, place, module] : rows)
    text += compose("    {:<{}}  {:<{}}  {:<{}}  ({})\n", deed, widths[0], name, widths[1], place, widths[2],
                    module);
  return text;
}

std::string describe_causes(const Results& results, const Path& folder, bool in_full) {
  std::string text;
  for (const Cause& cause : results.causes)
    if (in_full || cause.finding.known.empty()) text += describe_cause(cause, results, folder, in_full);
  return printable(text);
}

}  // namespace clshutdown
