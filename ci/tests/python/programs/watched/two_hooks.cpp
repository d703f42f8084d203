// Releases a context from one exit handler. With an argument it releases a queue from another too.
#include <CL/cl.h>

#include <cstdlib>

static cl_context context;
static cl_command_queue queue;

int main(int count, char** /*arguments*/) {
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  clGetPlatformIDs(1, &platform, nullptr);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
  context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  std::atexit([] { clReleaseContext(context); });
  if (count == 1) return 0;
  queue = clCreateCommandQueue(context, device, 0, nullptr);
  std::atexit([] { clReleaseCommandQueue(queue); });
}
