#include "text/toml_editor.hpp"

#include "text/words.hpp"

namespace clshutdown {

TomlEditor::TomlEditor(std::string original) : text(std::move(original)), removed(text.size()) {
  if (text.starts_with("\xEF\xBB\xBF")) line_starts[0] = 3;
  for (std::size_t at = 0; at < text.size(); ++at)
    if (text[at] == '\n') line_starts.push_back(at + 1);
}

// Columns count characters, and not bytes.
std::size_t TomlEditor::offset_of(const toml::source_position& position) const {
  std::size_t at = line_starts.at(position.line - 1);
  for (toml::source_index column = 1; column < position.column && at < text.size(); ++column)
    while (++at < text.size() && (static_cast<unsigned char>(text[at]) & 0xC0U) == 0x80) {
    }
  return at;
}

void TomlEditor::insert(std::size_t offset, std::string added) {
  if (text.find("\r\n") != std::string::npos)
    for (std::size_t at = 0; (at = added.find('\n', at)) != std::string::npos; at += 2)
      added.insert(at, "\r");
  insertions[offset] += added;
}

void TomlEditor::remove(std::size_t begin, std::size_t end) {
  for (std::size_t at = begin; at < end; ++at) removed.at(at) = true;
}

void TomlEditor::replace(const toml::node& value, const std::string& with) {
  remove(offset_of(value.source().begin), offset_of(value.source().end));
  insert(offset_of(value.source().begin), with);
}

void TomlEditor::remove_element(const toml::node& element) {
  const std::size_t end = offset_of(element.source().end);
  remove(offset_of(element.source().begin), end);
  std::size_t next = text.find_first_not_of(" \t\r\n", end);
  while (next < text.size() && text[next] == '#')
    next = text.find_first_not_of(" \t\r\n", text.find('\n', next));
  if (next < text.size() && text[next] == ',')
    remove(next, std::min(text.find_first_not_of(' ', next + 1), text.size()));
}

void TomlEditor::remove_table(const toml::table& table) {
  const std::size_t header = offset_of(table.source().begin);
  remove(header, text.find("]]", header) + 2);
  for (const auto& [key, value] : table) {
    const std::size_t end = offset_of(value.source().end);
    remove(offset_of(key.source().begin), value.is_array() ? offset_of(value.source().begin) + 1 : end);
    if (!value.is_array()) continue;
    for (const toml::node& element : *value.as_array()) remove_element(element);
    remove(end - 1, end);
  }
}

void TomlEditor::add_elements(const toml::node& list, const std::vector<std::string>& strings) {
  if (strings.empty()) return;
  const std::vector<const toml::node*> elements = elements_of(list);
  const bool has_own_lines =
      !elements.empty() && elements[0]->source().begin.line != list.source().begin.line;
  std::string added = list.is_array() ? "" : "[";
  for (const std::string& one : strings) added += toml_string(one) + (has_own_lines ? ",\n  " : ", ");
  insert(elements.empty() ? offset_of(list.source().begin) + 1 : offset_of(elements[0]->source().begin),
         added);
  if (!list.is_array()) insert(offset_of(list.source().end), "]");
}

void TomlEditor::add_lines_after(const toml::node& value, const std::string& lines) {
  const toml::source_index line = value.source().end.line;
  if (line < line_starts.size())
    insert(line_starts[line], lines);
  else
    add_lines_last(lines);
}

void TomlEditor::add_lines_first(const std::string& lines) { insert(line_starts[0], lines); }

void TomlEditor::add_lines_last(const std::string& lines) {
  const bool is_line_open = text.size() > line_starts.back() && !insertions[text.size()].ends_with('\n');
  insert(text.size(), (is_line_open ? "\n" : "") + lines);
}

// A line of which nothing is left goes, and so does a blank line that would then follow another.
std::string TomlEditor::result() const {
  std::string edited;
  std::string line;
  bool was_cut = false;
  bool follows_cut = false;
  bool follows_blank = false;
  for (std::size_t at = 0; at <= text.size(); ++at) {
    if (insertions.contains(at)) line += insertions.at(at);
    if (at < text.size() && removed[at]) was_cut = true;
    if (at < text.size() && !removed[at]) line += text[at];
    if (at < text.size() && !line.ends_with('\n')) continue;
    const bool is_blank = trimmed(line).empty();
    if (!is_blank || (!was_cut && !(follows_cut && follows_blank))) {
      edited += line;
      follows_blank = is_blank;
    }
    follows_cut = is_blank && std::exchange(was_cut, false);
    was_cut = false;
    line.clear();
  }
  return edited;
}

}  // namespace clshutdown
