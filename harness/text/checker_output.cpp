#include "text/checker_output.hpp"

#include <algorithm>
#include <span>

#include "text/words.hpp"

namespace clshutdown {
namespace {

// "==12==    at 0x4A3F: release (in /lib/driver.so)" and "    #0 0x4a3f in release driver.c:9" give
// "release".
std::string function_in(const std::string& line) {
  const std::vector<std::string> words = words_of(line);
  if (words.size() < 3 || (words[1] != "at" && words[0] != "#0")) return "";
  // ThreadSanitizer leaves the address out.
  const std::size_t place = words[0] == "#0" && !words[1].starts_with("0x") ? 1 : 3;
  return place < words.size() ? words[place].substr(0, words[place].find('(')) : "";
}

bool holds_any(const std::string& text, std::initializer_list<std::string_view> marks) {
  return std::ranges::any_of(marks,
                             [&](std::string_view mark) { return text.find(mark) != std::string::npos; });
}

// glibc's dynamic linker reads strings a word at a time, past their ends, with routines that Valgrind does
// not replace. `lines` begin with the report's first frame.
bool is_linkers_noise(const CheckerReport& report, std::span<const std::string> lines) {
  if (lines.size() < 2 || !holds_any(report.error, {"Invalid read of size", "Conditional jump"}))
    return false;
  const bool in_string_routine = report.function.starts_with("str") || report.function == "index";
  return holds_any(lines[0], {"/ld-linux", "/ld-2."}) ||
         (in_string_routine && holds_any(lines[1], {" (dl-", "/ld-linux", "/ld-2."}));
}

// Programs say "runtime error" and "Invalid" too, but only a checker puts its process or a place before that.
bool is_a_checkers(std::string_view mark, const std::string& before) {
  const std::size_t numbers_at = before.find_last_not_of("0123456789:. ") + 1;
  const std::string numbers = before.substr(numbers_at);
  if (mark.starts_with("==")) return !numbers.empty() && before.substr(0, numbers_at).ends_with("==");
  const bool has_line_and_column = std::ranges::count(numbers, ':') == 2;
  return !mark.starts_with(':') || has_line_and_column || holds_any(before, {"+0x", "<unknown>"});
}

// Empty unless a report begins on the line.
std::string error_in(const std::string& line) {
  for (const std::string_view mark :
       {"== Invalid ", "== Mismatched ", "== Jump to ", "== Conditional jump ", "== Use of uninit",
        "== Syscall param ", "== Source and dest",
        "ERROR: AddressSanitizer: ", "WARNING: ThreadSanitizer: ", ": runtime error: "}) {
    const std::size_t at = line.find(mark);
    if (at == std::string::npos || !is_a_checkers(mark, line.substr(0, at))) continue;
    const std::string rest = line.substr(at + mark.find(' ') + 1);
    return rest.substr(0, std::min({rest.find(" on address"), rest.find(" on unknown"), rest.find(" 0x"),
                                    rest.find(" (pid=")}));
  }
  return "";
}

}  // namespace

std::vector<CheckerReport> checker_reports(const std::string& output) {
  constexpr std::size_t most_reports = 100;
  constexpr std::size_t lines_before_stack = 10;
  const std::vector<std::string> lines = lines_of(output);
  std::vector<CheckerReport> reports;
  for (std::size_t at = 0; at < lines.size() && reports.size() < most_reports; ++at) {
    CheckerReport report{error_in(lines[at])};
    if (report.error.empty()) continue;
    std::size_t frame = at + 1;
    while (frame < std::min(lines.size(), at + lines_before_stack) &&
           (report.function = function_in(lines[frame])).empty())
      ++frame;
    if (!is_linkers_noise(report, std::span(lines).subspan(frame)) && !contains(reports, report))
      reports.push_back(std::move(report));
  }
  return reports;
}

}  // namespace clshutdown
