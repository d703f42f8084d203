// JSON as the stored formats use it.
#pragma once

#include <nlohmann/json.hpp>

#include "text/compose.hpp"
#include "text/vocabulary.hpp"

namespace clshutdown {

using Json = nlohmann::ordered_json;

// Bytes that are not UTF-8 become U+FFFD.
std::string dump(const Json& value, int indent = -1);
// Throws InputError if the values are nested too deeply, or a number is not whole.
Json parse_json(std::string_view text);

// Of results and journals. Each earlier format is migrated as it is read.
inline constexpr int current_format = 2;
int format_of(const Json& object);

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
