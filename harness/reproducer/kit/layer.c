// A minimal OpenCL layer, which passes each call on. These definitions give it its traits:
//  OLD NEW NEW_ONLY NO_DEINIT CALLS_AT_END FAILS_INIT FAILS_DEINIT
#include <CL/cl_icd.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const cl_icd_dispatch* below;  // null once the layer has ended, as a real one's state would be freed
static cl_icd_dispatch table;

static void say(const char* what) { printf("layer: %s\n", what), fflush(stdout); }
__attribute__((destructor)) static void unloaded(void) { say("finalised"); }

// The program holds a thread here by setting the variable STALL, until it sets it to something else.
static const cl_icd_dispatch* pass(void) {
  const char* wanted = getenv("STALL");
  if (wanted && strcmp(wanted, "layer") == 0) {
    putenv("STALL=held");
    while ((wanted = getenv("STALL")) && strcmp(wanted, "held") == 0) usleep(1000);
  }
  return below;
}

static cl_int get_platforms(cl_uint room, cl_platform_id* list, cl_uint* count) {
  return pass()->clGetPlatformIDs(room, list, count);
}
static cl_int get_device_info(cl_device_id device, cl_device_info name, size_t room, void* out,
                              size_t* size) {
  return pass()->clGetDeviceInfo(device, name, room, out, size);
}
static cl_int release_device(cl_device_id device) { return pass()->clReleaseDevice(device); }
static cl_int release_context(cl_context context) { return pass()->clReleaseContext(context); }

static void call_below(void) {
  if (below->clGetPlatformIDs(0, NULL, &(cl_uint){0}) != CL_SUCCESS) say("its own call has failed");
}

cl_int clGetLayerInfo(cl_uint name, size_t room, void* out, size_t* size) {
  if (name != 0x4240) return CL_INVALID_VALUE;  // CL_LAYER_API_VERSION
  if (size) *size = sizeof(cl_uint);
  if (out) *(cl_uint*)out = 100;
  return CL_SUCCESS;
}

static cl_int start(const cl_icd_dispatch* target, cl_uint* count, const cl_icd_dispatch** own) {
#ifdef FAILS_INIT
  return CL_INVALID_VALUE;
#endif
  say("started");
  below = target;
  table.clGetPlatformIDs = get_platforms;
  table.clGetDeviceInfo = get_device_info;
  table.clReleaseDevice = release_device;
  table.clReleaseContext = release_context;
  *count = sizeof table / sizeof(void*);
  *own = &table;
  return CL_SUCCESS;
}

#ifndef NEW_ONLY
cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch* target, cl_uint* count,
                   const cl_icd_dispatch** own) {
#ifdef CALLS_AT_END
  atexit(call_below);
#endif
  return start(target, count, own);
}
#endif

#ifndef OLD
cl_int clInitLayerWithProperties(cl_uint entries, const cl_icd_dispatch* target, cl_uint* count,
                                 const cl_icd_dispatch** own, const cl_ulong* properties) {
  return start(target, count, own);
}
#endif

#if !defined OLD && !defined NO_DEINIT
cl_int clDeinitLayer(void) {
  say("clDeinitLayer");
  call_below();
  below = NULL;
#ifdef FAILS_DEINIT
  return CL_INVALID_VALUE;
#endif
  return CL_SUCCESS;
}
#endif
