// A small library that uses OpenCL, and stands in for a user's. Without a seeded fault it keeps nothing but
// the loader between two calls.
#include <atomic>
#include <cstdio>
#include <cstdlib>

#include "faults/seeded_faults.hpp"
#include "library/library.hpp"
#include "protocol/opencl.hpp"
#include "protocol/workload.hpp"

#define CLRT_DYNAMIC
#define CLRT_IMPLEMENTATION
#include "runtime_loader/runtime_loader.h"

namespace clshutdown::library {
namespace {

using enum LibraryFault;

bool faulty(LibraryFault fault) {
  const char* name = std::getenv(library_fault_variable);
  for (const auto& row : library_faults)
    if (row.id == fault) return name && same(name, row.name);
  return false;
}

// It does what much code does as it ends. A driver may have spoilt the heap, the environment or a stream.
struct LastWords {
  ~LastWords() {
    std::free(hidden_from_optimiser(std::malloc(4096)));
    hidden_from_optimiser(std::getenv("MOCK_LIBRARY_LOG"));
    std::fflush(stdout);
    std::fflush(stderr);
  }
} last_words;

struct Cache {
  cl_context context = nullptr;
  cl_command_queue queue = nullptr;
  unsigned long maker = process_id();
  std::atomic<bool> has_worked{false};

  ~Cache() {
    if (queue && maker != process_id() && faulty(shares_queue_with_child)) clFinish(queue);
    if (!context || faulty(loses_its_context)) return;
    const cl_int code = clReleaseContext(context);
    if (code == CL_SUCCESS || faulty(releases_late)) return;
    if (faulty(complains_of_refusal)) std::fprintf(stderr, "cannot release the context: %d\n", code);
    if (faulty(exits_on_refusal)) std::_Exit(7);
    if (faulty(aborts_on_refusal)) std::abort();
  }
} cache;

cl_device_id first_device() {
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  if (clGetPlatformIDs(1, &platform, nullptr) != CL_SUCCESS && faulty(trusts_the_platform))
    return *hidden_from_optimiser(reinterpret_cast<volatile cl_device_id*>(platform));
  if (platform) clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
  return device;
}

[[maybe_unused]] const cl_device_id surveyed = faulty(starts_when_loaded) ? first_device() : nullptr;

cl_device_id remembered_device() {
  static std::atomic<bool> has_started{false};
  static std::atomic<cl_device_id> device{nullptr};
  if (!has_started.exchange(true)) device = first_device();
  return device;
}

void keep_objects(cl_device_id device) {
  const bool keeps_context = faulty(releases_late) || faulty(complains_of_refusal) ||
                             faulty(exits_on_refusal) || faulty(aborts_on_refusal);
  if (!cache.context && (keeps_context || faulty(loses_its_context)))
    cache.context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
}

void CL_CALLBACK on_completion(cl_event /*event*/, cl_int /*status*/, void* /*data*/) {}

void leave_things_behind(cl_context context, cl_command_queue queue) {
  if (!cache.queue && faulty(shares_queue_with_child)) clRetainCommandQueue(cache.queue = queue);
  if (faulty(leaves_a_callback))
    clSetEventCallback(clCreateUserEvent(context, nullptr), CL_COMPLETE, on_completion, nullptr);
}

cl_int launch(cl_context context, cl_command_queue queue) {
  const char* source = kernel_source;
  const cl_uint rounds = 1;
  const size_t items = work_items;
  cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, items * sizeof(cl_uint), nullptr, nullptr);
  cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
  clBuildProgram(program, 0, nullptr, "-DSALT=0", nullptr, nullptr);
  cl_kernel kernel = clCreateKernel(program, "churn", nullptr);
  clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer);
  clSetKernelArg(kernel, 1, sizeof rounds, &rounds);
  const cl_int code = clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, nullptr, 0, nullptr, nullptr);
  if (!faulty(leaves_a_kernel_running)) clFinish(queue);
  clReleaseKernel(kernel);
  clReleaseProgram(program);
  clReleaseMemObject(buffer);
  if (size_t size = 0; cache.has_worked && faulty(uses_released_buffer))
    clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, nullptr);
  return code;
}

bool has_worked_in_another_load() {
  constexpr const char* mark = "MOCK_LIBRARY_HAS_STARTED";
  if (cache.has_worked || !faulty(works_only_once)) return false;
  const bool is_marked = std::getenv(mark) != nullptr;
  set_variable(mark);
  return is_marked;
}

int work() {
  cl_device_id device = faulty(is_ready_too_soon) ? remembered_device() : first_device();
  if (!device || has_worked_in_another_load()) return 1;
  if (faulty(leaves_a_thread)) start_idle_thread();
  if (!cache.has_worked && faulty(loses_a_block)) hidden_from_optimiser(std::malloc(64));
  keep_objects(device);
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, nullptr);
  const cl_int code = launch(context, queue);
  leave_things_behind(context, queue);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
  cache.has_worked = true;
  return code;
}

}  // namespace
}  // namespace clshutdown::library

extern "C" CLSHUTDOWN_EXPORT int work() { return clshutdown::library::work(); }
