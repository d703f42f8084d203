#include "rules/facts.hpp"

namespace clshutdown {
namespace {

constexpr std::size_t warm_up_cycles = 2;
constexpr std::size_t fewest_cycles_compared = 3;

// "==12==    at 0x4A3F: release (in /lib/driver.so)" and "    #0 0x4a3f in release driver.c:9" give
// "release".
std::string function_in(const std::string& line) {
  const std::vector<std::string> words = words_of(line);
  const bool is_frame = words.size() >= 4 && (words[1] == "at" || words[0] == "#0");
  return is_frame ? words[3].substr(0, words[3].find('(')) : "";
}

}  // namespace

bool consents_to_unloading(DriverTraits driver) {
  using enum DriverTrait;
  return driver.has(unloadable) && !driver.has(answers_false) &&
         !(driver.has(two_platforms) && driver.has(second_platform_resident));
}

bool is_switched_on(const Case& definition, const char* variable) {
  const auto found = definition.variables.find(variable);
  return found != definition.variables.end() && (found->second == "1" || found->second == "true");
}

bool has_icd2(const History& history) {
  // Any loader may pass on a client's own request for those functions, which is no traced call.
  const Lines asked = history.all(Kind::icd2_asked);
  return history.first(Kind::object_seen) || std::any_of(asked.begin(), asked.end(), [&](const Line& line) {
           return history.around(line).call != nullptr;
         });
}

bool unloads_without_claim(const History& history) {
  const Line* claim = history.first(Kind::claim);
  return claim && !claim->flag && history.first(Kind::close_began);
}

const Line* first_unloading(const History& history, const std::function<bool(Module)>& matters) {
  for (const Line& line : history.all(Kind::finalised))
    if (!is_client(line.module) && !is_loader(line.module) && matters(line.module) &&
        history.is_unloading(line) && history.was_taken(line.module, line))
      return &line;
  return nullptr;
}

std::vector<Growth> steady_growth(const History& history) {
  std::map<Resource, Lines> counts;
  for (const Line& line : history.all(Kind::measured))
    counts[static_cast<Resource>(line.index)].emplace_back(line);
  std::vector<Growth> growth;
  for (auto& [resource, series] : counts) {
    if (series.size() < warm_up_cycles + fewest_cycles_compared) continue;
    series.erase(series.begin(), series.begin() + warm_up_cycles - 1);
    const auto levels_off = [](const Line& before, const Line& after) { return after.value <= before.value; };
    if (std::adjacent_find(series.begin(), series.end(), levels_off) != series.end()) continue;
    const Line& last = series.back();
    growth.push_back({&last, resource, (last.value - series.front().get().value) / (series.size() - 1)});
  }
  // Bytes that grow while the blocks do not may be the allocator's rounding, or a debug heap's headers.
  if (!growth.empty() && growth.front().resource == Resource::heap_bytes) growth.erase(growth.begin());
  return growth;
}

std::string describe(const std::vector<Growth>& growth) {
  std::vector<std::string> parts;
  for (const Growth& one : growth) {
    const std::string plural = phrase_of(one.resource);
    parts.push_back(counted(one.per_cycle, plural.substr(0, plural.size() - 1)));
  }
  return "each cycle loses " + join(parts, ", ");
}

std::vector<std::string> checker_reports(const std::string& output) {
  std::vector<std::string> reports;
  bool wants_function = false;
  for (const std::string& line : lines_of(output)) {
    if (const std::string function = wants_function ? function_in(line) : ""; !function.empty()) {
      reports.back() += " in " + function;
      wants_function = false;
    }
    for (const std::string_view mark :
         {"== Invalid ", "== Mismatched ", "== Jump to ", "== Conditional jump ", "== Use of uninit",
          "== Syscall param ", "== Source and dest", "ERROR: AddressSanitizer: ", " runtime error: "}) {
      const std::size_t at = line.find(mark);
      if (at == std::string::npos) continue;
      const std::string rest = line.substr(at + mark.find(' ') + 1);
      // Addresses differ from run to run.
      reports.push_back(
          rest.substr(0, std::min({rest.find(" on address"), rest.find(" on unknown"), rest.find(" 0x")})));
      wants_function = true;
    }
  }
  return reports;
}

}  // namespace clshutdown
