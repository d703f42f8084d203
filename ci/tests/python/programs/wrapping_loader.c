/* A loader that passes each call on to the loader that INNER names. Each macro below makes a variant of it.
 */
#include <CL/cl.h>
#include <CL/cl_gl.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#ifndef INNER
#define INNER "libOpenCL.so.1"
#endif

static void* inner;

static cl_int list_all_but_the_first(cl_uint room, cl_platform_id* out, cl_uint* count) {
  cl_int (*list)(cl_uint, cl_platform_id*, cl_uint*) = dlsym(inner, "clGetPlatformIDs");
  cl_platform_id all[16];
  cl_uint found = 0;
  if (list(16, all, &found) != CL_SUCCESS || found < 2) return -1001;
  for (cl_uint index = 1; out && index < found && index <= room; ++index) out[index - 1] = all[index];
  if (count) *count = found - 1;
  return CL_SUCCESS;
}

#ifdef STARTS_BY_NAME
static int has_started;
void start_this_copy(void) {
  if (has_started++) abort();
}

static void start_by_name(void) {
  if (!has_started) ((void (*)(void))dlsym(dlopen("libwrapping.so", RTLD_NOW), "start_this_copy"))();
}
#endif

#ifdef REFUSES_EARLY
static int is_ending;
static void note_ending(void) { is_ending = 1; }
static cl_int refuse(void) { return CL_INVALID_OPERATION; }
#endif

static void* inner_function(const char* name) {
#ifdef REFUSES_EARLY
  if (strcmp(name, "clCreateContext") == 0) atexit(note_ending);
  if (is_ending && strncmp(name, "clRelease", 9) == 0) return refuse;
#endif
#ifdef STARTS_BY_NAME
  start_by_name();
#endif
#ifdef CRASHES_WITH_FOUR_PLATFORMS
  cl_uint count = 0;
  ((__typeof__(&clGetPlatformIDs))dlsym(inner, "clGetPlatformIDs"))(0, NULL, &count);
  if (count == 4) abort();
#endif
  if (getenv("DROPS_A_PLATFORM") && strcmp(name, "clGetPlatformIDs") == 0) return list_all_but_the_first;
  return dlsym(inner, name);
}

#define CLSHUTDOWN_ENTRY_LIMIT 300
#define CLSHUTDOWN_ENTRY(slot, since, result, type, name, parameters, arguments) \
  type name parameters { return ((__typeof__(&(name)))inner_function(#name))arguments; }
#include <clshutdown/entry_points.inc>

__attribute__((constructor)) static void start(void) {
#ifdef TAKES_NO_LAYERS
  unsetenv("OPENCL_LAYERS");
#endif
#ifdef TAKES_NO_LIST
  unsetenv("OCL_ICD_FILENAMES");
#endif
  inner = dlopen(INNER, RTLD_NOW | RTLD_GLOBAL);
#ifdef LEAKS
  void* volatile lost = malloc(strtoul(getenv("LEAK"), NULL, 10));
  (void)lost;
#endif
#ifdef STARTS_EAGERLY
  cl_uint count = 0;
  ((__typeof__(&clGetPlatformIDs))inner_function("clGetPlatformIDs"))(0, NULL, &count);
#endif
}

__attribute__((destructor)) static void end(void) { dlclose(inner); }
