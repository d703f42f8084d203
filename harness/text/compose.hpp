// Builds the strings that people read.
#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <vector>

namespace clshutdown {

// The formatter is compiled once, behind this function.
std::string compose_from(fmt::string_view pattern, fmt::format_args arguments);

template <class... Arguments>
std::string compose(fmt::format_string<const Arguments&...> pattern, const Arguments&... arguments) {
  return compose_from(pattern, fmt::make_format_args(arguments...));
}

std::string join(const std::vector<std::string>& parts, std::string_view separator);
template <class Texts>
std::string join(const Texts& parts, std::string_view separator) {
  return join(std::vector<std::string>(parts.begin(), parts.end()), separator);
}
// "a and b", or "a and 5 more".
std::string a_few_of(const std::vector<std::string>& names);
// "1 case", "2 cases".
std::string counted(std::size_t count, std::string_view noun);
// Spells out control characters and bytes that are not UTF-8, so that a driver's text cannot steer a
// terminal.
std::string printable(std::string_view text);
// Likewise, line feeds too, so that a subject's text cannot pass for a line of ours.
std::string one_line(std::string_view text);

}  // namespace clshutdown
