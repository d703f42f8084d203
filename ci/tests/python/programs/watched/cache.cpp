// A library that opens the loader itself, and keeps a buffer in a global.
#include <CL/cl.h>
#include <cstdio>
#ifdef _WIN32
#include <windows.h>
#define LOOK_UP(name) reinterpret_cast<decltype(&(name))>(GetProcAddress(LoadLibraryA("OpenCL.dll"), #name))
#else
#include <dlfcn.h>
#define LOOK_UP(name) reinterpret_cast<decltype(&(name))>(dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), #name))
#endif

struct Cache {
  ~Cache() {
    if (buffer) std::printf("the cache got %d\n", release(buffer));
    std::fflush(stdout);
  }
  cl_mem buffer = nullptr;
  decltype(&clReleaseMemObject) release = nullptr;
};
static Cache cache;

extern "C" void fill_cache(cl_context context) {
  cache.buffer = LOOK_UP(clCreateBuffer)(context, 0, 64, nullptr, nullptr);
  cache.release = LOOK_UP(clReleaseMemObject);
}
