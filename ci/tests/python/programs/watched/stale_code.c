/* A program that ends in a call into code which it has unloaded: a loader's, or a plugin's callback. */
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdlib.h>

#ifdef PLUGIN
static void CL_CALLBACK on_destroyed(cl_mem buffer, void* data) { *(cl_mem*)data = buffer; }
void ask_for_callback(cl_mem buffer) { clSetMemObjectDestructorCallback(buffer, on_destroyed, NULL); }

#elif defined CLOSES_LOADER
static cl_int (*list)(cl_uint, cl_platform_id*, cl_uint*);
static void count_platforms(void) {
  cl_uint count = 0;
  list(0, NULL, &count);
}

int main(void) {
  void* loader = dlopen("libOpenCL.so.1", RTLD_NOW);
  list = dlsym(loader, "clGetPlatformIDs");
  count_platforms();
  dlclose(loader);
  return atexit(count_platforms);
}

#else
static cl_mem buffer;
static void release(void) { clReleaseMemObject(buffer); }

int main(void) {
  cl_platform_id platform = NULL;
  cl_device_id device = NULL;
  clGetPlatformIDs(1, &platform, NULL);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  buffer = clCreateBuffer(clCreateContext(NULL, 1, &device, NULL, NULL, NULL), 0, 64, NULL, NULL);
  void* plugin = dlopen("./plugin.so", RTLD_NOW);
  ((void (*)(cl_mem))dlsym(plugin, "ask_for_callback"))(buffer);
  dlclose(plugin);
  return atexit(release);
}
#endif
