// What the driver says of a device. A layer that checks arguments asks for its limits.
#include <algorithm>
#include <initializer_list>

#include "driver/shared/shared.hpp"

namespace clshutdown::driver {
namespace {

bool is_among(cl_device_info name, std::initializer_list<cl_device_info> names) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

// The numbers that are the same for every device.
cl_int answer_limit(cl_device_info name, const InfoRequest& request) {
  if (is_among(name, {CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR, CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT,
                      CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT, CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG,
                      CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT, CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR,
                      CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT, CL_DEVICE_NATIVE_VECTOR_WIDTH_INT,
                      CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT,
                      CL_DEVICE_MAX_CLOCK_FREQUENCY, CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS}))
    return request.value<cl_uint>(1);
  if (is_among(name,
               {CL_DEVICE_MAX_COMPUTE_UNITS, CL_DEVICE_MAX_PIPE_ARGS, CL_DEVICE_PARTITION_MAX_SUB_DEVICES}))
    return request.value<cl_uint>(2);
  if (name == CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS) return request.value<cl_uint>(3);
  if (name == CL_DEVICE_ADDRESS_BITS) return request.value<cl_uint>(8 * sizeof(void*));
  if (is_among(name, {CL_DEVICE_MAX_READ_IMAGE_ARGS, CL_DEVICE_MAX_WRITE_IMAGE_ARGS, CL_DEVICE_MAX_SAMPLERS,
                      CL_DEVICE_MAX_CONSTANT_ARGS, CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE}))
    return request.value<cl_uint>(128);
  if (is_among(name, {CL_DEVICE_MEM_BASE_ADDR_ALIGN, CL_DEVICE_PIPE_MAX_PACKET_SIZE}))
    return request.value<cl_uint>(1024);
  if (name == CL_DEVICE_LOCAL_MEM_TYPE) return request.value<cl_uint>(CL_GLOBAL);
  if (is_among(name, {CL_DEVICE_AVAILABLE, CL_DEVICE_LINKER_AVAILABLE, CL_DEVICE_IMAGE_SUPPORT,
                      CL_DEVICE_PIPE_SUPPORT, CL_DEVICE_ENDIAN_LITTLE, CL_DEVICE_HOST_UNIFIED_MEMORY,
                      CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT}))
    return request.value<cl_uint>(CL_TRUE);
  if (is_among(name, {CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE,
                      CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF,
                      CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE,
                      CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF,
                      CL_DEVICE_VENDOR_ID,
                      CL_DEVICE_GLOBAL_MEM_CACHE_TYPE,
                      CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE,
                      CL_DEVICE_ERROR_CORRECTION_SUPPORT,
                      CL_DEVICE_PREFERRED_INTEROP_USER_SYNC,
                      CL_DEVICE_IMAGE_PITCH_ALIGNMENT,
                      CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT,
                      CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS,
                      CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE,
                      CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE,
                      CL_DEVICE_MAX_ON_DEVICE_QUEUES,
                      CL_DEVICE_MAX_ON_DEVICE_EVENTS,
                      CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT,
                      CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT,
                      CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT,
                      CL_DEVICE_MAX_NUM_SUB_GROUPS,
                      CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS,
                      CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT,
                      CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT}))
    return request.value<cl_uint>(0);
  if (is_among(name, {CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE}))
    return request.value<size_t>(0);
  if (is_among(name, {CL_DEVICE_PROFILING_TIMER_RESOLUTION, CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE}))
    return request.value<size_t>(1);
  if (name == CL_DEVICE_MAX_WORK_GROUP_SIZE) return request.value<size_t>(largest_group);
  if (is_among(name,
               {CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE2D_MAX_HEIGHT, CL_DEVICE_IMAGE3D_MAX_WIDTH,
                CL_DEVICE_IMAGE3D_MAX_HEIGHT, CL_DEVICE_IMAGE3D_MAX_DEPTH, CL_DEVICE_IMAGE_MAX_BUFFER_SIZE,
                CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, CL_DEVICE_MAX_PARAMETER_SIZE, CL_DEVICE_PRINTF_BUFFER_SIZE}))
    return request.value<size_t>(1U << 20U);
  if (is_among(name, {CL_DEVICE_GLOBAL_MEM_SIZE, CL_DEVICE_MAX_MEM_ALLOC_SIZE,
                      CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, CL_DEVICE_LOCAL_MEM_SIZE}))
    return request.value<cl_ulong>(1U << 30U);
  if (is_among(name, {CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, CL_DEVICE_DOUBLE_FP_CONFIG,
                      CL_DEVICE_PARTITION_AFFINITY_DOMAIN, CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES,
                      CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES}))
    return request.value<cl_ulong>(0);
  if (name == CL_DEVICE_SINGLE_FP_CONFIG)
    return request.value<cl_bitfield>(CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN);
  if (name == CL_DEVICE_EXECUTION_CAPABILITIES) return request.value<cl_bitfield>(CL_EXEC_KERNEL);
  if (name == CL_DEVICE_SVM_CAPABILITIES)
    return request.value<cl_bitfield>(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER);
  if (name == CL_DEVICE_QUEUE_PROPERTIES)
    return request.value<cl_bitfield>(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE);
  if (is_among(name, {CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, CL_DEVICE_ATOMIC_FENCE_CAPABILITIES}))
    return request.value<cl_bitfield>(CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_ORDER_ACQ_REL |
                                      CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP);
  if (name == CL_DEVICE_PARTITION_PROPERTIES)
    return request.value<cl_device_partition_property>(CL_DEVICE_PARTITION_EQUALLY);
  return CL_INVALID_VALUE;
}

cl_int CL_API_CALL get_device_info(cl_device_id id, cl_device_info name, size_t capacity, void* out,
                                   size_t* size) {
  const InfoRequest request{capacity, out, size};
  if (!id) return CL_INVALID_DEVICE;
  const Handle& device = *own(id);
  if (const auto code = own_answer(device, name, request)) return *code;
  const bool is_old = is_opencl_1_2() || has(DriverTrait::lacks_entries);
  const size_t group[] = {largest_group, largest_group, largest_group};
  const cl_device_partition_property halves[] = {CL_DEVICE_PARTITION_EQUALLY, 1, 0};
  switch (name) {
    case CL_DEVICE_NAME: return request.text(identity.device);
    case CL_DEVICE_VENDOR: return request.text(identity.vendor);
    case CL_DEVICE_PROFILE: return request.text("FULL_PROFILE");
    case CL_DRIVER_VERSION: return request.text(CLSHUTDOWN_VERSION);
    case CL_DEVICE_VERSION: return request.text(is_old ? "OpenCL 1.2 mock" : identity.version);
    case CL_DEVICE_NUMERIC_VERSION:
      return is_old ? CL_INVALID_VALUE : request.value<cl_version>(CL_MAKE_VERSION(3, 0, 0));
    case CL_DEVICE_OPENCL_C_VERSION: return request.text(identity.language);
    case CL_DEVICE_OPENCL_C_ALL_VERSIONS:
      return request.value(cl_name_version{CL_MAKE_VERSION(1, 2, 0), "OpenCL C"});
    case CL_DEVICE_EXTENSIONS: return request.text(identity.device_extensions);
    case CL_DEVICE_EXTENSIONS_WITH_VERSION: return answer_with_versions(identity.device_extensions, request);
    case CL_DEVICE_IL_VERSION: return request.text("SPIR-V_1.0");
    case CL_DEVICE_ILS_WITH_VERSION: return answer_with_versions("SPIR-V", request);
    case CL_DEVICE_BUILT_IN_KERNELS:
    case CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED: return request.text("");
    case CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION:
    case CL_DEVICE_OPENCL_C_FEATURES: return request.bytes("", 0);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES: return request.value(group);
    case CL_DEVICE_COMPILER_AVAILABLE:
      return request.value<cl_bool>((device.parent ? device.parent : &device) == device.platform->devices);
    case CL_DEVICE_PLATFORM: return request.value(device.platform);
    case CL_DEVICE_REFERENCE_COUNT:
      return request.value<cl_uint>(device.parent ? device.references.load() : 1);
    case CL_DEVICE_PARENT_DEVICE: return request.value(device.parent);
    case CL_DEVICE_PARTITION_TYPE: return request.bytes(halves, device.parent ? sizeof halves : 0);
    case CL_DEVICE_TYPE: return request.value(device_type());
    default: return answer_limit(name, request);
  }
}

}  // namespace

void implement_device_queries() { implementation.set<Entry::clGetDeviceInfo>(get_device_info); }

}  // namespace clshutdown::driver
