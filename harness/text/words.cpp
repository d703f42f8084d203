#include "text/words.hpp"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <numeric>

#include "text/compose.hpp"

namespace clshutdown {
namespace {

constexpr std::string_view blanks = " \t\r\n";
constexpr std::size_t longest_compared = 100;

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t at = 1; at < row.size(); ++at) {
      const std::size_t replaced = diagonal + (letter == to[at - 1] ? 0 : 1);
      diagonal = row[at];
      row[at] = std::min({replaced, row[at] + 1, row[at - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::vector<std::string> split(std::string_view text, std::string_view separators) {
  std::vector<std::string> parts;
  for (std::size_t begin = 0;
       (begin = text.find_first_not_of(separators, begin)) != std::string_view::npos;) {
    parts.emplace_back(text.substr(begin, text.find_first_of(separators, begin) - begin));
    begin += parts.back().size();
  }
  return parts;
}

std::vector<std::string> words_of(std::string_view text) { return split(text, blanks); }
std::vector<std::string> lines_of(std::string_view text) { return split(text, "\r\n"); }

std::vector<std::string> last_lines_of(std::string_view text, std::ptrdiff_t count) {
  const std::vector<std::string> lines = lines_of(text);
  return {lines.end() - std::min(std::ssize(lines), count), lines.end()};
}

std::string_view trimmed(std::string_view text) {
  const std::size_t begin = text.find_first_not_of(blanks);
  return begin == std::string_view::npos ? "" : text.substr(begin, text.find_last_not_of(blanks) + 1 - begin);
}

// string::find stops at each first letter, which in a library takes longer than a whole case.
std::vector<std::size_t> offsets_of(std::string_view text, std::string_view content) {
  const std::boyer_moore_horspool_searcher search(text.data(), text.data() + text.size());
  const char* const end = content.data() + content.size();
  std::vector<std::size_t> offsets;
  for (const char* at = search(content.data(), end).first; at != end; at = search(at + 1, end).first)
    offsets.push_back(static_cast<std::size_t>(at - content.data()));
  return offsets;
}

std::string plain_name(std::string_view text, std::string_view kept, std::string_view replacement) {
  std::string name;
  for (const char& letter : text) {
    const auto code = static_cast<unsigned char>(letter);
    const bool is_plain = (code < 0x80 && std::isalnum(code) != 0) || contains(kept, letter);
    name += is_plain ? std::string_view(&letter, 1) : replacement;
  }
  return name;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower)
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  return lower;
}

bool matches(std::string_view pattern, std::string_view text) {
  std::size_t in_pattern = 0;
  std::size_t after_star = 0;
  std::size_t star_covers = 0;
  for (std::size_t in_text = 0; in_text < text.size();) {
    const bool more = in_pattern < pattern.size();
    if (more && pattern[in_pattern] == '*') {
      after_star = ++in_pattern;
      star_covers = in_text;
    } else if (more && (pattern[in_pattern] == '?' || pattern[in_pattern] == text[in_text])) {
      ++in_pattern;
      ++in_text;
    } else if (after_star != 0) {
      in_pattern = after_star;
      in_text = ++star_covers;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', in_pattern) == std::string_view::npos;
}

bool names_case(std::string_view pattern, std::string_view id) {
  for (std::size_t end = 0; (end = id.find_first_of("./", end + 1)) != std::string_view::npos;)
    if (matches(pattern, id.substr(0, end))) return true;
  return matches(pattern, id);
}

std::string nearest(std::string_view given, const std::vector<std::string>& valid) {
  std::string best;
  std::size_t least = SIZE_MAX;
  for (const std::string& name : valid) {
    const std::size_t distance = edit_distance(lower_case(given.substr(0, longest_compared)),
                                               lower_case(name.substr(0, longest_compared)));
    if (distance >= least) continue;
    least = distance;
    best = name;
  }
  return best;
}

InputError unknown(std::string_view what, std::string_view given, const std::vector<std::string>& valid) {
  const std::string hint = valid.empty() ? "" : compose("; the nearest is \"{}\"", nearest(given, valid));
  return InputError{compose("unknown {} \"{}\"{}", what, given.substr(0, longest_compared), hint)};
}

}  // namespace clshutdown
