// A stored type names its keys once, in list_keys(Keys&, Type&), which serves to write it and to read it.
#pragma once

#include "text/files.hpp"
#include "text/json.hpp"

namespace clshutdown {

class Keys {
 public:
  template <class Type>
  static Json write(const Type& value) {
    Keys writer;
    list_keys(writer, const_cast<Type&>(value));  // a writer changes nothing
    return std::move(writer.written);
  }

  // Throws InputError or Json::exception.
  template <class Type>
  static Type read(const Json& object) {
    Keys reader;
    reader.source = &object;
    Type value{};
    list_keys(reader, value);
    return value;
  }

  template <class Value>
  void required(const char* key, Value& value) {
    if (source)
      take(source->at(key), key, value);
    else
      written[key] = json_for(value);
  }
  // An earlier release did not write it.
  template <class Value>
  void optional(const char* key, Value& value) {
    if (!source || source->contains(key)) required(key, value);
  }
  // It is left out while it is empty, zero or false.
  template <class Value>
  void if_set(const char* key, Value& value) {
    if (source ? source->contains(key) : value != Value{}) required(key, value);
  }

 private:
  template <class Value>
  static Json json_for(const Value& value) {
    if constexpr (std::is_enum_v<Value>)
      return name_of(value);
    else if constexpr (requires { names_in(value); })
      return names_in(value);
    else if constexpr (std::is_same_v<Value, Path>)
      return utf8(value);
    else if constexpr (requires { value.has_value(); })
      return json_for(*value);
    else
      return value;
  }

  template <class Value>
  static void take(const Json& json, const char* key, Value& value) {
    if constexpr (std::is_enum_v<Value>)
      value = parse_named<Value>(key, json.get<std::string>());
    else if constexpr (requires { names_in(value); })
      for (const Json& name : json.get<Json::array_t>()) take_member(name, key, value);
    else if constexpr (std::is_same_v<Value, Path>)
      value = to_path(json.get<std::string>());
    else if constexpr (requires { value.has_value(); })
      take(json, key, value.emplace());
    else
      json.get_to(value);
  }

  template <class Enum>
  static void take_member(const Json& name, const char* key, Set<Enum>& set) {
    set.add(parse_named<Enum>(key, name.get<std::string>()));
  }

  const Json* source = nullptr;
  Json written;
};

}  // namespace clshutdown
