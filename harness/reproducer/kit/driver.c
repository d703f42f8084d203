// A minimal OpenCL driver, whose calls succeed and do nothing. These definitions give it its traits:
//  ICD1 ICD2 RESIDENT UNLOADABLE ANSWERS_FALSE ANSWERS_TRUE NEAR_MISS_NAME TWO_PLATFORMS NO_PLATFORMS
//  SECOND_PLATFORM_RESIDENT REFUSES_SET REFUSES_SECOND_SET FIRST_TAG_ONLY SECOND_TAG_ONLY
//  NO_PLATFORM_FUNCTION NO_KHR_ICD NO_SUFFIX KHR_SUFFIX LACKS_ENTRIES THREAD REENTRANT
#include <CL/cl_icd.h>
#include <pthread.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

// Whether that definition is given.
#define IS(trait) (*TEXT_OF(trait) == '1')
#define TEXT_OF(value) #value
#define SLOT(entry) (offsetof(cl_icd_dispatch, entry) / sizeof(void*))
#define SLOTS (sizeof(cl_icd_dispatch) / sizeof(void*) + 16)

static cl_int answer(const void* value, size_t length, size_t room, void* out, size_t* size) {
  if (size) *size = length;
  if (out && room < length) return CL_INVALID_VALUE;
  if (out) memcpy(out, value, length);
  return CL_SUCCESS;
}

// The program holds a thread here by setting the variable STALL, until it sets it to something else.
static void stall_at(const char* point) {
  const char* wanted = getenv("STALL");
  if (!wanted || strcmp(wanted, point) != 0) return;
  putenv("STALL=held");
  while ((wanted = getenv("STALL")) && strcmp(wanted, "held") == 0) usleep(1000);
}

struct object {
  void* table;
  void* dispatch_data;
};

static void* table[SLOTS];
static struct object platforms[2] = {{table}, {table}};
static struct object devices[2] = {{table}, {table}};

__attribute__((destructor)) static void unloaded(void) { puts("driver: finalised"), fflush(stdout); }

static cl_int succeed(void) { return stall_at("driver"), CL_SUCCESS; }

static void* child_of(const void* parent, cl_int* code) {
  struct object* child = malloc(sizeof *child);
  *child = *(const struct object*)parent;
  succeed();
  if (code) *code = CL_SUCCESS;
  return child;
}

// Each creator by the place of its errcode_ret.
static void* create_2(void* parent, cl_int* code) { return child_of(parent, code); }
static void* create_3(void* parent, size_t a, cl_int* code) { return child_of(parent, code); }
static void* create_4(void* parent, size_t a, size_t b, cl_int* code) { return child_of(parent, code); }
static void* create_5(void* parent, size_t a, size_t b, size_t c, cl_int* code) {
  return child_of(parent, code);
}
static void* create_context(void* properties, cl_uint count, void** list, void* notify, void* data,
                            cl_int* code) {
  return child_of(*list, code);
}

static cl_int launch(void* queue, void* kernel, cl_uint dimensions, void* offset, void* global, void* local,
                     cl_uint count, void* after, void** event) {
  if (event) *event = child_of(queue, NULL);
  return succeed();
}

static cl_int get_devices(struct object* platform, cl_device_type type, cl_uint room, void** list,
                          cl_uint* count) {
  if (list) *list = &devices[platform - platforms];
  if (count) *count = 1;
  return succeed();
}

static const char* const extensions =
    ""
#ifndef NO_KHR_ICD
    "cl_khr_icd"
#endif
#ifdef NEAR_MISS_NAME
    " cl_khr_icd_unloadable_not"
#elif defined UNLOADABLE || defined ANSWERS_FALSE
    " cl_khr_icd_unloadable"
#endif
    ;

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t room, void* out,
                         size_t* size) {
  const char* text = name == CL_PLATFORM_EXTENSIONS ? extensions
                     : name == CL_PLATFORM_VERSION  ? "OpenCL 3.0 "
                                                    : "MOCK";
  const cl_bool agrees = (IS(UNLOADABLE) || IS(ANSWERS_TRUE)) && !IS(ANSWERS_FALSE) &&
                         !(IS(SECOND_PLATFORM_RESIDENT) && (void*)platform == &platforms[1]);
  if (name == CL_PLATFORM_ICD_SUFFIX_KHR && IS(NO_SUFFIX)) return CL_INVALID_VALUE;
  if (name == CL_PLATFORM_ICD_SUFFIX_KHR && IS(KHR_SUFFIX)) text = "KHR";
  if (name == 0x0921) return answer(&agrees, sizeof agrees, room, out, size);  // CL_PLATFORM_UNLOADABLE_KHR
  return answer(text, strlen(text) + 1, room, out, size);
}

