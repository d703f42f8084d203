/* The function through which a library is called. Link it with workers.c. */
#include <CL/cl.h>

int work(void) {
  cl_platform_id platform;
  cl_device_id device;
  if (clGetPlatformIDs(1, &platform, NULL) || clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
    return 1;
  return clReleaseContext(clCreateContext(NULL, 1, &device, NULL, NULL, NULL));
}
