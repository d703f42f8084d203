#include "journal/fields.hpp"

#include "text/demangle.hpp"
#include "text/json.hpp"
#include "text/pattern.hpp"

namespace clshutdown {
namespace {

using Modules = const ModuleTable&;

// Numbers, and enumerations with names.
template <class Value>
struct Codec {
  static bool is_sound(const Value& value, Modules /*modules*/) {
    if constexpr (std::is_enum_v<Value>) return ordinal(value) < names_of<Value>().size();
    return true;
  }
  static std::string words(const Value& value, Modules /*modules*/) {
    if constexpr (std::is_enum_v<Value>)
      return name_of(value);
    else
      return std::to_string(value);
  }
  static Json write(const Value& value, Modules /*modules*/) {
    if constexpr (std::is_enum_v<Value>)
      return name_of(value);
    else
      return value;
  }
  static Value read(const Json& json, Modules /*modules*/) {
    if constexpr (std::is_enum_v<Value>)
      return parse_named<Value>("value", json.get<std::string>());
    else
      return json.get<Value>();
  }
};

template <>
struct Codec<bool> {
  static bool is_sound(const bool& value, Modules /*modules*/) {
    return *reinterpret_cast<const unsigned char*>(&value) <= 1;
  }
  static std::string words(bool value, Modules /*modules*/) { return truth(value); }
  static Json write(bool value, Modules /*modules*/) { return value; }
  static bool read(const Json& json, Modules /*modules*/) { return json.get<bool>(); }
};

template <>
struct Codec<Module> {
  static bool is_sound(Module module, Modules modules) { return modules.holds(module); }
  static std::string words(Module module, Modules modules) { return modules[module].name; }
  static Json write(Module module, Modules modules) { return modules[module].key; }
  static Module read(const Json& json, Modules modules) { return parse_module_key(json, modules); }
};

template <>
struct Codec<Entry> {
  static bool is_sound(Entry entry, Modules /*modules*/) { return find_entry(ordinal(entry)) != nullptr; }
  static std::string words(Entry entry, Modules /*modules*/) { return info_of(entry).name; }
  static Json write(Entry entry, Modules /*modules*/) { return info_of(entry).name; }
  static Entry read(const Json& json, Modules /*modules*/) { return parse_entry(json); }
};

template <>
struct Codec<Fallible> {
  static bool is_sound(Fallible what, Modules /*modules*/) { return fallible_name(what) != nullptr; }
  static std::string words(Fallible what, Modules /*modules*/) { return fallible_name(what); }
  static Json write(Fallible what, Modules /*modules*/) { return fallible_name(what); }
  static Fallible read(const Json& json, Modules /*modules*/) {
    const auto point = find_named<FailurePoint>(json.get<std::string>());
    return point ? fallible(*point) : fallible(parse_entry(json));
  }
};

template <>
struct Codec<Text> {
  static bool is_sound(const Text& /*text*/, Modules /*modules*/) { return true; }
  static std::string words(const Text& text, Modules /*modules*/) { return std::string(text.view()); }
  static Json write(const Text& text, Modules /*modules*/) { return text.view(); }
  static Text read(const Json& json, Modules /*modules*/) { return json.get<std::string>().c_str(); }
};

template <>
struct Codec<Location> {
  static bool is_sound(const Location& place, Modules modules) {
    return modules.holds(place.module) && Codec<bool>::is_sound(place.unloaded, modules) &&
           Codec<bool>::is_sound(place.is_return, modules);
  }
  static std::string words(const Location& place, Modules modules) {
    if (place.module == Module::none) return compose("{:#x}", place.offset);
    const ModuleInfo& module = modules[place.module];
    const SourceLines lines = module.lines_at(place);
    const std::string offset = compose("{}+{:#x}", module.file_name(), place.offset);
    const char* state = place.unloaded ? " (unloaded)" : "";
    if (lines.empty()) return offset + state;
    const SourceLine& top = lines.front();
    return compose("{} ({}){}", bare_name(top.function),
                   top.line == 0 ? offset : compose("{}:{}", last_part_of(top.file), top.line), state);
  }

