// What the driver says of its platforms, and which devices they have.
#include <algorithm>

#include "driver/shared/shared.hpp"

namespace clshutdown::driver {
namespace {

using enum DriverTrait;

bool claims(const Platform& platform) {
  return has(unloadable) && !(has(second_platform_resident) && platform.number == 1);
}

cl_int answer_extensions(const Platform& platform, bool with_versions, const InfoRequest& request) {
  const char* names[] = {
      identity.platform_extension, has(no_khr_icd) || has(non_icd) ? nullptr : "cl_khr_icd",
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
  return with_versions ? answer_with_versions(text, request) : request.text(text);
}

cl_int CL_API_CALL get_platform_info(cl_platform_id id, cl_platform_info name, size_t capacity, void* out,
                                     size_t* size) {
  const InfoRequest request{capacity, out, size};
  const Platform& platform = platform_of(id);
  switch (name) {
    case CL_PLATFORM_EXTENSIONS: return answer_extensions(platform, false, request);
    case CL_PLATFORM_EXTENSIONS_WITH_VERSION:
      return is_opencl_1_2() ? CL_INVALID_VALUE : answer_extensions(platform, true, request);
    case CL_PLATFORM_NUMERIC_VERSION:
      return is_opencl_1_2() ? CL_INVALID_VALUE : request.value<cl_version>(CL_MAKE_VERSION(3, 0, 0));
    case CL_PLATFORM_HOST_TIMER_RESOLUTION: return request.value<cl_ulong>(0);
    case platform_unloadable:
      on_unloadable_query();
      if (has(answers_false)) return request.value<cl_bool>(CL_FALSE);
      return claims(platform) || has(answers_true) ? request.value<cl_bool>(CL_TRUE) : CL_INVALID_VALUE;
    case platform_icd_suffix: return has(no_suffix) ? CL_INVALID_VALUE : request.text(suffix().text);
    case CL_PLATFORM_PROFILE: return request.text("FULL_PROFILE");
    case CL_PLATFORM_VERSION: return request.text(is_opencl_1_2() ? "OpenCL 1.2 mock" : identity.version);
    case CL_PLATFORM_NAME: return request.text(identity.platform);
    case CL_PLATFORM_VENDOR: return request.text(identity.vendor);
    default: return CL_INVALID_VALUE;
  }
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

}  // namespace

bool is_opencl_1_2() { return has(old_table) || has(short_table); }

cl_int answer_with_versions(std::string_view names, const InfoRequest& request) {
  size_t size = 0;
  for (; !names.empty(); size += sizeof(cl_name_version)) {
    const std::string_view name(names.data(), std::min(names.find(' '), names.size()));
    names.remove_prefix(std::min(name.size() + 1, names.size()));
    cl_name_version one{CL_MAKE_VERSION(name == "cl_khr_icd" && has(icd2) ? 2U : 1U, 0U, 0U)};
    std::copy(name.begin(), name.end(), one.name);
    if (!request.out) continue;
    if (request.capacity < size + sizeof one) return CL_INVALID_VALUE;
    std::memcpy(static_cast<char*>(request.out) + size, &one, sizeof one);
  }
  if (request.size_out) *request.size_out = size;
  return CL_SUCCESS;
}

void implement_queries() {
  implementation.set<Entry::clGetPlatformInfo>(get_platform_info);
  implementation.set<Entry::clGetDeviceIDs>(get_devices);
}

}  // namespace clshutdown::driver
