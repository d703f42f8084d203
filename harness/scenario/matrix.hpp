// Expands a scenario's matrix, and fills "{axis}" in with the values of one case.
#pragma once

#include <functional>
#include <map>

#include "text/toml_file.hpp"

namespace clshutdown {

inline constexpr std::size_t most_cases_in_a_scenario = 10000;
inline constexpr std::size_t most_axes = 16;

// A string of the file, after substitution, and the node to blame for it.
struct Filled {
  std::string text;
  const toml::node* node;
};

class Choice {
 public:
  std::string suffix;                               // "/icd2/return"
  std::map<std::string, const toml::node*> values;  // by "axis" or "axis.field"

  // An element that is just "{axis}" may stand for a list. Empty strings are left out.
  std::vector<Filled> list(const toml::node& node) const;
  std::string text(const toml::node& node) const;
  std::string fill(std::string_view text) const;
};

void for_each_choice(const toml::table& scenario, const std::function<void(const Choice&)>& visit);

}  // namespace clshutdown
