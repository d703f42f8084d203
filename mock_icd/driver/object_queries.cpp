// What the driver says of its objects. A layer that keeps track of them asks for these.
#include "driver/driver.hpp"

namespace clshutdown::driver {
namespace {

// A call by name asks for query 1, which no OpenCL version has, only to see that it arrives.
constexpr cl_uint query_by_name = 1;

const Handle* ancestor(const Handle* object, Object kind) {
  while (object->kind != kind) object = object->parent;
  return object;
}

cl_int answer(const Handle& object, cl_uint name, const InfoRequest& request) {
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
    case CL_QUEUE_PROPERTIES: return request.value<cl_command_queue_properties>(0);
    case CL_KERNEL_FUNCTION_NAME: return request.text("churn");
    case CL_KERNEL_NUM_ARGS: return request.value<cl_uint>(2);
    case CL_EVENT_COMMAND_EXECUTION_STATUS:
      return request.value<cl_int>(object.complete ? CL_COMPLETE : CL_SUBMITTED);
    case CL_PROGRAM_BINARY_SIZES: return request.value<size_t>(1);
    case CL_PROGRAM_BINARIES:
      if (request.out) **static_cast<unsigned char**>(request.out) = 0;
      return InfoRequest{0, nullptr, request.size_out}.value(request.out);
    default: return CL_INVALID_VALUE;
  }
}

template <class Kind>
cl_int CL_API_CALL get_info(Kind object, cl_uint name, size_t capacity, void* out, size_t* size) {
  if (name == query_by_name) return std::is_same_v<Kind, cl_event> ? CL_INVALID_VALUE : CL_SUCCESS;
  return object ? answer(*own(object), name, {capacity, out, size}) : invalid_handle<Kind>;
}

}  // namespace

void implement_object_queries() {
  using enum Entry;
  implementation.set<clGetContextInfo>(get_info);
  implementation.set<clGetCommandQueueInfo>(get_info);
  implementation.set<clGetMemObjectInfo>(get_info);
  implementation.set<clGetSamplerInfo>(get_info);
  implementation.set<clGetProgramInfo>(get_info);
  implementation.set<clGetKernelInfo>(get_info);
  implementation.set<clGetEventInfo>(get_info);
}

}  // namespace clshutdown::driver
