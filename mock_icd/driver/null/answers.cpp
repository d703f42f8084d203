// The answers in which the null device differs from the mock driver.
#include "driver/null/null.hpp"

namespace clshutdown::driver {
namespace {

// Libraries size their work by these, so they are those of an ordinary small device.
std::optional<cl_int> answer_of_device(cl_device_info name, const InfoRequest& request) {
  switch (name) {
    case CL_DEVICE_LOCAL_MEM_SIZE:
    case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE: return request.value<cl_ulong>(65536);
    case CL_DEVICE_GLOBAL_MEM_SIZE: return request.value(cl_ulong{4} * largest_allocation);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE: return request.value<cl_ulong>(largest_allocation);
    case CL_DEVICE_LOCAL_MEM_TYPE: return request.value<cl_uint>(CL_LOCAL);
    case CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE: return request.value<cl_uint>(64);
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE:
    case CL_DEVICE_IMAGE_PITCH_ALIGNMENT:
    case CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT: return request.value<cl_uint>(1);
    case CL_DEVICE_DOUBLE_FP_CONFIG:
      return request.value<cl_bitfield>(CL_FP_FMA | CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN | CL_FP_DENORM);
    case CL_DEVICE_SVM_CAPABILITIES:
      return request.value<cl_bitfield>(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER | CL_DEVICE_SVM_FINE_GRAIN_BUFFER);
    case CL_DEVICE_PIPE_SUPPORT:
    case CL_DEVICE_MAX_PIPE_ARGS:
    case CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS:
    case CL_DEVICE_PIPE_MAX_PACKET_SIZE:
    case CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT:
    case CL_DEVICE_PARTITION_MAX_SUB_DEVICES: return request.value<cl_uint>(0);
    case CL_DEVICE_PARTITION_PROPERTIES: return request.value<cl_device_partition_property>(0);
    default: return std::nullopt;
  }
}

}  // namespace

const Identity identity{.platform = "clshutdown null device",
                        .vendor = "clshutdown",
                        .device = "null device",
                        .version = "OpenCL 3.0 null",
                        .language = "OpenCL C 1.2 null",
                        .device_extensions =
                            "cl_khr_byte_addressable_store cl_khr_fp64 cl_khr_global_int32_base_atomics "
                            "cl_khr_global_int32_extended_atomics cl_khr_local_int32_base_atomics "
                            "cl_khr_local_int32_extended_atomics"};

Suffix suffix() { return {"NULL"}; }

std::optional<cl_int> own_answer(const Handle& asked, cl_uint name, const InfoRequest& request) {
  if (asked.kind == Object::device) return answer_of_device(name, request);
  const auto& object = static_cast<const NullObject&>(asked);
  switch (name) {
    case CL_CONTEXT_PROPERTIES:
    case CL_QUEUE_PROPERTIES_ARRAY:
    case CL_MEM_PROPERTIES:
    case CL_SAMPLER_PROPERTIES: return object.properties.answer(request);
    case CL_MEM_MAP_COUNT: return request.value<cl_uint>(object.mappings);
    case CL_IMAGE_DEPTH: return request.value(object.depth);
    case CL_IMAGE_ARRAY_SIZE: return request.value(object.layers);
    case CL_IMAGE_SLICE_PITCH:
      return request.value(object.depth + object.layers != 0 ? object.slice_pitch : 0);
    case CL_IMAGE_BUFFER:
      return request.value(object.parent->kind == Object::buffer ? object.parent : nullptr);
    case CL_EVENT_COMMAND_EXECUTION_STATUS: return request.value<cl_int>(object.status);
    default: return answer_of_program(object, name, request);
  }
}

}  // namespace clshutdown::driver
