// What the clients of test_programs.py and test_libraries.py begin with.
#pragma once

#include <CL/cl.h>

#include <cstdlib>
#include <cstring>

struct Device {
  cl_platform_id platform = nullptr;
  cl_device_id id = nullptr;
  cl_context context = nullptr;
  cl_command_queue queue = nullptr;

  bool open() {
    if (clGetPlatformIDs(1, &platform, nullptr) != CL_SUCCESS) return false;
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &id, nullptr) != CL_SUCCESS) return false;
    context = clCreateContext(nullptr, 1, &id, nullptr, nullptr, nullptr);
    queue = clCreateCommandQueue(context, id, 0, nullptr);
    return true;
  }

  // Returns the first error.
  cl_int close() const {
    const cl_int code = clReleaseCommandQueue(queue);
    return code != CL_SUCCESS ? code : clReleaseContext(context);
  }
};

// The tests name what a client is to do in the variable HABIT.
inline bool has_habit(const char* name) {
  const char* habit = std::getenv("HABIT");
  return habit && std::strcmp(habit, name) == 0;
}
