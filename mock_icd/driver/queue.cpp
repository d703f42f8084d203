// Launches. The mock has no worker: a launch stays pending until someone waits for its queue.
#include "driver/driver.hpp"

namespace clshutdown::driver {
namespace {

std::atomic<int> launches{0};

// Returns the launches that are still blocked.
Handle* run(Handle* launch) {
  if (!launch) return nullptr;
  launch->pending = run(launch->pending);
  if (launch->pending || (launch->blocker && !launch->blocker->complete)) return launch;
  if (!(statics_destroyed() && faulty(DriverFault::drops_late_work)))
    for (cl_uint item = 0; item < work_items; ++item)
      launch->buffer->contents[item] = churn(item, launch->rounds);
  launch->complete = true;
  --launches;
  if (launch->callback)
    launch->callback(reinterpret_cast<cl_event>(launch), CL_COMPLETE, launch->callback_data);
  if (launch->blocker) release(launch->blocker);
  release(launch->buffer);
  release(launch);
  return nullptr;
}

cl_int CL_API_CALL set_argument(cl_kernel kernel, cl_uint index, size_t /*size*/, const void* value) {
  if (!kernel || !value) return CL_INVALID_ARG_VALUE;
  if (index == 0) own(kernel)->buffer = *static_cast<Handle* const*>(value);
  if (index == 1) own(kernel)->rounds = *static_cast<const cl_uint*>(value);
  return CL_SUCCESS;
}

cl_int CL_API_CALL enqueue(cl_command_queue queue, cl_kernel kernel, cl_uint /*dimensions*/,
                           const size_t* /*offset*/, const size_t* size, const size_t* /*group*/,
                           cl_uint waits, const cl_event* wait_list, cl_event* out) {
  if (!size || !own(kernel)->buffer) return CL_INVALID_KERNEL_ARGS;
  on_launch();
  Handle* launch = create(Object::event, own(queue)->parent);
  retain(launch->buffer = own(kernel)->buffer);
  if (waits != 0) retain(launch->blocker = own(wait_list[0]));
  launch->rounds = own(kernel)->rounds;
  launch->pending = own(queue)->pending;
  own(queue)->pending = launch;
  ++launches;
  if (out) {
    retain(launch);
    *out = reinterpret_cast<cl_event>(launch);
  }
  return CL_SUCCESS;
}

cl_int CL_API_CALL finish(cl_command_queue queue) {
  if (!queue) return CL_INVALID_COMMAND_QUEUE;
  drain(own(queue));
  return CL_SUCCESS;
}

cl_int CL_API_CALL read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool /*blocking*/, size_t /*offset*/,
                               size_t size, void* out, cl_uint /*waits*/, const cl_event* /*list*/,
                               cl_event* /*event*/) {
  if (!out || size != sizeof own(buffer)->contents) return CL_INVALID_VALUE;
  drain(own(queue));
  std::memcpy(out, own(buffer)->contents, size);
  return CL_SUCCESS;
}

cl_int CL_API_CALL set_callback(cl_event event, cl_int /*status*/,
                                void(CL_CALLBACK* callback)(cl_event, cl_int, void*), void* data) {
  if (!callback) return CL_INVALID_VALUE;
  own(event)->callback = callback;
  own(event)->callback_data = data;
  if (own(event)->complete) callback(event, CL_COMPLETE, data);
  return CL_SUCCESS;
}

cl_int CL_API_CALL set_status(cl_event event, cl_int /*status*/) {
  if (!event) return CL_INVALID_EVENT;
  own(event)->complete = true;
  return CL_SUCCESS;
}

}  // namespace

void drain(Handle* queue) { queue->pending = run(queue->pending); }
cl_event completed_event(cl_command_queue queue) {
  Handle* event = create(Object::event, own(queue)->parent);
  event->complete = true;
  return reinterpret_cast<cl_event>(event);
}

int pending_launches() { return launches; }

void implement_queue() {
  implementation.set<Entry::clSetKernelArg>(set_argument);
  implementation.set<Entry::clEnqueueNDRangeKernel>(enqueue);
  implementation.set<Entry::clFinish>(finish);
  implementation.set<Entry::clEnqueueReadBuffer>(read_buffer);
  implementation.set<Entry::clSetEventCallback>(set_callback);
  implementation.set<Entry::clSetUserEventStatus>(set_status);
}

}  // namespace clshutdown::driver
