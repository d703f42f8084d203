#include "text/pattern.hpp"

#include "text/lists.hpp"

namespace clshutdown {
namespace {

// The first `wanted` that is not inside braces, or the end.
std::size_t find_outside_braces(std::string_view text, char wanted) {
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == wanted && depth == 0) return at;
    if (text[at] == '{') ++depth;
    if (text[at] == '}') --depth;
  }
  return text.size();
}

std::string fill_one(std::string_view inside, const Details& details) {
  const std::size_t mark = inside.find_first_of("?#");
  std::string value = value_in(details, std::string(inside.substr(0, mark)));
  if (mark == std::string_view::npos) return value;
  const std::string_view rest = inside.substr(mark + 1);
  if (inside[mark] == '#') return value + " " + std::string(rest) + (value == "1" ? "" : "s");
  const std::size_t bar = find_outside_braces(rest, '|');
  if (!value.empty() && value != "0" && value != "false") return fill_in(rest.substr(0, bar), details);
  return bar == rest.size() ? "" : fill_in(rest.substr(bar + 1), details);
}

}  // namespace

std::string fill_in(std::string_view pattern, const Details& details) {
  std::string text;
  for (std::size_t open = 0; (open = pattern.find('{')) != std::string_view::npos;) {
    text += pattern.substr(0, open);
    pattern.remove_prefix(open + 1);
    const std::size_t close = find_outside_braces(pattern, '}');
    text += fill_one(pattern.substr(0, close), details);
    pattern = pattern.substr(close + 1);
  }
  return text.append(pattern);
}

}  // namespace clshutdown
