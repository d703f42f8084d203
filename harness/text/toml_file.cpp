#define TOML_IMPLEMENTATION
#include "text/toml_file.hpp"

#include <algorithm>
#include <sstream>

#include "text/compose.hpp"
#include "text/words.hpp"

namespace clshutdown {
namespace {

constexpr std::size_t most_dots_in_a_line = 1000;

// toml++ limits the nesting of values, but frees the tables of a dotted key by recursion.
void refuse_deep_keys(std::string_view text, const std::string& file_name) {
  std::size_t line = 1;
  std::size_t dots = 0;
  for (const char letter : text) {
    if (letter == '\n') ++line, dots = 0;
    if (letter == '.' && ++dots > most_dots_in_a_line)
      throw PlacedError(
          compose("{}:{}: past the limit of {} dots in a line", file_name, line, most_dots_in_a_line));
  }
}

}  // namespace

toml::table parse_toml(std::string_view text, const std::string& file_name) {
  refuse_deep_keys(text, file_name);
  try {
    return toml::parse(text, std::string_view(file_name));
  } catch (const toml::parse_error& error) {
    throw error_at(error.source(), error.description());
  }
}

PlacedError error_at(const toml::source_region& place, std::string_view what) {
  return PlacedError{
      compose("{}:{}: {}", place.path ? *place.path : "", std::max(place.begin.line, 1U), what)};
}

const toml::table& table_of(const toml::node& node) {
  if (!node.is_table()) throw error_at(node.source(), "a table is expected here");
  return *node.as_table();
}

std::string string_of(const toml::node& node) {
  if (!node.is_string()) throw error_at(node.source(), "a string in quotes is expected here");
  return std::string(trimmed(node.as_string()->get()));
}

std::vector<const toml::node*> elements_of(const toml::node& node) {
  if (!node.is_array()) return {&node};
  std::vector<const toml::node*> elements;
  for (const toml::node& element : *node.as_array()) elements.push_back(&element);
  return elements;
}

const toml::node& required(const toml::table& table, std::string_view key) {
  if (!table.contains(key)) throw error_at(table.source(), compose("the key \"{}\" is missing", key));
  return *table.get(key);
}

void allow_only(const toml::table& table, const std::vector<std::string>& keys) {
  for (const auto& [key, value] : table)
    if (!contains(keys, key.str())) throw error_at(key.source(), unknown("key", key.str(), keys).what());
}

void check_format(const toml::table& file, int newest) {
  const toml::node* format = file.get("format");
  if (format && !format->is_integer())
    throw error_at(format->source(), "a number without quotes is expected here");
  if (format && (format->as_integer()->get() < 1 || format->as_integer()->get() > newest))
    throw error_at(format->source(),
                   newest == 1 ? "this version of clshutdown reads format 1 only"
                               : compose("this version of clshutdown reads formats 1 to {} only", newest));
}

std::vector<std::pair<std::string, const toml::node*>> in_file_order(const toml::table& table) {
  std::vector<std::pair<std::string, const toml::node*>> entries;
  for (const auto& [key, value] : table) entries.emplace_back(key.str(), &value);
  std::ranges::sort(entries, std::less(), [](const auto& entry) { return entry.second->source().begin; });
  return entries;
}

std::string toml_string(std::string_view text) {
  std::ostringstream out;
  out << toml::toml_formatter(toml::value<std::string>(text), toml::format_flags::allow_unicode_strings);
  return out.str();
}

}  // namespace clshutdown
