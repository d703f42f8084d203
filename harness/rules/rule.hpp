// A rule is a pure function from a history to the places where it is broken.
#pragma once

#include "journal/history.hpp"
#include "text/compose.hpp"

namespace clshutdown {

enum class Level : std::uint8_t { spec, platform, safety, advisory };
constexpr const char* spellings(Level /*tag*/) { return "spec platform safety advisory"; }

enum class Blame : std::uint8_t { loader, driver, layer, client };
constexpr const char* spellings(Blame /*tag*/) { return "loader driver layer client"; }

struct Breach {
  const Line* line;  // null if the journal is empty
  std::string message;
  Blame blame = Blame::loader;
  bool only_advisory = false;  // in these circumstances, whatever the rule's level
};
using Breaches = std::vector<Breach>;

template <class... Arguments>
Breaches broken(const Line& line, fmt::format_string<const Arguments&...> pattern,
                const Arguments&... arguments) {
  return {{&line, compose(pattern, arguments...)}};
}

inline Breaches blaming(Blame blame, Breaches breaches) {
  for (Breach& breach : breaches) breach.blame = blame;
  return breaches;
}

struct Rule {
  const char* id;
  Level level;
  const char* holds;  // completes "It holds when"
  const char* basis;
  Breaches (*check)(const History&);
};
using Rules = std::vector<Rule>;

const Rules& all_rules();
const Rule* find_rule(std::string_view id);
std::vector<std::string> rule_ids();

// One file each.
Rules crash_rules();
Rules unloading_rules();
Rules call_rules();
Rules layer_rules();
Rules discovery_rules();
Rules vendor_rules();

}  // namespace clshutdown
