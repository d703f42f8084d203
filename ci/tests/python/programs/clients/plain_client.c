/* A sound program or library, which reads the environment and prints as it ends. HABIT can make it unsound.
 */
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int has_habit(const char* name) {
  const char* habit = getenv("HABIT");
  return habit && strcmp(habit, name) == 0;
}

__attribute__((destructor)) static void say_goodbye(void) {
  if (has_habit("aborts")) abort();
  if (!getenv("PLAIN_CLIENT_IS_QUIET")) puts("goodbye");
}

int a_round_of_work_with_a_long_name(void) {
  cl_platform_id platforms[2];
  cl_uint count = 0;
  if (clGetPlatformIDs(2, platforms, &count) != CL_SUCCESS) return 1;
  for (cl_uint index = 0; index < count && index < 2; ++index) {
    cl_device_id device = NULL;
    if (clGetDeviceIDs(platforms[index], CL_DEVICE_TYPE_ALL, 1, &device, NULL) == CL_SUCCESS)
      return clReleaseContext(clCreateContext(NULL, 1, &device, NULL, NULL, NULL));
  }
  return 1;
}

#ifndef _WIN32
#include <pthread.h>
#include <unistd.h>

static void* print_late(void* unused) {
  usleep(700000);
  fputs("still here\n", stderr);
  return NULL;
}
#endif

int main(void) {
  const int status = a_round_of_work_with_a_long_name();
#ifndef _WIN32
  pthread_t thread;
  if (has_habit("prints-late")) pthread_create(&thread, NULL, print_late, NULL);
#endif
  return status;
}
