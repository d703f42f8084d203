// What the driver says of its platforms and devices.
#include <algorithm>

#include "driver/driver.hpp"

namespace clshutdown::driver {
namespace {

using enum DriverTrait;

bool claims(const Platform& platform) {
  return has(unloadable) && !(has(second_platform_resident) && platform.number == 1);
}

cl_int answer_extensions(const Platform& platform, const InfoRequest& request) {
  const char* names[] = {
      "cl_mock_ping", has(no_khr_icd) || has(non_icd) ? nullptr : "cl_khr_icd",
      claims(platform) || has(answers_false) ? "cl_khr_icd_unloadable" : nullptr,
      has(near_miss_name) ? "cl_khr_icd_unloadable_foo" : nullptr,
      has(near_miss_ending) ? "cl_mock_cl_khr_icd cl_mock_cl_khr_icd_unloadable" : nullptr};
  if (has(extensions_reversed)) std::reverse(std::begin(names), std::end(names));
  char text[5400];
  char* end = text;
  const auto add = [&](std::string_view name) {
    end = std::copy(name.begin(), name.end(), end);
    *end++ = ' ';
  };
  while (has(many_extensions) && end < text + 5000) add("cl_mock_filler");
  for (const char* name : names)
    if (name) add(name);
  end[-1] = '\0';
  return request.text(text);
}

cl_int CL_API_CALL get_platform_info(cl_platform_id id, cl_platform_info name, size_t capacity, void* out,
                                     size_t* size) {
  const InfoRequest request{capacity, out, size};
  const Platform& platform = platform_of(id);
  switch (name) {
    case CL_PLATFORM_EXTENSIONS: return answer_extensions(platform, request);
    case platform_unloadable:
      note(UnloadableAsked{});
      if (has(answers_false)) return request.value<cl_bool>(CL_FALSE);
      return claims(platform) || has(answers_true) ? request.value<cl_bool>(CL_TRUE) : CL_INVALID_VALUE;
    case platform_icd_suffix: return has(no_suffix) ? CL_INVALID_VALUE : request.text(suffix().text);
    case CL_PLATFORM_PROFILE: return request.text("FULL_PROFILE");
    case CL_PLATFORM_VERSION:
      return request.text(has(old_table) || has(short_table) ? "OpenCL 1.2 mock" : "OpenCL 3.0 mock");
    case CL_PLATFORM_NAME:
    case CL_PLATFORM_VENDOR: return request.text("clshutdown mock");
    default: return CL_INVALID_VALUE;
  }
}

cl_device_type device_type() {
  return has(gpus) ? CL_DEVICE_TYPE_GPU : has(one_cpu) ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_ACCELERATOR;
}

cl_int CL_API_CALL get_devices(cl_platform_id id, cl_device_type type, cl_uint capacity, cl_device_id* out,
                               cl_uint* count) {
  const bool is_wanted = type == 0 || (type & (device_type() | CL_DEVICE_TYPE_DEFAULT)) != 0;
  if (has(no_devices) || !is_wanted || !on_device_query()) return CL_DEVICE_NOT_FOUND;
  const cl_uint found = has(one_cpu) ? 1 : 2;
  if (count) *count = found;
  for (cl_uint index = 0; out && index < std::min(capacity, found); ++index)
    out[index] = reinterpret_cast<cl_device_id>(&platform_of(id).devices[index]);
  return CL_SUCCESS;
}

cl_int CL_API_CALL get_device_info(cl_device_id device, cl_device_info name, size_t capacity, void* out,
                                   size_t* size) {
  const InfoRequest request{capacity, out, size};
  if (!device) return CL_INVALID_DEVICE;
  switch (name) {
    case CL_DEVICE_VERSION:
      return request.text(has(old_table) || has(short_table) || has(lacks_entries) ? "OpenCL 1.2 mock"
                                                                                   : "OpenCL 3.0 mock");
    case CL_DEVICE_EXTENSIONS: return request.text("cl_khr_command_buffer");
    case CL_DEVICE_IL_VERSION: return request.text("SPIR-V_1.0");
    case CL_DEVICE_ADDRESS_BITS: return request.value<cl_uint>(8 * sizeof(void*));
    case CL_DEVICE_MAX_COMPUTE_UNITS:
    case CL_DEVICE_MAX_PIPE_ARGS:
    case CL_DEVICE_PARTITION_MAX_SUB_DEVICES: return request.value<cl_uint>(2);
    case CL_DEVICE_PARTITION_PROPERTIES:
      return request.value<cl_device_partition_property>(CL_DEVICE_PARTITION_EQUALLY);
    case CL_DEVICE_SVM_CAPABILITIES: return request.value<cl_bitfield>(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER);
    case CL_DEVICE_QUEUE_PROPERTIES:
      return request.value<cl_bitfield>(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE);
    case command_buffer_queue_properties: return request.value<cl_bitfield>(0);
    case CL_DEVICE_LINKER_AVAILABLE:
    case CL_DEVICE_AVAILABLE:
    case CL_DEVICE_IMAGE_SUPPORT: return request.value<cl_bool>(CL_TRUE);
    case CL_DEVICE_COMPILER_AVAILABLE:
      return request.value<cl_bool>(own(device) == own(device)->platform->devices);
    case CL_DEVICE_PLATFORM: return request.value(own(device)->platform);
    case CL_DEVICE_TYPE: return request.value(device_type());
    case CL_DEVICE_NAME: return request.text("mock device");
    case CL_DRIVER_VERSION: return request.text(CLSHUTDOWN_VERSION);
    default: return CL_INVALID_VALUE;
  }
}

}  // namespace

Suffix suffix() {
  if (has(own_suffix)) return {{'O', 'W', 'N', static_cast<char>('A' + ordinal(self()) % 26)}};
  return has(khr_suffix) ? Suffix{"KHR"} : has(empty_suffix) ? Suffix{""} : Suffix{"MOCK"};
}

void implement_queries() {
  implementation.set<Entry::clGetPlatformInfo>(get_platform_info);
  implementation.set<Entry::clGetDeviceIDs>(get_devices);
  implementation.set<Entry::clGetDeviceInfo>(get_device_info);
}

}  // namespace clshutdown::driver