static void* nothing(void) { return NULL; }
static void* extension_for(void* platform, const char* name) { return clGetExtensionFunctionAddress(name); }

// Without a name, it fills the table.
static void* function_for(void* platform, const char* name) {
#define ENTRY(entry, function)                       \
  if (!name) table[SLOT(entry)] = (void*)(function); \
  if (name && strcmp(name, #entry) == 0) return (void*)(function);
  ENTRY(clGetPlatformInfo, clGetPlatformInfo)
  ENTRY(clGetDeviceIDs, get_devices)
  ENTRY(clCreateContext, create_context)
  ENTRY(clCreateCommandQueue, create_4)
  ENTRY(clCreateBuffer, create_5)
  ENTRY(clCreateSampler, create_5)
  ENTRY(clCreateProgramWithSource, create_5)
  ENTRY(clCreateKernel, create_3)
  ENTRY(clCreateUserEvent, create_2)
  ENTRY(clEnqueueNDRangeKernel, launch)
  ENTRY(clGetExtensionFunctionAddressForPlatform, extension_for)
  ENTRY(clSetContextDestructorCallback, IS(LACKS_ENTRIES) ? NULL : succeed)
  ENTRY(clCreateBufferWithProperties, IS(LACKS_ENTRIES) ? NULL : nothing)
  ENTRY(clSVMAlloc, IS(LACKS_ENTRIES) ? NULL : nothing)
  ENTRY(clSVMFree, IS(LACKS_ENTRIES) ? NULL : succeed)
  return (void*)succeed;
}

static cl_int set_dispatch_data(struct object* platform, void* data) {
  if (IS(REFUSES_SET) || (IS(REFUSES_SECOND_SET) && platform->dispatch_data)) return CL_OUT_OF_HOST_MEMORY;
  platform->dispatch_data = devices[platform - platforms].dispatch_data = data;
  return CL_SUCCESS;
}

static void* run_for_ever(void* unused) {
  for (;;) usleep(10000);
}

#ifdef REENTRANT
static void call_loader(void) {
#ifdef _WIN32
  cl_int (*list)(cl_uint, void*, cl_uint*) =
      (void*)GetProcAddress(GetModuleHandleA(LOADER), "clGetPlatformIDs");
#else
  cl_int (*list)(cl_uint, void*, cl_uint*) =
      dlsym(dlopen(LOADER, RTLD_NOW | RTLD_NOLOAD), "clGetPlatformIDs");
#endif
  list(0, NULL, &(cl_uint){0});
}
#endif

static cl_int get_platforms(cl_uint room, void** list, cl_uint* count) {
  static int calls;
  const cl_uint own = IS(NO_PLATFORMS) ? 0 : IS(TWO_PLATFORMS) ? 2 : 1;
  pthread_t thread;
  stall_at("initialisation");
  if (calls++ == 0 && IS(THREAD)) pthread_create(&thread, NULL, run_for_ever, NULL);
#ifdef REENTRANT
  if (calls == 1) call_loader();
#endif
  for (cl_uint index = 0; list && index < own && index < room; ++index) list[index] = &platforms[index];
  if (count) *count = own;
  return own == 0 ? CL_PLATFORM_NOT_FOUND_KHR : CL_SUCCESS;
}

__attribute__((constructor)) static void fill_table(void) {
  void* const tag = (void*)(uintptr_t)(sizeof tag == 8 ? 0x4F50454E434C3331 : 0x434C3331);  // CL_ICD2_TAG_KHR
  for (size_t slot = 0; slot < SLOTS; ++slot) table[slot] = (void*)succeed;
  function_for(NULL, NULL);
  if (IS(ICD2) && !IS(SECOND_TAG_ONLY)) table[SLOT(clGetPlatformIDs)] = tag;
  if (IS(ICD2) && !IS(FIRST_TAG_ONLY)) table[SLOT(clUnloadCompiler)] = tag;
}

void* clGetExtensionFunctionAddress(const char* name) {
  if (strcmp(name, "clIcdGetPlatformIDsKHR") == 0 && !IS(NO_PLATFORM_FUNCTION)) return (void*)get_platforms;
  if (strcmp(name, "clIcdGetFunctionAddressForPlatformKHR") == 0 && IS(ICD2)) return (void*)function_for;
  if (strcmp(name, "clIcdSetPlatformDispatchDataKHR") == 0 && IS(ICD2)) return (void*)set_dispatch_data;
  return strcmp(name, "clGetPlatformInfo") == 0 ? (void*)clGetPlatformInfo : NULL;
}
