#include "rules/checker_output.hpp"

#include <algorithm>

#include "text/words.hpp"

namespace clshutdown {
namespace {

// "==12==    at 0x4A3F: release (in /lib/driver.so)" and "    #0 0x4a3f in release driver.c:9" give
// "release".
std::string function_in(const std::string& line) {
  const std::vector<std::string> words = words_of(line);
  const bool is_frame = words.size() >= 4 && (words[1] == "at" || words[0] == "#0");
  return is_frame ? words[3].substr(0, words[3].find('(')) : "";
}

}  // namespace

std::vector<CheckerReport> checker_reports(const std::string& output) {
  std::vector<CheckerReport> reports;
  for (const std::string& line : lines_of(output)) {
    if (!reports.empty() && reports.back().function.empty()) reports.back().function = function_in(line);
    for (const std::string_view mark :
         {"== Invalid ", "== Mismatched ", "== Jump to ", "== Conditional jump ", "== Use of uninit",
          "== Syscall param ", "== Source and dest", "ERROR: AddressSanitizer: ", " runtime error: "}) {
      const std::size_t at = line.find(mark);
      if (at == std::string::npos) continue;
      const std::string rest = line.substr(at + mark.find(' ') + 1);
      reports.push_back(
          {rest.substr(0, std::min({rest.find(" on address"), rest.find(" on unknown"), rest.find(" 0x")}))});
    }
  }
  return reports;
}

}  // namespace clshutdown
