/* A layer that crashes as it ends, in a function that it does not export. */
#include <stddef.h>

static void* table[1];

#ifdef ANOTHER_BUILD
#line 900
#endif
static __attribute__((noinline)) void tidy_up(void) { *(volatile int*)8 = 0; }

int clGetLayerInfo(unsigned name, size_t capacity, unsigned* out, size_t* size) { return *out = 100, 0; }

int clInitLayerWithProperties(unsigned entries, void* below, unsigned* count, void*** out, void* properties) {
  return *count = 1, *out = table, 0;
}

int clDeinitLayer(void) { return tidy_up(), 0; }
