// The driver's entry points: each records its call, then answers from the implementation, or with a
// fixed answer if it has none.
#include "driver/driver.hpp"
#include "protocol/call_digest.hpp"

namespace clshutdown::driver {

namespace {

// What a marked call creates.
char marked_object;

constexpr std::size_t any_platform = 2;
Dispatch functions[any_platform + 1];
const Dispatch* tables[any_platform];

template <class Returned>
cl_int code_of(Returned result, const cl_int* errcode) {
  if constexpr (std::is_same_v<Returned, cl_int>) return result;
  return errcode ? *errcode : CL_SUCCESS;
}

template <class First, class... Rest>
const Platform* platform_among(First first, Rest... /*rest*/) {
  if constexpr (invalid_handle<First> != 0) return first ? own(first)->platform : nullptr;
  return nullptr;
}
const Platform* platform_among() { return nullptr; }

// A command that the mock does not carry out still has an event, if its last argument asks for one.
template <class... Parameters>
void complete_at_once(Entry /*entry*/, Parameters... /*arguments*/) {}
template <class... Rest>
void complete_at_once([[maybe_unused]] Entry entry, cl_command_queue queue, Rest... rest) {
  [[maybe_unused]] const auto give = [&](auto argument) {
    if constexpr (std::is_same_v<decltype(argument), cl_event*>) give_event(queue, entry, argument);
  };
  (give(rest), ...);
}

// Success would promise an object, some data or a callback, so without an implementation these run out of
// resources.
constexpr bool owes_an_output(Entry entry) {
  const std::string_view name = info_of(entry).name;
  return name.starts_with("clCreate") || name.starts_with("clGet") || name.starts_with("clEnqueueRead") ||
         name.starts_with("clEnqueueMap") || name.ends_with("Callback") ||
         entry == Entry::clEnqueueNativeKernel;
}

// A loader must ignore a driver that does not give these.
template <Entry entry, class... Parameters>
bool is_vital(Parameters... arguments) {
  if constexpr (entry == Entry::clGetPlatformInfo)
    return [](auto, cl_platform_info name, auto...) {
      return name == CL_PLATFORM_EXTENSIONS || name == platform_icd_suffix;
    }(arguments...);
  return false;
}

// Only a loader that is starting asks for the functions of cl_khr_icd in this way.
template <Entry entry, class... Parameters>
bool is_discovery(Parameters... arguments) {
  if constexpr (entry == Entry::clGetExtensionFunctionAddress)
    return [](const char* name) { return name && std::string_view(name).starts_with("clIcd"); }(arguments...);
  return false;
}

template <Entry entry, class = Function<entry>>
struct Recorded;

template <Entry entry, class Returned, class... Parameters>
struct Recorded<entry, Returned(CL_API_CALL*)(Parameters...)> {
  static Returned answer(cl_int* errcode, Parameters... arguments) {
    if (probe::marked_entry() == entry) {
      answer_with<void>(CL_SUCCESS, errcode);
      if constexpr (std::is_pointer_v<Returned>)
        return reinterpret_cast<Returned>(&marked_object);
      else
        return static_cast<Returned>(marked_status);
    }
    if (fails_now(fallible(entry), is_vital<entry>(arguments...)))
      return answer_with<Returned>(CL_OUT_OF_HOST_MEMORY, errcode);
    if constexpr (entry != Entry::clPingMOCK)
      if (const Function<entry> function = implementation.get<entry>()) return function(arguments...);
    if constexpr (owes_an_output(entry)) return answer_with<Returned>(CL_OUT_OF_RESOURCES, errcode);
    complete_at_once(entry, arguments...);
    return answer_with<Returned>(CL_SUCCESS, errcode);
  }

