#include "text/json.hpp"

namespace clshutdown {

std::string dump(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

// The library would cast such a number to an integer, even one that cannot hold it.
static void refuse_fractions(const Json& value) {
  if (value.is_number_float()) throw InputError(compose("{} is no whole number of 64 bits", value.dump()));
  if (value.is_structured())
    for (const Json& part : value) refuse_fractions(part);
}

// Checks the depth first: the library copies and prints nested values by recursion.
Json parse_json(std::string_view text) {
  constexpr int deepest_json = 16;
  int depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (in_string && letter == '\\') ++at;
    if (letter == '"') in_string = !in_string;
    if (!in_string) depth += letter == '[' || letter == '{' ? 1 : letter == ']' || letter == '}' ? -1 : 0;
    if (depth > deepest_json) throw InputError(compose("nested past the limit of {} levels", deepest_json));
  }
  Json parsed = Json::parse(text);
  refuse_fractions(parsed);
  return parsed;
}

int format_of(const Json& object) {
  if (!object.is_object() || !object.contains("format"))
    throw InputError("clshutdown did not write this file");
  const Json& format = object["format"];
  if (!format.is_number_integer() || format < 1 || format > current_format)
    throw InputError(compose("this version of clshutdown reads formats 1 to {} only", current_format));
  return format;
}

}  // namespace clshutdown
