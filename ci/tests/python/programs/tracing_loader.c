// Prints the name of each call, and passes it on to the loader INNER.
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#include <CL/opencl.h>
#include <dlfcn.h>
#include <stdio.h>

#ifndef INNER
#define INNER "libOpenCL.so.1"
#endif

static void* traced(const char* name) {
  dprintf(2, "called %s\n", name);
  return dlsym(dlopen(INNER, RTLD_NOW), name);
}

#define CLSHUTDOWN_ENTRY(slot, since, result, type, name, parameters, arguments) \
  type name parameters { return ((type(*) parameters)traced(#name))arguments; }
#define CLSHUTDOWN_ENTRY_LIMIT 300
#include <clshutdown/entry_points.inc>
