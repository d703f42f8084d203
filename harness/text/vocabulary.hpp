// The names by which files spell enumerators.
#pragma once

#include <algorithm>
#include <optional>

#include "protocol/definition.hpp"
#include "text/words.hpp"

namespace clshutdown {

// An enumeration joins by having a table, or by declaring spellings(): its names, in its own order.
template <class Enum>
std::vector<std::string> list_names(Enum tag) {
  if constexpr (requires { definitions(tag); }) {
    std::vector<std::string> names;
    for (const auto& row : definitions(tag)) names.emplace_back(row.name);
    return names;
  } else {
    return words_of(spellings(tag));
  }
}

template <class Enum>
const std::vector<std::string>& names_of() {
  static const std::vector<std::string> names = list_names(Enum{});
  return names;
}

template <class Enum>
std::vector<Enum> values_of() {
  std::vector<Enum> values(names_of<Enum>().size());
  for (std::size_t index = 0; index < values.size(); ++index) values[index] = static_cast<Enum>(index);
  return values;
}

template <class Enum>
const std::string& name_of(Enum value) {
  return names_of<Enum>().at(ordinal(value));
}

// "heap-bytes" as "heap bytes".
template <class Enum>
std::string phrase_of(Enum value) {
  std::string name = name_of(value);
  std::ranges::replace(name, '-', ' ');
  return name;
}

template <class Enum>
std::optional<Enum> find_named(std::string_view name) {
  const auto& names = names_of<Enum>();
  const auto found = std::ranges::find(names, name);
  return found == names.end() ? std::nullopt : std::optional(static_cast<Enum>(found - names.begin()));
}

template <class Enum>
Enum parse_named(std::string_view what, std::string_view name) {
  if (const auto value = find_named<Enum>(name)) return *value;
  throw unknown(what, name, names_of<Enum>());
}

template <class Enum>
std::vector<std::string> names_in(const Set<Enum>& set) {
  std::vector<std::string> names;
  for (const Enum value : values_of<Enum>())
    if (set.has(value)) names.push_back(name_of(value));
  return names;
}

template <class Enum>
Set<Enum> parse_set(std::string_view what, const std::vector<std::string>& names) {
  Set<Enum> set;
  for (const std::string& name : names) set.add(parse_named<Enum>(what, name));
  return set;
}

}  // namespace clshutdown
