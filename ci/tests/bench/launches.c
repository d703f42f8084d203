/* launches COUNT: launches a kernel that often, each time with an event, and waits for it. That is three
 * calls. */
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static int launch(cl_command_queue queue, cl_kernel kernel) {
  const size_t size = 1;
  cl_event event = NULL;
  return clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &size, NULL, 0, NULL, &event) ||
         clWaitForEvents(1, &event) || clReleaseEvent(event);
}

int main(int count, char** arguments) {
  const char* source = "kernel void nothing() {}";
  cl_platform_id platform = NULL;
  cl_device_id device = NULL;
  clGetPlatformIDs(1, &platform, NULL);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  clBuildProgram(program, 0, NULL, "", NULL, NULL);
  cl_kernel kernel = clCreateKernel(program, "nothing", NULL);
  if (count != 2 || launch(queue, kernel)) return 1;

  const double began = now();
  for (long left = strtol(arguments[1], NULL, 10); left > 0; --left)
    if (launch(queue, kernel)) return 1;
  printf("%.3f\n", now() - began);
  return clReleaseKernel(kernel) || clReleaseProgram(program) || clReleaseCommandQueue(queue) ||
         clReleaseContext(context);
}
