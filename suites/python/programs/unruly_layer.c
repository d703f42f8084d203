/* A layer that misbehaves in clDeinitLayer, in the way that UNRULY names. */
#include <CL/cl_icd.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const cl_icd_dispatch* below;
static cl_icd_dispatch own;

static int is(const char* mischief) {
  const char* chosen = getenv("UNRULY");
  return chosen && strcmp(chosen, mischief) == 0;
}

cl_int clGetLayerInfo(cl_uint name, size_t capacity, void* out, size_t* size) {
  *(cl_uint*)out = 100;
  return CL_SUCCESS;
}

cl_int clInitLayerWithProperties(cl_uint entries, const cl_icd_dispatch* target, cl_uint* entries_out,
                                 const cl_icd_dispatch** table_out, const cl_ulong* properties) {
  below = target;
  *entries_out = sizeof own / sizeof(void*);
  *table_out = &own;
  return CL_SUCCESS;
}

cl_int clDeinitLayer(void) {
  size_t size = 0;
  for (int line = 0; is("floods-output") && line < 1000000; ++line) puts("\033[2J<&\xff");
  while (is("prints-for-ever")) puts("more");
  for (int call = 0; is("floods-journal") && call < 50000; ++call)
    below->clGetPlatformInfo(NULL, CL_PLATFORM_NAME, 0, NULL, &size);
  for (int descriptor = 0; is("closes-descriptors") && descriptor < 1024; ++descriptor) close(descriptor);
  if (is("forks-away") && fork() == 0) {
    setsid();
    execlp("sleep", "sleep", "600", NULL);
  }
  if (is("forks-away")) usleep(100000);
  for (int number = 1; is("ignores-signals") && number < NSIG; ++number) signal(number, SIG_IGN);
  while (is("ignores-signals")) pause();
  if (is("reads-freed-memory")) {
    unsigned char* volatile block = malloc(8);
    free(block);
    size = block[1];
  }
  if (is("writes-freed-memory")) {
    unsigned char* volatile block = malloc(8);
    free(block);
    block[1] = 0;
  }
  return size == 1;
}