  static Json write(const Location& place, Modules modules) {
    return {{"module", modules[place.module].key},
            {"offset", place.offset},
            {"symbol", place.symbol.view()},
            {"unloaded", place.unloaded},
            {"is_return", place.is_return}};
  }
  static Location read(const Json& json, Modules modules) {
    return {parse_module_key(json.at("module"), modules), json.at("unloaded"), json.value("is_return", false),
            json.at("offset"), Codec<Text>::read(json.at("symbol"), modules)};
  }
};

template <>
struct Codec<ModuleList> {
  static bool is_sound(const ModuleList& list, Modules modules) {
    return std::ranges::all_of(list.all(), [&](Module one) { return modules.holds(one); });
  }
  static std::string words(const ModuleList& list, Modules modules) {
    std::vector<std::string> names;
    for (const Module module : list.all()) names.push_back(modules[module].name);
    return join(names, ", ");
  }
  static Json write(const ModuleList& list, Modules modules) {
    Json keys = Json::array();
    for (const Module module : list.all()) keys.push_back(modules[module].key);
    return keys;
  }
  static ModuleList read(const Json& json, Modules modules) {
    ModuleList list;
    for (const std::string& key : json.get<std::vector<std::string>>())
      list.add(parse_module_key(key, modules));
    return list;
  }
};

template <class Value>
constexpr FieldType type_of{std::is_same_v<Value, std::uint64_t>,
                            std::is_same_v<Value, Location>,
                            [](const void* value, Modules modules) {
                              return Codec<Value>::is_sound(*static_cast<const Value*>(value), modules);
                            },
                            [](const void* value, Modules modules) {
                              return Codec<Value>::words(*static_cast<const Value*>(value), modules);
                            },
                            [](const void* value, Modules modules) {
                              return Codec<Value>::write(*static_cast<const Value*>(value), modules);
                            },
                            [](void* value, const Json& json, Modules modules) {
                              const Value read = Codec<Value>::read(json, modules);
                              std::memcpy(value, &read, sizeof read);
                            }};

template <class Fields>
bool fields_agree(const Fields& /*fields*/) {
  return true;
}

bool fields_agree(const StepTaken& step) {
  if (step.number == 0 && definition_of(step.op).operand == Operand::none) return true;
  const std::vector<std::uint32_t> allowed = operands_of(step.op);
  return contains(allowed, step.number);
}

template <class Fields>
const char* bytes_of(const Event& event) {
  return reinterpret_cast<const char*>(static_cast<const Fields*>(event.as<Fields>()));
}

template <class Fields>
bool add_typed(Journal& journal, Module actor, std::uint32_t thread, const unsigned char* bytes) {
  Fields fields;
  std::memcpy(static_cast<void*>(&fields), bytes, sizeof fields);
  for (const Field& field : fields_of(Fields::own_kind))
    if (!field.type.is_sound(reinterpret_cast<const char*>(&fields) + field.offset, journal.header.modules))
      return false;
  if (!fields_agree(fields)) return false;
  journal.add(actor, fields, thread);
  return true;
}

constexpr struct {
  const char* (*bytes_of)(const Event&);
  bool (*add)(Journal&, Module, std::uint32_t, const unsigned char*);
} typed_functions[] = {
#define CLSHUTDOWN_EVENT(Type, name, classes, fields, words, sentence) {bytes_of<Type>, add_typed<Type>},
#include "protocol/events.inc"
};

}  // namespace

const std::vector<Field>& fields_of(Kind kind) {
  static const std::vector<std::vector<Field>> all = [] {
    std::vector<std::vector<Field>> lists;
#define FIELD(type, name) Field{#name, offsetof(Fields, name), type_of<type>},
#define CLSHUTDOWN_EVENT(Type, name, classes, fields, words, sentence) \
  {                                                                    \
    using Fields [[maybe_unused]] = Type;                              \
    lists.push_back({fields});                                         \
  }
#include "protocol/events.inc"
#undef FIELD
    return lists;
  }();
  return all.at(ordinal(kind));
}

const void* value_of(const Field& field, const Event& event) {
  return typed_functions[ordinal(event.kind)].bytes_of(event) + field.offset;
}

bool add_if_sound(Journal& journal, Kind kind, Module actor, std::uint32_t thread,
                  const unsigned char* bytes) {
  const ModuleTable& modules = journal.header.modules;
  if (ordinal(kind) >= event_definitions.size() || !modules.holds(actor)) return false;
  if (is(kind, EventClass::from_client) && !is_client(modules[actor].role)) return false;
  return typed_functions[ordinal(kind)].add(journal, actor, thread, bytes);
}

Module parse_module_key(const std::string& key, const ModuleTable& modules) {
  const Module module = modules.with_key(key);
  if (module == Module::none && key != modules[Module::none].key)
    throw InputError(compose("the journal's header lists no module \"{}\"", key.substr(0, 100)));
  return module;
}

Entry parse_entry(const std::string& name) {
  if (name == any_extension.name) return any_extension.entry;
  for (const EntryInfo& info : all_entries)
    if (name == info.name) return info.entry;
  throw unknown("entry point", name, {});
}

}  // namespace clshutdown
