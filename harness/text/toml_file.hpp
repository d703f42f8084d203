// Reads a TOML file so that every mistake in it is reported with its line.
#pragma once

#define TOML_HEADER_ONLY 0
#include <toml++/toml.h>

#include <string>
#include <vector>

#include "text/errors.hpp"

namespace clshutdown {

inline constexpr std::size_t largest_toml_mebibytes = 4;

// An InputError that has its place already.
struct PlacedError : InputError {
  using InputError::InputError;
};

toml::table parse_toml(std::string_view text, const std::string& file_name);

PlacedError error_at(const toml::source_region& place, std::string_view what);

// Runs `read`, and gives any mistake that it finds the place of `node`.
template <class Read>
auto at(const toml::node& node, Read read) {
  try {
    return read();
  } catch (const PlacedError&) {
    throw;
  } catch (const InputError& error) {
    throw error_at(node.source(), error.what());
  }
}

const toml::table& table_of(const toml::node& node);
// Without the spaces around it.
std::string string_of(const toml::node& node);
// The elements of a list, or the node itself if it is not one.
std::vector<const toml::node*> elements_of(const toml::node& node);
const toml::node& required(const toml::table& table, std::string_view key);
void allow_only(const toml::table& table, const std::vector<std::string>& keys);
void check_format(const toml::table& file, int newest);

// A table's entries as the file has them; toml++ keeps them sorted.
std::vector<std::pair<std::string, const toml::node*>> in_file_order(const toml::table& table);

std::string toml_string(std::string_view text);

}  // namespace clshutdown
