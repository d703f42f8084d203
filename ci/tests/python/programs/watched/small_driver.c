/* A driver with one device, contexts, buffers and events, for programs that are watched. It is built for both
 * systems. SMALL_DRIVER names what it does wrong in a release: "crash", "hang", "wait" or "free". With "keep"
 * it frees no object. */
#include <CL/cl_icd.h>
#include <stdlib.h>
#include <string.h>
#ifndef _WIN32
#include <pthread.h>
#include <signal.h>
#include <unistd.h>
#endif

static cl_icd_dispatch table;
static struct Object {
  void* table;
  int references;
} platform = {&table}, device = {&table};

/* glibc writes only to the start of a block that is freed, so a later use mostly goes unnoticed. */
static struct State {
  char unused[56];
  int* counter;
} * state;
static int releases, has_ended;

static int does(const char* mistake) {
  const char* wanted = getenv("SMALL_DRIVER");
  return wanted && strcmp(wanted, mistake) == 0;
}

static void end(void) {
  has_ended = 1;
  if (does("free")) free(state);
}

static cl_int answer(const void* value, size_t size, void* out, size_t* size_out) {
  if (out) memcpy(out, value, size);
  if (size_out) *size_out = size;
  return CL_SUCCESS;
}

static cl_int platform_info(cl_platform_id id, cl_uint name, size_t room, void* out, size_t* size) {
  const char* text = name == CL_PLATFORM_EXTENSIONS ? "cl_khr_icd" : "OpenCL 1.2 small";
  return answer(text, strlen(text) + 1, out, size);
}

static cl_int device_info(cl_device_id id, cl_uint name, size_t room, void* out, size_t* size) {
  return answer("cpu", 4, out, size);
}

static cl_int devices(cl_platform_id id, cl_device_type type, cl_uint room, cl_device_id* out,
                      cl_uint* count) {
  if (out) *out = (cl_device_id)&device;
  if (count) *count = 1;
  return CL_SUCCESS;
}

static void* make(cl_int* code) {
  struct Object* object = malloc(sizeof *object);
  *object = (struct Object){&table, 1};
  if (code) *code = CL_SUCCESS;
  return object;
}

static cl_context make_context(const cl_context_properties* properties, cl_uint count,
                               const cl_device_id* ids,
                               void (*notify)(const char*, const void*, size_t, void*), void* data,
                               cl_int* code) {
  return make(code);
}
static cl_command_queue make_queue(cl_context context, cl_device_id id, cl_bitfield flags, cl_int* code) {
  return make(code);
}
static cl_mem make_buffer(cl_context context, cl_bitfield flags, size_t size, void* host, cl_int* code) {
  return make(code);
}
static cl_int mark(cl_command_queue queue, cl_event* event) {
  *event = make(NULL);
  return CL_SUCCESS;
}

static cl_int retain(struct Object* object) {
  ++object->references;
  return CL_SUCCESS;
}

static void ignore(int signal) {}

static cl_int release(struct Object* object) {
  if (object->references == 0 || (has_ended && does("crash"))) abort();
#ifndef _WIN32
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  while (has_ended && does("hang")) pthread_mutex_lock(&lock);
  if (does("wait")) signal(SIGTERM, ignore);
  while (has_ended && does("wait")) pause();
#endif
  if (does("free")) ++*state->counter;
  /* The table stays in a released object, so that a second release reaches this function. */
  if (--object->references == 0 && !does("keep")) free(object);
  return CL_SUCCESS;
}

/* It never returns, and says that it has been entered. */
static cl_int finish(cl_command_queue queue) {
#ifndef _WIN32
  setenv("SMALL_DRIVER_WAITS", "1", 1);
  for (;;) pause();
#endif
  return CL_SUCCESS;
}

static cl_int add_ends(int first, int b, int c, int d, int e, int f, int g, int last) { return first + last; }

static void* extension(cl_platform_id platform, const char* name) {
  return strcmp(name, "clMemFreeSMALL") == 0 ? add_ends : NULL;
}

static cl_int platforms(cl_uint room, cl_platform_id* out, cl_uint* count) {
  if (!state) {
    state = malloc(sizeof *state);
    state->counter = &releases;
    atexit(end);
  }
  table.clGetPlatformInfo = platform_info;
  table.clGetExtensionFunctionAddressForPlatform = extension;
  table.clGetDeviceIDs = devices;
  table.clGetDeviceInfo = device_info;
  table.clCreateContext = make_context;
  table.clCreateCommandQueue = make_queue;
  table.clCreateBuffer = make_buffer;
  table.clEnqueueMarker = mark;
  table.clFinish = finish;
  table.clRetainMemObject = (void*)retain;
  table.clReleaseContext = (void*)release;
  table.clReleaseCommandQueue = (void*)release;
  table.clReleaseMemObject = (void*)release;
  table.clReleaseEvent = (void*)release;
  if (out) *out = (cl_platform_id)&platform;
  if (count) *count = 1;
  return CL_SUCCESS;
}

void* clGetExtensionFunctionAddress(const char* name) {
  if (strcmp(name, "clGetPlatformInfo") == 0) return platform_info;
  return strcmp(name, "clIcdGetPlatformIDsKHR") == 0 ? platforms : NULL;
}
