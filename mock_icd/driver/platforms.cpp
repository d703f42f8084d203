// Platforms, root devices, and the functions through which a loader takes a driver on.
#include <algorithm>
#include <initializer_list>
#include <new>

#include "driver/driver.hpp"

namespace clshutdown::driver {
namespace {

using enum DriverTrait;

Platform platforms[2];
std::atomic<bool> started{false};

cl_uint platform_count() { return has(no_platforms) ? 0 : has(two_platforms) ? 2 : 1; }

void idle_thread(void* /*unused*/) {
  probe::open_gate(probe::Gate::driver_thread_waiting);
  probe::await(probe::Gate::driver_thread_woken);
  note(CallbackRan{});
  probe::open_gate(probe::Gate::driver_thread_ran);
  probe::await(probe::Gate::never);
}

void start() {
  on_first_use();
  if (has(thread)) {
    probe::start_thread(idle_thread, nullptr);
    if (!probe::holds_up_new_threads()) probe::await(probe::Gate::driver_thread_waiting);
  }
  // A loader that starts its drivers while it is being loaded has no caller yet whose way could be taken.
  const auto list = reinterpret_cast<IcdGetPlatforms>(probe::exchange().get_platform_ids);
  if (has(reentrant) && list) {
    cl_uint count = 0;
    note(Reentered{list(0, nullptr, &count)});
  }
}

cl_int CL_API_CALL get_platforms(cl_uint capacity, cl_platform_id* out, cl_uint* count) {
  if (!started.exchange(true)) start();
  probe::note_discovery();
  probe::pass(self(), StallPoint::initialisation);
  if (fails_now(fallible(FailurePoint::get_platforms), true)) return CL_OUT_OF_HOST_MEMORY;
  const cl_uint nulls = has(null_platform) ? 1 : 0;
  if (count) *count = nulls + platform_count();
  if (out || platform_count() == 0) note(PlatformsGiven{platform_count()});
  for (cl_uint index = 0; out && index < std::min(capacity, nulls + platform_count()); ++index)
    out[index] = index < nulls ? nullptr : reinterpret_cast<cl_platform_id>(&platforms[index - nulls]);
  return platform_count() == 0 ? platform_not_found : CL_SUCCESS;
}

void* CL_API_CALL get_function(cl_platform_id id, const char* name) {
  return fails_now(fallible(FailurePoint::get_function)) ? nullptr
                                                         : function_named(name, platform_of(id).number);
}

cl_int CL_API_CALL set_data(cl_platform_id id, void* data) {
  Platform& platform = platform_of(id);
  const bool again = platform.sets++ > 0;
  const bool refuses =
      has(refuses_set) || (again && has(refuses_second_set)) || fails_now(fallible(FailurePoint::set_data));
  const cl_int code = refuses ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS;
  note(DataSet{.platform = as_number(id), .has_data = data != nullptr, .code = code});
  if (code != CL_SUCCESS || (again && faulty(DriverFault::ignores_second_set))) return code;
  platform.dispatch_data = data;
  if (again && faulty(DriverFault::stale_root_device)) return code;
  for (Handle& device : platform.devices) device.dispatch_data = data;
  return code;
}

void* extension_function(const char* name) {
  if (has(non_icd)) return function_named(name);
  if (same(name, icd_get_platforms_name))
    return has(no_platform_function) ? nullptr : reinterpret_cast<void*>(get_platforms);
  if (void* function = instance_function(name)) return has(instances) ? function : nullptr;
  if (void* function = command_buffer_function(name)) return function;
  const bool wants_address = same(name, icd_get_function_name);
  if (!wants_address && !same(name, icd_set_data_name)) return function_named(name);
  note(Icd2Asked{});
  if (!has(icd2) || has(wants_address ? no_address_function : no_set_function)) return nullptr;
  return wants_address ? reinterpret_cast<void*>(get_function) : reinterpret_cast<void*>(set_data);
}

}  // namespace

Platform& platform_of(cl_platform_id id) { return id ? *static_cast<Platform*>(own(id)) : platforms[0]; }

void set_up(Platform& platform, std::size_t number) {
  new (&platform) Platform{};
  platform.number = number;
  for (Handle* object : {static_cast<Handle*>(&platform), &platform.devices[0], &platform.devices[1]}) {
    object->kind = object == &platform ? Object::platform : Object::device;
    object->dispatch = icd_table(number, object->kind);
    object->platform = &platform;
  }
}

void make_platforms() {
  for (std::size_t number = 0; number < std::size(platforms); ++number) set_up(platforms[number], number);
  struct LookUp {
    static void* CL_API_CALL anywhere(const char* name) { return extension_function(name); }
    static void* CL_API_CALL on(cl_platform_id /*platform*/, const char* name) {
      return extension_function(name);
    }
  };
  implementation.set<Entry::clGetExtensionFunctionAddress>(LookUp::anywhere);
  implementation.set<Entry::clGetExtensionFunctionAddressForPlatform>(LookUp::on);
  implementation.set<Entry::clGetPlatformIDs>(get_platforms);
}

}  // namespace clshutdown::driver
