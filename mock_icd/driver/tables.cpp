// The driver's entry points: each records its call, then answers from the implementation, or with a
// fixed answer if it has none.
#include "driver/driver.hpp"
#include "protocol/call_digest.hpp"

namespace clshutdown::driver {

Dispatch implementation;

namespace {

Dispatch table;

template <class Returned>
cl_int code_of(Returned result, const cl_int* errcode) {
  if constexpr (std::is_same_v<Returned, cl_int>) return result;
  return errcode ? *errcode : CL_SUCCESS;
}

void note_call(Entry entry, std::uint64_t arguments, cl_int code, std::uint64_t pointer) {
  note(DriverCalled{entry, code, statics_destroyed(), arguments, pointer});
}

template <Entry entry, class = Function<entry>>
struct Recorded;

template <Entry entry, class Returned, class... Parameters>
struct Recorded<entry, Returned(CL_API_CALL*)(Parameters...)> {
  static Returned CL_API_CALL call(Parameters... arguments) {
    probe::pass(self(), StallPoint::driver);
    if constexpr (std::is_void_v<Returned>) {
      note_call(entry, digest_arguments(entry, arguments...), CL_SUCCESS, 0);
    } else {
      cl_int* errcode = errcode_among(arguments...);
      Function<entry> function = nullptr;
      if constexpr (ordinal(entry) < Dispatch::size) function = implementation.get<entry>();
      const Returned result =
          function ? function(arguments...)
                   : answer_with<Returned>(errcode ? CL_OUT_OF_RESOURCES : CL_SUCCESS, errcode);
      note_call(entry, digest_arguments(entry, arguments...), code_of(result, errcode),
                std::is_pointer_v<Returned> ? bits_of(result) : 0);
      return result;
    }
  }
};

}  // namespace

const Dispatch& icd_table() { return table; }

void fill_tables() {
  implement_objects();
  implement_queue();
#define CLSHUTDOWN_ENTRY(slot, since, result, type, name, parameters, arguments) \
  table.set<Entry::name>(Recorded<Entry::name>::call);
#include "entry_points.inc"
  table.set<Entry::clRetainDeviceEXT>(Recorded<Entry::clRetainDeviceEXT>::call);
  for (const EntryInfo& info : exported_entries)
    if (lacks_entry(probe::plan()[self()].driver, info)) table.slots[ordinal(info.entry)] = nullptr;

  // An ICD2 driver keeps the rest of its table, for the sake of older loaders.
  if (!has(DriverTrait::icd2)) return;
  const auto tag = reinterpret_cast<void*>(icd2_tag);
  if (!has(DriverTrait::second_tag_only)) table.slots[ordinal(Entry::clGetPlatformIDs)] = tag;
  if (!has(DriverTrait::first_tag_only) && !faulty(DriverFault::half_tagged))
    table.slots[ordinal(Entry::clUnloadCompiler)] = tag;
}

void* function_named(const char* name) {
  if (same(name, "clPingMOCK")) return reinterpret_cast<void*>(Recorded<Entry::clPingMOCK>::call);
  if (same(name, "clRetainDeviceEXT")) return table.slots[ordinal(Entry::clRetainDeviceEXT)];
  for (const EntryInfo& info : exported_entries)
    if (same(name, info.name)) return table.tagged(info.entry) ? nullptr : table.slots[ordinal(info.entry)];
  return nullptr;
}

}  // namespace clshutdown::driver

// The whole API is exported, as it is by drivers that also work without a loader.
#define CLSHUTDOWN_ENTRY(slot, since, result, type, name, parameters, arguments)  \
  extern "C" CL_API_ENTRY type CL_API_CALL name parameters {                      \
    return clshutdown::driver::Recorded<clshutdown::Entry::name>::call arguments; \
  }
#include "entry_points.inc"
