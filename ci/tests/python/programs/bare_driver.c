/* An unloadable driver with one device and no contexts. Each macro below makes a variant of it. */
#define _GNU_SOURCE
#include <CL/cl_icd.h>
#include <stdlib.h>
#include <string.h>
#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

#ifndef CLAIMS
#define CLAIMS CL_TRUE
#endif

#ifndef PLATFORM_NAME
#define PLATFORM_NAME "OpenCL 1.2 bare"
#endif

static cl_icd_dispatch table;
static struct Object {
  void* table;
  void* data;
} platform = {&table}, device = {&table};

static cl_int answer(const void* value, size_t size, size_t room, void* out, size_t* size_out) {
  if (out && room < size) return CL_INVALID_VALUE;
  if (out) memcpy(out, value, size);
  if (size_out) *size_out = size;
  return CL_SUCCESS;
}
#define ANSWER(value) answer(&(value), sizeof(value), room, out, size)

static cl_int platform_info(cl_platform_id id, cl_uint name, size_t room, void* out, size_t* size) {
  if (name == 0x0921) return ANSWER((cl_bool){CLAIMS});
  return name == CL_PLATFORM_EXTENSIONS ? ANSWER("cl_khr_icd cl_khr_icd_unloadable") : ANSWER(PLATFORM_NAME);
}

static cl_int device_info(cl_device_id id, cl_uint name, size_t room, void* out, size_t* size) {
  return name == CL_DEVICE_COMPILER_AVAILABLE ? ANSWER((cl_bool){CL_FALSE}) : ANSWER("bare");
}

static cl_int devices(cl_platform_id id, cl_device_type type, cl_uint room, cl_device_id* out,
                      cl_uint* count) {
#ifdef COUNTS_IN_FREED_MEMORY
  static int* volatile calls;
  if (!calls) free(calls = malloc(sizeof *calls));
  *calls = 1;
#endif
  if (out) *out = (cl_device_id)&device;
  if (count) *count = 1;
  return CL_SUCCESS;
}

static cl_int count_device(cl_device_id id) { return CL_SUCCESS; }

/* Allocates and frees. It is what the copy of this library that DEEP_BINDS names is opened for. */
void work(void) {
  char* volatile text = strdup("freed at once");
  free(text);
}

static cl_int platforms(cl_uint room, cl_platform_id* out, cl_uint* count) {
#ifdef NO_HARDWARE
  /* The environment outlives this library, and so can count its starts. */
  char starts[64] = "x";
  if (getenv("BARE_STARTS")) strncat(starts, getenv("BARE_STARTS"), sizeof starts - 2);
  if (NO_HARDWARE && strlen(starts) == NO_HARDWARE) abort();
  setenv("BARE_STARTS", starts, 1);
  return -1001;
#endif
#ifdef DEEP_BINDS
  void* helper = dlopen(DEEP_BINDS, RTLD_NOW | RTLD_DEEPBIND);
  ((void (*)(void))dlsym(helper, "work"))();
  dlclose(helper);
#endif
#ifdef LOADS_LATER
  FreeLibrary(LoadLibraryA(LOADS_LATER));
#endif
#ifdef REFUSES_SET
  const cl_ulong tag = 0x4F50454E434C3331;
  memcpy(&table.clGetPlatformIDs, &tag, sizeof tag);
  memcpy(&table.clUnloadCompiler, &tag, sizeof tag);
#endif
  table.clGetPlatformInfo = platform_info;
  table.clGetDeviceIDs = devices;
  table.clGetDeviceInfo = device_info;
  table.clRetainDevice = table.clReleaseDevice = count_device;
  if (out) *out = (cl_platform_id)&platform;
  if (count) *count = 1;
  return CL_SUCCESS;
}

#ifdef REFUSES_SET
static cl_int set_data(cl_platform_id id, void* data) { return CL_INVALID_OPERATION; }

static void* function_for(cl_platform_id id, const char* name) {
  if (strcmp(name, "clGetPlatformInfo") == 0) return platform_info;
  if (strcmp(name, "clGetDeviceIDs") == 0) return devices;
  if (strcmp(name, "clGetDeviceInfo") == 0) return device_info;
  return strstr(name, "Context") ? count_device : NULL;
}
#endif

void* clGetExtensionFunctionAddress(const char* name) {
#ifndef HIDES_PLATFORM_INFO
  if (strcmp(name, "clGetPlatformInfo") == 0) return platform_info;
#endif
#ifdef REFUSES_SET
  if (strcmp(name, "clIcdSetPlatformDispatchDataKHR") == 0) return set_data;
  if (strcmp(name, "clIcdGetFunctionAddressForPlatformKHR") == 0) return function_for;
#endif
  return strcmp(name, "clIcdGetPlatformIDsKHR") == 0 ? platforms : NULL;
}
