// Platforms, root devices, and the functions through which a loader takes a driver on.
#include <algorithm>
#include <cstdio>
#include <initializer_list>

#include "driver/driver.hpp"

namespace clshutdown::driver {
namespace {

using enum DriverTrait;

// The second device has no compiler.
struct Platform : Handle {
  Handle devices[2];
  int sets;
};

Platform platforms[2];
std::atomic<bool> started{false};

cl_uint platform_count() { return has(no_platforms) ? 0 : has(two_platforms) ? 2 : 1; }
Platform& platform_of(cl_platform_id id) { return id ? *static_cast<Platform*>(own(id)) : platforms[0]; }
bool claims(const Platform& platform) {
  return has(unloadable) && !(has(second_platform_resident) && &platform == &platforms[1]);
}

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
    probe::await(probe::Gate::driver_thread_waiting);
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
  probe::pass(self(), StallPoint::initialisation);
  if (count) *count = platform_count();
  if (out || platform_count() == 0) note(PlatformsGiven{platform_count()});
  for (cl_uint index = 0; out && index < std::min(capacity, platform_count()); ++index)
    out[index] = reinterpret_cast<cl_platform_id>(&platforms[index]);
  return platform_count() == 0 ? platform_not_found : CL_SUCCESS;
}

void* CL_API_CALL get_function(cl_platform_id /*platform*/, const char* name) { return function_named(name); }

cl_int CL_API_CALL set_data(cl_platform_id id, void* data) {
  Platform& platform = platform_of(id);
  const bool again = platform.sets++ > 0;
  const cl_int code =
      has(refuses_set) || (again && has(refuses_second_set)) ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS;
  note(DataSet{.platform = as_number(id), .has_data = data != nullptr, .code = code});
  if (code != CL_SUCCESS || (again && faulty(DriverFault::ignores_second_set))) return code;
  platform.dispatch_data = data;
  if (again && faulty(DriverFault::stale_root_device)) return code;
  for (Handle& device : platform.devices) device.dispatch_data = data;
  return code;
}

cl_int CL_API_CALL get_platform_info(cl_platform_id id, cl_platform_info name, size_t capacity, void* out,
                                     size_t* size) {
  const InfoRequest request{capacity, out, size};
  const Platform& platform = platform_of(id);
  switch (name) {
    case CL_PLATFORM_EXTENSIONS: {
      char text[128];
      std::snprintf(text, sizeof text, "cl_mock_ping%s%s%s",
                    has(no_khr_icd) || has(non_icd) ? "" : " cl_khr_icd",
                    claims(platform) || has(answers_false) ? " cl_khr_icd_unloadable" : "",
                    has(near_miss_name) ? " cl_khr_icd_unloadable_foo" : "");
      return request.text(text);
    }
    case platform_unloadable:
      note(UnloadableAsked{});
      if (has(answers_false)) return request.value<cl_bool>(CL_FALSE);
      return claims(platform) || has(answers_true) ? request.value<cl_bool>(CL_TRUE) : CL_INVALID_VALUE;
    case platform_icd_suffix:
      return has(no_suffix) ? CL_INVALID_VALUE : request.text(has(khr_suffix) ? "KHR" : "MOCK");
    case CL_PLATFORM_PROFILE: return request.text("FULL_PROFILE");
    case CL_PLATFORM_VERSION: return request.text(has(old_table) ? "OpenCL 1.2 mock" : "OpenCL 3.0 mock");
    case CL_PLATFORM_NAME:
    case CL_PLATFORM_VENDOR: return request.text("clshutdown mock");
    default: return CL_INVALID_VALUE;
  }
}

cl_int CL_API_CALL get_devices(cl_platform_id id, cl_device_type /*type*/, cl_uint capacity,
                               cl_device_id* out, cl_uint* count) {
  if (count) *count = 2;
  for (cl_uint index = 0; out && index < std::min(capacity, 2U); ++index)
    out[index] = reinterpret_cast<cl_device_id>(&platform_of(id).devices[index]);
  return CL_SUCCESS;
}

cl_int CL_API_CALL get_device_info(cl_device_id device, cl_device_info name, size_t capacity, void* out,
                                   size_t* size) {
  const InfoRequest request{capacity, out, size};
  if (!device) return CL_INVALID_DEVICE;
  const auto& platform = *static_cast<Platform*>(own(device)->platform);
  switch (name) {
    case CL_DEVICE_AVAILABLE:
    case CL_DEVICE_IMAGE_SUPPORT: return request.value<cl_bool>(CL_TRUE);
    case CL_DEVICE_COMPILER_AVAILABLE: return request.value<cl_bool>(own(device) == platform.devices);
    case CL_DEVICE_PLATFORM: return request.value(own(device)->platform);
    case CL_DEVICE_NAME: return request.text("mock device");
    case CL_DRIVER_VERSION: return request.text(CLSHUTDOWN_VERSION);
    default: return CL_INVALID_VALUE;
  }
}

}  // namespace

void* extension_function(const char* name) {
  if (has(non_icd)) return function_named(name);
  if (same(name, icd_get_platforms_name))
    return has(no_platform_function) ? nullptr : reinterpret_cast<void*>(get_platforms);
  const bool wants_address = same(name, icd_get_function_name);
  if (!wants_address && !same(name, icd_set_data_name)) return function_named(name);
  note(Icd2Asked{});
  if (!has(icd2) || has(wants_address ? no_address_function : no_set_function)) return nullptr;
  return wants_address ? reinterpret_cast<void*>(get_function) : reinterpret_cast<void*>(set_data);
}

void make_platforms() {
  for (Platform& platform : platforms)
    for (Handle* object : {static_cast<Handle*>(&platform), &platform.devices[0], &platform.devices[1]}) {
      object->dispatch = &icd_table();
      object->kind = object == &platform ? Object::platform : Object::device;
      object->platform = &platform;
    }
  struct LookUp {
    static void* CL_API_CALL anywhere(const char* name) { return extension_function(name); }
    static void* CL_API_CALL on(cl_platform_id /*platform*/, const char* name) {
      return extension_function(name);
    }
  };
  implementation.set<Entry::clGetExtensionFunctionAddress>(LookUp::anywhere);
  implementation.set<Entry::clGetExtensionFunctionAddressForPlatform>(LookUp::on);
  implementation.set<Entry::clGetPlatformIDs>(get_platforms);
  implementation.set<Entry::clGetPlatformInfo>(get_platform_info);
  implementation.set<Entry::clGetDeviceIDs>(get_devices);
  implementation.set<Entry::clGetDeviceInfo>(get_device_info);
}

}  // namespace clshutdown::driver
