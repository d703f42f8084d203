// The rest of the API that the `use` steps need. The objects are real, and nothing is computed with them.
#include "driver/driver.hpp"

namespace clshutdown::driver {
namespace {

// Every mapping and every piece of shared memory. No client reads it.
char scratch[probe::lasting_page_size];

// Each image has four channels of a byte.
constexpr size_t pixel_size = 4;

// A call by name passes zero for most arguments, and must create nothing that its client would not release.
template <class Returned>
Returned made_if(bool is_meant, Object kind, void* parent, cl_int* errcode, const Settings& settings = {}) {
  if (!is_meant || !parent) return answer_with<Returned>(CL_OUT_OF_RESOURCES, errcode);
  answer_with<void>(CL_SUCCESS, errcode);
  Handle* object = create(kind, own(parent));
  object->settings = settings;
  return reinterpret_cast<Returned>(object);
}

cl_mem CL_API_CALL create_image(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                                const cl_image_desc* shape, void* /*memory*/, cl_int* errcode) {
  if (!format || !shape) return answer_with<cl_mem>(CL_OUT_OF_RESOURCES, errcode);
  return made_if<cl_mem>(shape->image_type == CL_MEM_OBJECT_IMAGE2D, Object::buffer, context, errcode,
                         {.type = CL_MEM_OBJECT_IMAGE2D,
                          .flags = flags,
                          .size = pixel_size * shape->image_width * shape->image_height,
                          .format = *format,
                          .width = shape->image_width,
                          .height = shape->image_height,
                          .pixel_size = pixel_size,
                          .row_pitch = pixel_size * shape->image_width});
}

cl_mem CL_API_CALL create_sub_buffer(cl_mem whole, cl_mem_flags flags, cl_buffer_create_type /*type*/,
                                     const void* region, cl_int* errcode) {
  const cl_buffer_region part = region ? *static_cast<const cl_buffer_region*>(region) : cl_buffer_region{};
  return made_if<cl_mem>(
      part.size != 0, Object::buffer, whole, errcode,
      {.type = CL_MEM_OBJECT_BUFFER, .flags = flags, .size = part.size, .origin = part.origin});
}

cl_mem CL_API_CALL create_pipe(cl_context context, cl_mem_flags flags, cl_uint packet, cl_uint packets,
                               const cl_pipe_properties* /*properties*/, cl_int* errcode) {
  return made_if<cl_mem>(flags != 0, Object::buffer, context, errcode,
                         {.type = CL_MEM_OBJECT_PIPE,
                          .flags = flags,
                          .size = size_t{packet} * packets,
                          .width = packet,
                          .height = packets});
}

void* CL_API_CALL map(cl_command_queue queue, cl_mem /*buffer*/, cl_bool /*blocking*/, cl_map_flags /*flags*/,
                      size_t /*offset*/, size_t size, cl_uint /*waits*/, const cl_event* /*list*/,
                      cl_event* event, cl_int* errcode) {
  if (size == 0 || size > sizeof scratch) return answer_with<void*>(CL_OUT_OF_RESOURCES, errcode);
  answer_with<void>(CL_SUCCESS, errcode);
  give_event(queue, Entry::clEnqueueMapBuffer, event);
  return scratch;
}

void* CL_API_CALL allocate_svm(cl_context /*context*/, cl_svm_mem_flags /*flags*/, size_t size,
                               cl_uint /*alignment*/) {
  return size != 0 && size <= sizeof scratch ? scratch : nullptr;
}

cl_kernel CL_API_CALL clone_kernel(cl_kernel kernel, cl_int* errcode) {
  // Only a layer has use for it. A client that calls it by name would not release the clone.
  auto* const clone = made_if<cl_kernel>(probe::plan().first_real(Role::layer) != Module::none && kernel,
                                         Object::kernel, kernel, errcode);
  if (!clone) return nullptr;
  own(clone)->buffer = own(kernel)->buffer;
  own(clone)->rounds = own(kernel)->rounds;
  return clone;
}

cl_int CL_API_CALL create_sub_devices(cl_device_id device, const cl_device_partition_property* /*how*/,
                                      cl_uint capacity, cl_device_id* out, cl_uint* count) {
  constexpr cl_uint halves = 2;
  if (!device) return CL_INVALID_DEVICE;
  if (own(device)->parent) return CL_DEVICE_PARTITION_FAILED;
  if (out && capacity < halves) return CL_INVALID_VALUE;
  if (count) *count = halves;
  for (cl_uint index = 0; out && index < halves; ++index)
    out[index] = reinterpret_cast<cl_device_id>(create(Object::device, own(device)));
  return CL_SUCCESS;
}

cl_program CL_API_CALL from_binary(cl_context context, cl_uint count, const cl_device_id* /*devices*/,
                                   const size_t* sizes, const unsigned char** /*binaries*/, cl_int* statuses,
                                   cl_int* errcode) {
  if (statuses) std::fill_n(statuses, count, sizes ? CL_SUCCESS : CL_INVALID_VALUE);
  return made_if<cl_program>(sizes != nullptr, Object::program, context, errcode);
}

cl_program CL_API_CALL from_il(cl_context context, const void* /*words*/, size_t size, cl_int* errcode) {
  return made_if<cl_program>(size != 0, Object::program, context, errcode);
}

using BuildNotice = void(CL_CALLBACK*)(cl_program, void*);

void end_build(cl_program program, cl_program_binary_type made, BuildNotice notify, void* data) {
  if (!program) return;
  own(program)->complete = made != CL_PROGRAM_BINARY_TYPE_NONE;
  own(program)->settings.type = made;
  if (notify) notify(program, data);
}

cl_int CL_API_CALL compile(cl_program program, cl_uint /*count*/, const cl_device_id* /*devices*/,
                           const char* /*options*/, cl_uint /*inputs*/, const cl_program* /*headers*/,
                           const char** /*names*/, BuildNotice notify, void* data) {
  end_build(program, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT, notify, data);
  return CL_SUCCESS;
}

cl_program CL_API_CALL link(cl_context context, cl_uint /*count*/, const cl_device_id* /*devices*/,
                            const char* /*options*/, cl_uint /*inputs*/, const cl_program* programs,
                            BuildNotice notify, void* data, cl_int* errcode) {
  auto* const linked = made_if<cl_program>(programs != nullptr, Object::program, context, errcode);
  end_build(linked, CL_PROGRAM_BINARY_TYPE_EXECUTABLE, notify, data);
  return linked;
}

cl_int CL_API_CALL build(cl_program program, cl_uint /*count*/, const cl_device_id* /*devices*/,
                         const char* /*options*/, BuildNotice notify, void* data) {
  const cl_int code = on_build();
  end_build(program, code == CL_SUCCESS ? CL_PROGRAM_BINARY_TYPE_EXECUTABLE : CL_PROGRAM_BINARY_TYPE_NONE,
            notify, data);
  return code;
}

cl_int CL_API_CALL unload_compiler(cl_platform_id /*platform*/) {
  on_unload_compiler();
  return CL_SUCCESS;
}

// A command buffer is a child of its queue.
void* CL_API_CALL create_commands(cl_uint /*count*/, const cl_command_queue* queues,
                                  const cl_ulong* /*properties*/, cl_int* errcode) {
  return made_if<void*>(true, Object::program, *queues, errcode);
}

template <class... Parameters>
cl_int CL_API_CALL succeed(Parameters... /*arguments*/) {
  return CL_SUCCESS;
}

cl_int CL_API_CALL enqueue_commands(cl_uint /*count*/, cl_command_queue* /*queues*/, void* commands,
                                    cl_uint /*waits*/, const cl_event* /*list*/, cl_event* out) {
  give_event(reinterpret_cast<cl_command_queue>(own(commands)->parent), Entry::clEnqueueMarker, out);
  return CL_SUCCESS;
}

cl_int CL_API_CALL release_commands(void* commands) {
  release(own(commands));
  return CL_SUCCESS;
}

}  // namespace

void implement_extras() {
  using enum Entry;
  implementation.set<clCreateImage>(create_image);
  implementation.set<clCreateSubBuffer>(create_sub_buffer);
  implementation.set<clCreatePipe>(create_pipe);
  implementation.set<clEnqueueMapBuffer>(map);
  implementation.set<clSVMAlloc>(allocate_svm);
  implementation.set<clCloneKernel>(clone_kernel);
  implementation.set<clCreateSubDevices>(create_sub_devices);

  implementation.set<clCreateProgramWithBinary>(from_binary);
  implementation.set<clCreateProgramWithIL>(from_il);
  implementation.set<clCompileProgram>(compile);
  implementation.set<clLinkProgram>(link);
  implementation.set<clBuildProgram>(build);
  implementation.set<clUnloadPlatformCompiler>(unload_compiler);
}

void* command_buffer_function(const char* name) {
  const RecordLaunch record = succeed;
  const CommandBufferFunction finalise = succeed;
  if (same(name, "clCreateCommandBufferKHR")) return reinterpret_cast<void*>(create_commands);
  if (same(name, "clCommandNDRangeKernelKHR")) return reinterpret_cast<void*>(record);
  if (same(name, "clFinalizeCommandBufferKHR")) return reinterpret_cast<void*>(finalise);
  if (same(name, "clEnqueueCommandBufferKHR")) return reinterpret_cast<void*>(enqueue_commands);
  return same(name, "clReleaseCommandBufferKHR") ? reinterpret_cast<void*>(release_commands) : nullptr;
}

}  // namespace clshutdown::driver
