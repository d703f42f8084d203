// Contexts, and the queues and samplers that are made from a list of properties, which they keep.
#include "driver/null/null.hpp"

namespace clshutdown::driver {
namespace {

using ErrorNotice = void(CL_CALLBACK*)(const char*, const void*, size_t, void*);

cl_context CL_API_CALL context_on_devices(const cl_context_properties* properties, cl_uint count,
                                          const cl_device_id* devices, ErrorNotice notify, void* data,
                                          cl_int* errcode) {
  if (count == 0 || !devices || (data && !notify)) return answer_with<cl_context>(CL_INVALID_VALUE, errcode);
  for (cl_device_id device : std::span(devices, count))
    if (own(device) != platform_of(nullptr).devices)
      return answer_with<cl_context>(CL_INVALID_DEVICE, errcode);
  NullObject* context = make(Object::context, devices[0]);
  return deliver<cl_context>(context, keep_properties(context, properties), errcode);
}

cl_context CL_API_CALL context_from_type(const cl_context_properties* properties, cl_device_type type,
                                         ErrorNotice notify, void* data, cl_int* errcode) {
  cl_device_id device = nullptr;
  const cl_int code = implementation.get<Entry::clGetDeviceIDs>()(nullptr, type, 1, &device, nullptr);
  if (code != CL_SUCCESS) return answer_with<cl_context>(code, errcode);
  return context_on_devices(properties, 1, &device, notify, data, errcode);
}

cl_command_queue CL_API_CALL queue_with(cl_context context, cl_device_id device,
                                        const cl_queue_properties* properties, cl_int* errcode) {
  const cl_bitfield flags = property(properties, CL_QUEUE_PROPERTIES, 0);
  if (!device) return answer_with<cl_command_queue>(CL_INVALID_DEVICE, errcode);
  if ((flags & CL_QUEUE_ON_DEVICE) != 0)
    return answer_with<cl_command_queue>(CL_INVALID_QUEUE_PROPERTIES, errcode);
  NullObject* queue = make(Object::queue, context);
  if (queue) queue->settings.flags = flags;
  return deliver<cl_command_queue>(queue, keep_properties(queue, properties), errcode);
}

cl_sampler CL_API_CALL sampler_with(cl_context context, const cl_sampler_properties* list, cl_int* errcode) {
  NullObject* sampler = make(Object::sampler, context);
  if (sampler)
    sampler->settings = {
        .normalised = static_cast<cl_bool>(property(list, CL_SAMPLER_NORMALIZED_COORDS, CL_TRUE)),
        .addressing = static_cast<cl_uint>(property(list, CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_CLAMP)),
        .filter = static_cast<cl_uint>(property(list, CL_SAMPLER_FILTER_MODE, CL_FILTER_NEAREST))};
  return deliver<cl_sampler>(sampler, keep_properties(sampler, list), errcode);
}

}  // namespace

void implement_contexts() {
  using enum Entry;
  implementation.set<clCreateContext>(context_on_devices);
  implementation.set<clCreateContextFromType>(context_from_type);
  implementation.set<clCreateCommandQueueWithProperties>(queue_with);
  implementation.set<clCreateSamplerWithProperties>(sampler_with);
}

}  // namespace clshutdown::driver