  static Returned record(std::size_t through, Parameters... arguments) {
    if (is_discovery<entry>(arguments...)) probe::note_discovery();
    probe::pass(self(), StallPoint::driver);
    const Platform* platform = platform_among(arguments...);
    DriverCalled called{.entry = entry,
                        .after_statics = statics_destroyed(),
                        .arguments = digest_arguments(entry, arguments...),
                        .wrong_platform = platform && through != any_platform && through != platform->number,
                        .dead_instance = platform && platform->is_destroyed};
    if constexpr (std::is_void_v<Returned>) {
      note(called);
    } else {
      cl_int* errcode = errcode_among(arguments...);
      const Returned result = answer(errcode, arguments...);
      called.code = code_of(result, errcode);
      called.pointer = std::is_pointer_v<Returned> ? bits_of(result) : 0;
      note(called);
      return result;
    }
  }

  template <std::size_t through = any_platform>
  static Returned CL_API_CALL call(Parameters... arguments) {
    return record(through, arguments...);
  }
};

template <std::size_t through>
void list_functions() {
#define CLSHUTDOWN_ENTRY(slot, since, result, type, name, parameters, arguments) \
  functions[through].set<Entry::name>(Recorded<Entry::name>::call<through>);
#include "dispatch_entries.inc"
  for (const EntryInfo& info : dispatched_entries)
    if (lacks_entry(probe::plan()[self()].driver, info))
      functions[through].slots[ordinal(info.entry)] = nullptr;
}

bool has_object_table() { return has(DriverTrait::object_table) && !has(DriverTrait::two_platforms); }

// An ICD2 driver keeps the rest of its table, for the sake of older loaders.
void fill_table(std::size_t platform) {
  const std::size_t length = has(DriverTrait::short_table) ? short_driver_table : Dispatch::size;
  void** slots = probe::guarded_table(self(), platform, length);
  tables[platform] = reinterpret_cast<const Dispatch*>(slots);
  const bool is_shared = has(DriverTrait::one_table) || has_object_table();
  if (!has(DriverTrait::tags_only))
    std::copy_n(functions[is_shared ? any_platform : platform].slots, length, slots);
  if (!has(DriverTrait::icd2)) return;
  const auto tag = reinterpret_cast<void*>(icd2_tag);
  if (!has(DriverTrait::second_tag_only)) slots[ordinal(Entry::clGetPlatformIDs)] = tag;
  if (!has(DriverTrait::first_tag_only) && !faulty(DriverFault::half_tagged))
    slots[ordinal(Entry::clUnloadCompiler)] = tag;
}

}  // namespace

const Dispatch* icd_table(std::size_t platform, Object kind) {
  if (has_object_table()) return tables[kind == Object::platform ? 0 : 1];
  return tables[has(DriverTrait::one_table) ? 0 : platform];
}

void fill_tables() {
  implement_shared();
  implement_queue();
  implement_extras();
  list_functions<any_platform>();
  list_functions<0>();
  fill_table(0);
  if (!has(DriverTrait::two_platforms) && !has_object_table()) return;
  list_functions<1>();
  fill_table(1);
}

void* function_named(const char* name, std::optional<std::size_t> platform) {
  const bool is_ping =
      name && std::strncmp(name, "clPing", 6) == 0 &&
      (same(name + 6, "MOCK") || (has(DriverTrait::own_suffix) && same(name + 6, suffix().text)));
  if (is_ping) return reinterpret_cast<void*>(Recorded<Entry::clPingMOCK>::call<>);
  for (const EntryInfo& info : dispatched_entries) {
    if (!same(name, info.name)) continue;
    const bool is_tag = loader_answers(info.entry) && tables[0]->tagged(info.entry);
    return is_tag ? nullptr : functions[platform.value_or(any_platform)].slots[ordinal(info.entry)];
  }
  return nullptr;
}

}  // namespace clshutdown::driver

// The whole API is exported, as it is by drivers that also work without a loader.
#define CLSHUTDOWN_ENTRY(slot, since, result, type, name, parameters, arguments)    \
  extern "C" CL_API_ENTRY type CL_API_CALL name parameters {                        \
    return clshutdown::driver::Recorded<clshutdown::Entry::name>::call<> arguments; \
  }
#include "entry_points.inc"
