/* A user of runtime_loader.h. It is built as C and as C++, linked and not. */
#define CLRT_IMPLEMENTATION
#include <clshutdown/runtime_loader.h>
#include <stdio.h>

int main(int count, char** arguments) {
  cl_uint platforms = 0;
  cl_int opened = count > 1 ? clrt_open(arguments[1]) : CL_SUCCESS;
  cl_int listed = clGetPlatformIDs(0, NULL, &platforms);
  printf("%d %d %u\n", opened, listed, platforms);
  return 0;
}
