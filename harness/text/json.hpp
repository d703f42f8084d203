// JSON as the stored formats use it.
#pragma once

#include <nlohmann/json.hpp>

#include "text/compose.hpp"
#include "text/vocabulary.hpp"

namespace clshutdown {

using Json = nlohmann::ordered_json;

inline constexpr int deepest_json = 16;

// Bytes that are not UTF-8 become U+FFFD.
inline std::string dump(const Json& value, int indent = -1) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

// Checks the depth first: the library copies and prints nested values by recursion.
inline Json parse_json(std::string_view text) {
  int depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (in_string && letter == '\\') ++at;
    if (letter == '"') in_string = !in_string;
    if (!in_string) depth += letter == '[' || letter == '{' ? 1 : letter == ']' || letter == '}' ? -1 : 0;
    if (depth > deepest_json) throw InputError(compose("nested past the limit of {} levels", deepest_json));
  }
  return Json::parse(text);
}

// Of results and journals. Each earlier format is migrated as it is read.
inline constexpr int current_format = 2;

inline int format_of(const Json& object) {
  if (!object.is_object() || !object.contains("format"))
    throw InputError("clshutdown did not write this file");
  const Json& format = object["format"];
  if (!format.is_number_integer() || format < 1 || format > current_format)
    throw InputError(compose("this version of clshutdown reads formats 1 to {} only", current_format));
  return format;
}

template <class Enum>
Enum named_field(const Json& object, const char* key) {
  return parse_named<Enum>(key, object.at(key).template get_ref<const std::string&>());
}

// Runs `read`, and reports whatever it finds wrong as an InputError at `place()`.
template <class Place, class Read>
auto reading(Place place, Read read) {
  try {
    return read();
  } catch (const Json::exception& error) {
    const std::string_view what = error.what();
    throw InputError(compose("{}: {}", place(), what.substr(what.find("] ") + 2)));
  } catch (const InputError& error) {
    throw InputError(compose("{}: {}", place(), error.what()));
  }
}

}  // namespace clshutdown
