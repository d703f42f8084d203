// Launches. The mock has no worker: a launch stays pending until someone waits for its queue.
#include <span>

#include "driver/driver.hpp"

namespace clshutdown::driver {
namespace {

std::atomic<int> launches{0};

cl_command_type command_of(Entry entry) {
  switch (entry) {
    case Entry::clEnqueueNDRangeKernel: return CL_COMMAND_NDRANGE_KERNEL;
    case Entry::clEnqueueTask: return CL_COMMAND_TASK;
    case Entry::clEnqueueReadBuffer: return CL_COMMAND_READ_BUFFER;
    case Entry::clEnqueueWriteBuffer: return CL_COMMAND_WRITE_BUFFER;
    case Entry::clEnqueueCopyBuffer: return CL_COMMAND_COPY_BUFFER;
    case Entry::clEnqueueWriteImage: return CL_COMMAND_WRITE_IMAGE;
    case Entry::clEnqueueCopyImage: return CL_COMMAND_COPY_IMAGE;
    case Entry::clEnqueueCopyImageToBuffer: return CL_COMMAND_COPY_IMAGE_TO_BUFFER;
    case Entry::clEnqueueCopyBufferToImage: return CL_COMMAND_COPY_BUFFER_TO_IMAGE;
    case Entry::clEnqueueMapBuffer: return CL_COMMAND_MAP_BUFFER;
    case Entry::clEnqueueUnmapMemObject: return CL_COMMAND_UNMAP_MEM_OBJECT;
    case Entry::clEnqueueWriteBufferRect: return CL_COMMAND_WRITE_BUFFER_RECT;
    case Entry::clEnqueueCopyBufferRect: return CL_COMMAND_COPY_BUFFER_RECT;
    case Entry::clEnqueueFillBuffer: return CL_COMMAND_FILL_BUFFER;
    case Entry::clEnqueueFillImage: return CL_COMMAND_FILL_IMAGE;
    case Entry::clEnqueueMigrateMemObjects: return CL_COMMAND_MIGRATE_MEM_OBJECTS;
    case Entry::clEnqueueBarrierWithWaitList: return CL_COMMAND_BARRIER;
    case Entry::clEnqueueSVMFree: return CL_COMMAND_SVM_FREE;
    case Entry::clEnqueueSVMMemcpy: return CL_COMMAND_SVM_MEMCPY;
    case Entry::clEnqueueSVMMemFill: return CL_COMMAND_SVM_MEMFILL;
    case Entry::clEnqueueSVMMap: return CL_COMMAND_SVM_MAP;
    case Entry::clEnqueueSVMUnmap: return CL_COMMAND_SVM_UNMAP;
    case Entry::clEnqueueSVMMigrateMem: return CL_COMMAND_SVM_MIGRATE_MEM;
    default: return CL_COMMAND_MARKER;
  }
}

Handle* new_event(cl_command_queue queue, Entry command) {
  Handle* event = create(Object::event, own(queue)->parent);
  event->queue = own(queue);
  event->settings = {.type = command_of(command), .flags = own(queue)->settings.flags};
  return event;
}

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
  run_callbacks(*launch);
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
  Handle* launch = new_event(queue, Entry::clEnqueueNDRangeKernel);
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
                               cl_event* event) {
  if (!out || size != sizeof own(buffer)->contents) return CL_INVALID_VALUE;
  drain(own(queue));
  std::memcpy(out, own(buffer)->contents, size);
  give_event(queue, Entry::clEnqueueReadBuffer, event);
  return CL_SUCCESS;
}

cl_int CL_API_CALL set_callback(cl_event event, cl_int /*status*/,
                                void(CL_CALLBACK* callback)(cl_event, cl_int, void*), void* data) {
  if (!callback) return CL_INVALID_VALUE;
  add_callback(*own(event), {.on_completion = callback, .data = data});
  if (own(event)->complete) run_callbacks(*own(event));
  return CL_SUCCESS;
}

cl_int CL_API_CALL set_status(cl_event event, cl_int /*status*/) {
  if (!event) return CL_INVALID_EVENT;
  own(event)->complete = true;
  run_callbacks(*own(event));
  return CL_SUCCESS;
}

cl_int CL_API_CALL wait_for(cl_uint count, const cl_event* events) {
  if (count == 0 || !events) return CL_INVALID_VALUE;
  for (cl_event event : std::span(events, count)) {
    if (!event) return CL_INVALID_EVENT;
    if (!own(event)->complete && own(event)->queue) drain(own(event)->queue);
  }
  return CL_SUCCESS;
}

cl_int CL_API_CALL set_property(cl_command_queue queue, cl_command_queue_properties flags, cl_bool enables,
                                cl_command_queue_properties* before) {
  if (!queue) return CL_INVALID_COMMAND_QUEUE;
  cl_bitfield& current = own(queue)->settings.flags;
  if (before) *before = current;
  current = enables != CL_FALSE ? current | flags : current & ~flags;
  return CL_SUCCESS;
}

}  // namespace

// A launch that is still blocked when its queue goes is never run.
void drain(Handle* queue) {
  queue->pending = run(queue->pending);
  for (Handle* launch = queue->pending; launch && queue->references == 0; launch = launch->pending)
    launch->queue = nullptr;
}

void give_event(cl_command_queue queue, Entry command, cl_event* out) {
  if (!queue || !out) return;
  Handle* event = new_event(queue, command);
  event->complete = true;
  *out = reinterpret_cast<cl_event>(event);
}

int pending_launches() { return launches; }

void implement_queue() {
  implementation.set<Entry::clSetKernelArg>(set_argument);
  implementation.set<Entry::clEnqueueNDRangeKernel>(enqueue);
  implementation.set<Entry::clFinish>(finish);
  implementation.set<Entry::clWaitForEvents>(wait_for);
  implementation.set<Entry::clSetCommandQueueProperty>(set_property);
  implementation.set<Entry::clEnqueueReadBuffer>(read_buffer);
  implementation.set<Entry::clSetEventCallback>(set_callback);
  implementation.set<Entry::clSetUserEventStatus>(set_status);
}

}  // namespace clshutdown::driver
