// The platform, its one device, and how a loader reaches them.
//
// It is an ICD1 driver. It thus holds nothing of a loader's, and any number of them may come and go.
#include <new>

#include "driver/null/null.hpp"

namespace clshutdown::driver {
namespace {

Dispatch table;
Platform platform;
cl_device_type chosen_type = 0;

template <class Type>
constexpr Object kind_named = Object::platform;
#define CLSHUTDOWN_OBJECT(id, name, creator, retainer, releaser, classes, sentence, c_text) \
  template <>                                                                               \
  constexpr Object kind_named<Function<Entry::retainer>> = Object::id;
#include "protocol/objects.inc"

template <class Type>
cl_int check_handle(Type argument, bool is_first) {
  if constexpr (invalid_handle<Type> != 0) {
    constexpr Object kind = kind_named<cl_int(CL_API_CALL*)(Type)>;
    const bool may_be_null = kind == Object::platform || (kind == Object::device && !is_first);
    if (argument ? own(argument)->kind != kind : !may_be_null) return invalid_handle<Type>;
  }
  return CL_SUCCESS;
}

template <Entry entry, class = Function<entry>>
struct Checked;

// What has no implementation belongs to an optional feature that the device does not claim.
template <Entry entry, class Returned, class... Parameters>
struct Checked<entry, Returned(CL_API_CALL*)(Parameters...)> {
  static Returned CL_API_CALL call(Parameters... arguments) {
    cl_int code = CL_SUCCESS;
    [[maybe_unused]] int place = 0;
    ((code = code != CL_SUCCESS ? code : check_handle(arguments, place++ == 0)), ...);
    const Function<entry> function = implementation.get<entry>();
    if (code == CL_SUCCESS && function) return function(arguments...);
    return answer_with<Returned>(code != CL_SUCCESS ? code : CL_INVALID_OPERATION,
                                 errcode_among(arguments...));
  }
};

cl_int CL_API_CALL list_platform(cl_uint capacity, cl_platform_id* out, cl_uint* count) {
  if (out ? capacity == 0 : !count) return CL_INVALID_VALUE;
  if (out) *out = reinterpret_cast<cl_platform_id>(&platform);
  if (count) *count = 1;
  return CL_SUCCESS;
}

void* CL_API_CALL look_up(const char* name) {
  if (same(name, icd_get_platforms_name)) return reinterpret_cast<void*>(list_platform);
  return same(name, "clGetPlatformInfo") ? table.slots[ordinal(Entry::clGetPlatformInfo)] : nullptr;
}

void* CL_API_CALL look_up_on(cl_platform_id /*platform*/, const char* name) { return look_up(name); }

// A word that it does not know leaves the platform without a device, so that a misspelling shows.
cl_device_type read_type() {
  char room[16] = {};
  const std::string_view word = variable("CLSHUTDOWN_NULL_DEVICE", room);
  if (word.empty() || word == "cpu") return CL_DEVICE_TYPE_CPU;
  return word == "gpu" ? CL_DEVICE_TYPE_GPU : word == "accelerator" ? CL_DEVICE_TYPE_ACCELERATOR : 0;
}

struct Start {
  Start() {
    chosen_type = read_type();
    implement_shared();
    implement_contexts();
    implement_memory();
    implement_transfers();
    implement_images();
    implement_programs();
    implement_commands();
    implementation.set<Entry::clGetPlatformIDs>(list_platform);
    implementation.set<Entry::clGetExtensionFunctionAddress>(look_up);
    implementation.set<Entry::clGetExtensionFunctionAddressForPlatform>(look_up_on);
#define CLSHUTDOWN_ENTRY(slot, since, result, type, name, parameters, arguments) \
  table.set<Entry::name>(Checked<Entry::name>::call);
#include "dispatch_entries.inc"
    platform.devices[0].kind = Object::device;
    for (Handle* root : {static_cast<Handle*>(&platform), &platform.devices[0]}) {
      root->dispatch = &table;
      root->platform = &platform;
    }
  }
} const start;

}  // namespace

bool has(DriverTrait trait) {
  return trait == DriverTrait::unloadable ||
         trait == (chosen_type != 0 ? DriverTrait::one_cpu : DriverTrait::no_devices);
}

cl_device_type device_type() { return chosen_type; }
Platform& platform_of(cl_platform_id /*id*/) { return platform; }

Handle* allocate(Object /*kind*/, const Platform& /*platform*/) {
  void* memory = std::malloc(sizeof(NullObject));
  if (!memory) return nullptr;
  auto* object = new (memory) NullObject{};
  object->dispatch = &table;
  return object;
}

void destroy(Handle* object) {
  NullObject* const ended = whole(object);
  run_callbacks(*ended);
  if (ended->kind == Object::buffer) forget_memory(*ended);
  ended->~NullObject();
  std::free(ended);
}

// It has no faults and keeps no journal.
void on_release(const Handle& /*object*/) {}
void on_unloadable_query() {}
bool on_device_query() { return true; }

}  // namespace clshutdown::driver

extern "C" {

CL_API_ENTRY void* CL_API_CALL clGetExtensionFunctionAddress(const char* name) {
  return clshutdown::driver::look_up(name);
}

CL_API_ENTRY cl_int CL_API_CALL clIcdGetPlatformIDsKHR(cl_uint capacity, cl_platform_id* out,
                                                       cl_uint* count) {
  return clshutdown::driver::list_platform(capacity, out, count);
}
}
