// An event's fields as a list, for the code that treats every kind alike: checking, storing and describing.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "journal/journal.hpp"

namespace clshutdown {

// What can be done with a value of one type.
struct FieldType {
  bool is_wide_number;
  bool is_location;
  bool (*is_sound)(const void* value, const ModuleTable& modules);
  std::string (*words)(const void* value, const ModuleTable& modules);
  nlohmann::ordered_json (*write)(const void* value, const ModuleTable& modules);
  void (*read)(void* value, const nlohmann::ordered_json& json, const ModuleTable& modules);
};

struct Field {
  const char* name;
  std::size_t offset;
  FieldType type;
};

const std::vector<Field>& fields_of(Kind kind);
const void* value_of(const Field& field, const Event& event);

// Adds an event from the bytes of its fields, unless one is out of range: a subject can scribble over the
// session, and a file can be edited.
bool add_if_sound(Journal& journal, Kind kind, Module actor, std::uint32_t thread,
                  const unsigned char* bytes);

// Throws InputError unless a module has that key, or it is "none".
Module parse_module_key(const std::string& key, const ModuleTable& modules);
Entry parse_entry(const std::string& name);

}  // namespace clshutdown
