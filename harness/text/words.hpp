// Takes apart what people type.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "text/errors.hpp"
#include "text/lists.hpp"

namespace clshutdown {

// Values by name, as in an environment.
using Variables = std::map<std::string, std::string>;

// No part is empty.
std::vector<std::string> split(std::string_view text, std::string_view separators);
std::vector<std::string> words_of(std::string_view text);
std::vector<std::string> lines_of(std::string_view text);
std::vector<std::string> last_lines_of(std::string_view text, std::ptrdiff_t count);
std::string_view trimmed(std::string_view text);

// Where `text` stands in the bytes of a file.
std::vector<std::size_t> offsets_of(std::string_view text, std::string_view content);

// Each byte that is no ASCII letter or digit, and is not among `kept`, becomes `replacement`.
std::string plain_name(std::string_view text, std::string_view kept, std::string_view replacement);

// Of the ASCII letters.
std::string lower_case(std::string_view text);

// A pattern may hold * and ?. It names a case if it matches its id, or the id up to a "." or "/".
bool names_case(std::string_view pattern, std::string_view id);
// The whole text must match.
bool matches(std::string_view pattern, std::string_view text);

std::string nearest(std::string_view given, const std::vector<std::string>& valid);
// 'unknown step "relase all"; the nearest is "release all"'
InputError unknown(std::string_view what, std::string_view given, const std::vector<std::string>& valid);

}  // namespace clshutdown
