// Turns named details into words. Events and findings are data, and this is how both are shown.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace clshutdown {

using Details = std::map<std::string, std::string>;

// {name} is that detail, and {name#noun} counts the noun with it.
// {name?one|other} is `one` unless the detail is missing, empty, "0" or "false". Both may hold more braces,
// and "|other" may be left out. A detail's own text is never read as a pattern.
std::string fill_in(std::string_view pattern, const Details& details);

inline std::string truth(bool value) { return value ? "true" : "false"; }

}  // namespace clshutdown
