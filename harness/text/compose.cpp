#define FMT_HEADER_ONLY
#include "text/compose.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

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

std::string printable(std::string_view text) {
  std::string result;
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    if ((byte < ' ' && letter != '\n' && letter != '\t') || byte == 0x7F)
      result += fmt::format("\\x{:02x}", byte);
    else
      result += letter;
  }
  return result;
}

std::string one_line(std::string_view text) {
  std::string result;
  for (const char letter : printable(text)) result += letter == '\n' ? "\\x0a" : std::string(1, letter);
  return result;
}

}  // namespace clshutdown
