// Finds the scenario files, and picks the cases that a command is about.
#pragma once

#include "scenario/case.hpp"
#include "text/files.hpp"

namespace clshutdown {

inline constexpr std::size_t most_cases = 100000;

// Each path is a scenario file, or a folder to search for them.
std::vector<Case> load_cases(const std::vector<Path>& paths, System system);

// The cases of `system` that any pattern names. A pattern that names none is an InputError.
std::vector<Case> select_cases(std::vector<Case> all, const std::vector<std::string>& patterns,
                               System system);

struct Shard {
  std::size_t index = 1;  // from 1
  std::size_t count = 1;

  std::string text() const { return std::to_string(index) + "/" + std::to_string(count); }
  bool holds(std::uint64_t number) const { return number % count == index - 1; }
};
Shard parse_shard(const std::string& text);
std::vector<Case> share_of(std::vector<Case> cases, const Shard& shard);

// Whether the case is too slow to be taken unless a pattern names it.
bool needs_a_pattern(const Case& definition);

// "exit" for "exit.clean/return/icd1".
std::string family_of(const std::string& id);

}  // namespace clshutdown
