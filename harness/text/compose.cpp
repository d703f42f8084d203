#define FMT_HEADER_ONLY
#include "text/compose.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

namespace clshutdown {

std::string compose_from(fmt::string_view pattern, fmt::format_args arguments) {
  return fmt::vformat(pattern, arguments);
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  return fmt::format("{}", fmt::join(parts, separator));
}

std::string a_few_of(const std::vector<std::string>& names) {
  if (names.size() <= 2) return join(names, " and ");
  return compose("{} and {} more", names.front(), names.size() - 1);
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

namespace {

struct Character {
  char32_t code;
  std::size_t bytes;  // 0 if the text does not begin with well-formed UTF-8
};

Character first_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const auto bytes = static_cast<std::size_t>(std::countl_one(lead));
  if (bytes == 0) return {lead, 1};
  if (bytes == 1 || bytes > 4 || bytes > text.size()) return {};
  char32_t code = lead & (0x7FU >> bytes);
  for (const unsigned char next : text.substr(1, bytes - 1)) {
    if ((next & 0xC0U) != 0x80) return {};
    code = code << 6U | (next & 0x3FU);
  }
  constexpr char32_t least_code[] = {0, 0, 0x80, 0x800, 0x10000};
  const bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
  return code < least_code[bytes] || is_surrogate || code > 0x10FFFF ? Character{} : Character{code, bytes};
}

// Control characters, line separators, and the marks that change the direction of the text.
bool steers_the_display(char32_t code) {
  constexpr std::pair<char32_t, char32_t> ranges[] = {{0, 0x8},        {0xB, 0x1F},      {0x7F, 0x9F},
                                                      {0x61C, 0x61C},  {0x200E, 0x200F}, {0x2028, 0x202E},
                                                      {0x2066, 0x2069}};
  return std::ranges::any_of(ranges,
                             [&](const auto& range) { return code >= range.first && code <= range.second; });
}

}  // namespace

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const auto [code, bytes] = first_character(text);
    if (bytes != 0 && !steers_the_display(code))
      result += text.substr(0, bytes);
    else if (bytes > 1)
      result += fmt::format("\\u{:04x}", std::uint32_t{code});
    else
      result += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0]));
    text.remove_prefix(std::max<std::size_t>(bytes, 1));
  }
  return result;
}

std::string one_line(std::string_view text) {
  std::string result;
  for (const char letter : printable(text)) result += letter == '\n' ? "\\x0a" : std::string(1, letter);
  return result;
}

}  // namespace clshutdown
