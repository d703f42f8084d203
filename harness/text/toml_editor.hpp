// Changes a TOML text where its parsed nodes lie, and leaves every comment and all else as it was.
#pragma once

#include <map>

#include "text/toml_file.hpp"

namespace clshutdown {

class TomlEditor {
 public:
  explicit TomlEditor(std::string original);

  void replace(const toml::node& value, const std::string& text);
  // An element of a list, with its comma.
  void remove_element(const toml::node& element);
  // A table that stands under a [[header]].
  void remove_table(const toml::table& table);
  // `list` may also be a single string, which then becomes a list.
  void add_elements(const toml::node& list, const std::vector<std::string>& strings);
  void add_lines_after(const toml::node& value, const std::string& lines);
  void add_lines_first(const std::string& lines);
  void add_lines_last(const std::string& lines);

  std::string result() const;

 private:
  std::size_t offset_of(const toml::source_position& position) const;
  void insert(std::size_t offset, std::string added);
  void remove(std::size_t begin, std::size_t end);

  std::string text;
  std::vector<std::size_t> line_starts{0};
  std::vector<bool> removed;
  std::map<std::size_t, std::string> insertions;
};

}  // namespace clshutdown
