// What the driver says of its objects. A layer that keeps track of them asks for these.
#include "driver/shared/shared.hpp"

namespace clshutdown::driver {
namespace {

const Handle* ancestor(const Handle* object, Object kind) {
  while (object->kind != kind) object = object->parent;
  return object;
}

cl_int answer(const Handle& object, cl_uint name, const InfoRequest& request) {
  if (const auto code = own_answer(object, name, request)) return *code;
  const Settings& settings = object.settings;
  switch (name) {
    case CL_QUEUE_CONTEXT:
    case CL_MEM_CONTEXT:
    case CL_SAMPLER_CONTEXT:
    case CL_PROGRAM_CONTEXT:
    case CL_KERNEL_CONTEXT:
    case CL_EVENT_CONTEXT: return request.value(ancestor(&object, Object::context));
    case CL_CONTEXT_DEVICES:
    case CL_QUEUE_DEVICE:
    case CL_PROGRAM_DEVICES: return request.value(ancestor(&object, Object::device));
    case CL_KERNEL_PROGRAM: return request.value(ancestor(&object, Object::program));
    case CL_CONTEXT_NUM_DEVICES:
    case CL_PROGRAM_NUM_DEVICES: return request.value<cl_uint>(1);
    case CL_CONTEXT_REFERENCE_COUNT:
    case CL_QUEUE_REFERENCE_COUNT:
    case CL_MEM_REFERENCE_COUNT:
    case CL_SAMPLER_REFERENCE_COUNT:
    case CL_PROGRAM_REFERENCE_COUNT:
    case CL_KERNEL_REFERENCE_COUNT:
    case CL_EVENT_REFERENCE_COUNT: return request.value<cl_uint>(object.references);
    case CL_CONTEXT_PROPERTIES:
    case CL_QUEUE_PROPERTIES_ARRAY:
    case CL_MEM_PROPERTIES:
    case CL_PIPE_PROPERTIES:
    case CL_SAMPLER_PROPERTIES:
    case CL_PROGRAM_IL: return request.bytes("", 0);
    case CL_PROGRAM_SOURCE:
    case CL_PROGRAM_BUILD_OPTIONS:
    case CL_PROGRAM_BUILD_LOG:
    case CL_KERNEL_ATTRIBUTES: return request.text("");
    case CL_MEM_MAP_COUNT:
    case CL_MEM_USES_SVM_POINTER:
    case CL_IMAGE_NUM_MIP_LEVELS:
    case CL_IMAGE_NUM_SAMPLES:
    case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
    case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT: return request.value<cl_uint>(0);
    case CL_IMAGE_SLICE_PITCH:
    case CL_IMAGE_DEPTH:
    case CL_IMAGE_ARRAY_SIZE:
    case CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE: return request.value<size_t>(0);
    case CL_QUEUE_DEVICE_DEFAULT:
    case CL_IMAGE_BUFFER: return request.value<void*>(nullptr);
    case CL_QUEUE_SIZE: return CL_INVALID_COMMAND_QUEUE;
    case CL_QUEUE_PROPERTIES:
    case CL_MEM_FLAGS: return request.value(settings.flags);
    case CL_MEM_TYPE:
    case CL_EVENT_COMMAND_TYPE: return request.value(settings.type);
    case CL_MEM_SIZE: return request.value(settings.size);
    case CL_MEM_OFFSET: return request.value(settings.origin);
    case CL_MEM_HOST_PTR: return request.value(settings.host_memory);
    case CL_MEM_ASSOCIATED_MEMOBJECT:
      return request.value(object.parent->kind == Object::buffer ? object.parent : nullptr);
    case CL_IMAGE_FORMAT: return request.value(settings.format);
    case CL_IMAGE_ELEMENT_SIZE: return request.value(settings.pixel_size);
    case CL_IMAGE_ROW_PITCH: return request.value(settings.row_pitch);
    case CL_IMAGE_WIDTH: return request.value(settings.width);
    case CL_IMAGE_HEIGHT: return request.value(settings.height);
    case CL_PIPE_PACKET_SIZE: return request.value(static_cast<cl_uint>(settings.width));
    case CL_PIPE_MAX_PACKETS: return request.value(static_cast<cl_uint>(settings.height));
    case CL_SAMPLER_NORMALIZED_COORDS: return request.value(settings.normalised);
    case CL_SAMPLER_ADDRESSING_MODE: return request.value(settings.addressing);
    case CL_SAMPLER_FILTER_MODE: return request.value(settings.filter);
    case CL_PROGRAM_BUILD_STATUS:
      return request.value<cl_build_status>(object.complete ? CL_BUILD_SUCCESS : CL_BUILD_NONE);
    case CL_PROGRAM_BINARY_TYPE: return request.value(settings.type);
    case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE: return request.value<size_t>(1);
    case CL_KERNEL_LOCAL_MEM_SIZE:
    case CL_KERNEL_PRIVATE_MEM_SIZE: return request.value<cl_ulong>(0);
    case CL_KERNEL_WORK_GROUP_SIZE: return request.value(largest_group);
    case CL_KERNEL_COMPILE_WORK_GROUP_SIZE: return request.value(std::array<size_t, 3>{});
    case CL_EVENT_COMMAND_QUEUE: return request.value(object.queue);
    case CL_EVENT_COMMAND_EXECUTION_STATUS:
      return request.value<cl_int>(object.complete ? CL_COMPLETE : CL_SUBMITTED);
    case CL_PROFILING_COMMAND_QUEUED:
    case CL_PROFILING_COMMAND_SUBMIT:
    case CL_PROFILING_COMMAND_START:
    case CL_PROFILING_COMMAND_END:
    case CL_PROFILING_COMMAND_COMPLETE:
      if (!object.complete || (settings.flags & CL_QUEUE_PROFILING_ENABLE) == 0)
        return CL_PROFILING_INFO_NOT_AVAILABLE;
      return request.value<cl_ulong>(1 + name - CL_PROFILING_COMMAND_QUEUED);
    default: return CL_INVALID_VALUE;
  }
}

// Each function has the sixteen queries that begin at `first`.
template <cl_uint first, class Kind>
cl_int CL_API_CALL get_info(Kind object, cl_uint name, size_t capacity, void* out, size_t* size) {
  if (!object) return invalid_handle<Kind>;
  return name - first < 16 ? answer(*own(object), name, {capacity, out, size}) : CL_INVALID_VALUE;
}

template <cl_uint first, bool is_of_pipes>
cl_int CL_API_CALL get_memory_info(cl_mem object, cl_uint name, size_t capacity, void* out, size_t* size) {
  const cl_uint type = object ? own(object)->settings.type : CL_MEM_OBJECT_BUFFER;
  const bool fits = type != CL_MEM_OBJECT_BUFFER && (type == CL_MEM_OBJECT_PIPE) == is_of_pipes;
  return get_info<first>(fits ? object : nullptr, name, capacity, out, size);
}

template <cl_uint first, class Kind>
cl_int CL_API_CALL get_info_on_device(Kind object, cl_device_id /*device*/, cl_uint name, size_t capacity,
                                      void* out, size_t* size) {
  return get_info<first>(object, name, capacity, out, size);
}

cl_int CL_API_CALL get_argument_info(cl_kernel /*kernel*/, cl_uint /*index*/, cl_uint /*name*/,
                                     size_t /*capacity*/, void* /*out*/, size_t* /*size*/) {
  return CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
}

cl_int CL_API_CALL get_image_formats(cl_context /*context*/, cl_mem_flags /*flags*/,
                                     cl_mem_object_type /*type*/, cl_uint capacity, cl_image_format* out,
                                     cl_uint* count) {
  if (out && capacity == 0) return CL_INVALID_VALUE;
  if (out) *out = {CL_RGBA, CL_UNORM_INT8};
  if (count) *count = 1;
  return CL_SUCCESS;
}

}  // namespace

void implement_object_queries() {
  using enum Entry;
  implementation.set<clGetContextInfo>(get_info<CL_CONTEXT_REFERENCE_COUNT>);
  implementation.set<clGetCommandQueueInfo>(get_info<CL_QUEUE_CONTEXT>);
  implementation.set<clGetMemObjectInfo>(get_info<CL_MEM_TYPE>);
  implementation.set<clGetImageInfo>(get_memory_info<CL_IMAGE_FORMAT, false>);
  implementation.set<clGetPipeInfo>(get_memory_info<CL_PIPE_PACKET_SIZE, true>);
  implementation.set<clGetSamplerInfo>(get_info<CL_SAMPLER_REFERENCE_COUNT>);
  implementation.set<clGetProgramInfo>(get_info<CL_PROGRAM_REFERENCE_COUNT>);
  implementation.set<clGetProgramBuildInfo>(get_info_on_device<CL_PROGRAM_BUILD_STATUS>);
  implementation.set<clGetKernelInfo>(get_info<CL_KERNEL_FUNCTION_NAME>);
  implementation.set<clGetKernelWorkGroupInfo>(get_info_on_device<CL_KERNEL_WORK_GROUP_SIZE>);
  implementation.set<clGetKernelArgInfo>(get_argument_info);
  implementation.set<clGetEventInfo>(get_info<CL_EVENT_COMMAND_QUEUE>);
  implementation.set<clGetEventProfilingInfo>(get_info<CL_PROFILING_COMMAND_QUEUED>);
  implementation.set<clGetSupportedImageFormats>(get_image_formats);
}

}  // namespace clshutdown::driver
