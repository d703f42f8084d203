/* Checks what the null device promises, through the loader that is named. It prints each check that fails. */
#define CLRT_DYNAMIC
#define CLRT_IMPLEMENTATION
#include <clshutdown/runtime_loader.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#ifndef _WIN32
#include <sys/wait.h>
#include <unistd.h>
#endif

static atomic_int failures;
static cl_device_id device;
static cl_context context;
static cl_command_queue queue;

static void check(int holds, int line, const char* what) {
  if (holds) return;
  printf("line %d: %s\n", line, what);
  ++failures;
}
#define CHECK(condition) check((condition) != 0, __LINE__, #condition)
#define OK(call) CHECK((call) == CL_SUCCESS)

/* Each callback adds its letter. */
static char order[16];
static void add(const char* letter) { order[strlen(order)] = *letter; }
static int was(const char* expected) {
  const int same = strcmp(order, expected) == 0;
  memset(order, 0, sizeof order);
  return same;
}
static void CL_CALLBACK on_event(cl_event event, cl_int status, void* letter) {
  add(status < 0 ? "!" : letter);
}
static void CL_CALLBACK on_memory(cl_mem memory, void* letter) { add(letter); }
static void CL_CALLBACK on_context(cl_context ended, void* letter) { add(letter); }
static void CL_CALLBACK on_build(cl_program program, void* letter) { add(letter); }

static cl_int status_of(cl_event event) {
  cl_int status = 99;
  OK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
  return status;
}

static cl_mem buffer_of(const char* text) {
  return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, strlen(text), (void*)text, NULL);
}

static int holds(cl_mem buffer, const char* expected) {
  char seen[32] = "";
  OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, strlen(expected), seen, 0, NULL, NULL));
  return strcmp(seen, expected) == 0;
}

static void buffers(void) {
  cl_mem first = buffer_of("abcdefghijkl");
  cl_mem second = buffer_of("............");
  OK(clEnqueueWriteBuffer(queue, first, CL_FALSE, 1, 2, "BC", 0, NULL, NULL));
  OK(clEnqueueFillBuffer(queue, first, "xy", 2, 6, 6, 0, NULL, NULL));
  CHECK(holds(first, "aBCdefxyxyxy"));
  OK(clEnqueueCopyBuffer(queue, first, second, 0, 10, 2, 0, NULL, NULL));
  const size_t inner[] = {1, 0, 0}, corner[] = {0, 0, 0}, square[] = {2, 2, 1};
  OK(clEnqueueCopyBufferRect(queue, first, second, inner, corner, square, 3, 0, 4, 0, 0, NULL, NULL));
  CHECK(holds(second, "BC..ef....aB"));
  CHECK(clEnqueueWriteBuffer(queue, first, CL_TRUE, 11, 2, "no", 0, NULL, NULL) == CL_INVALID_VALUE);
  CHECK(clEnqueueWriteBuffer(queue, first, CL_TRUE, (size_t)-1, 2, "no", 0, NULL, NULL) == CL_INVALID_VALUE);
  CHECK(clEnqueueWriteBuffer(queue, (cl_mem)queue, CL_TRUE, 0, 2, "no", 0, NULL, NULL) ==
        CL_INVALID_MEM_OBJECT);

  const cl_buffer_region region = {4, 4};
  cl_mem part = clCreateSubBuffer(second, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
  char* mapped = clEnqueueMapBuffer(queue, part, CL_TRUE, CL_MAP_WRITE, 2, 1, 0, NULL, NULL, NULL);
  *mapped = 'm';
  OK(clEnqueueUnmapMemObject(queue, part, mapped, 0, NULL, NULL));
  CHECK(holds(second, "BC..efm...aB"));

  OK(clSetMemObjectDestructorCallback(second, on_memory, "1"));
  OK(clSetMemObjectDestructorCallback(second, on_memory, "2"));
  OK(clSetMemObjectDestructorCallback(part, on_memory, "p"));
  OK(clReleaseMemObject(second));
  CHECK(was("") && holds(part, "efm."));
  OK(clReleaseMemObject(part));
  CHECK(was("p21"));
  OK(clReleaseMemObject(first));

  void* shared = clSVMAlloc(context, CL_MEM_READ_WRITE, 8, 4096);
  OK(clEnqueueSVMMemFill(queue, shared, "s", 1, 4, 0, NULL, NULL));
  CHECK((size_t)shared % 4096 == 0 && strcmp(shared, "ssss") == 0);
  OK(clEnqueueSVMFree(queue, 1, &shared, NULL, NULL, 0, NULL, NULL));
}

static void images(void) {
  const cl_image_format format = {CL_RG, CL_UNORM_INT8};
  const cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, 2, 2, 0, 0, 6};
  cl_mem image = clCreateImage(context, CL_MEM_COPY_HOST_PTR, &format, &shape, "abcd--efgh--", NULL);
  cl_mem buffer = buffer_of("........");
  const size_t corner[] = {0, 0, 0}, right[] = {1, 0, 0}, column[] = {1, 2, 1}, all[] = {2, 2, 1};
  const float colour[4] = {'X' / 255.0F, 'Y' / 255.0F};
  OK(clEnqueueFillImage(queue, image, colour, right, column, 0, NULL, NULL));
  OK(clEnqueueCopyImageToBuffer(queue, image, buffer, corner, all, 0, 0, NULL, NULL));
  CHECK(holds(buffer, "abXYefXY"));
  OK(clReleaseMemObject(image));
  OK(clReleaseMemObject(buffer));
}

static int has_kernels(cl_program program, const char* expected) {
  char names[64] = "";
  OK(clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, sizeof names, names, NULL));
  return strcmp(names, expected) == 0;
}

static cl_uint arguments_of(cl_program program, const char* name) {
  cl_uint count = 99;
  cl_kernel kernel = clCreateKernel(program, name, NULL);
  OK(clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL));
  OK(clReleaseKernel(kernel));
  return count;
}

static void programs(void) {
  const char* source =
      "#define ENTRY \\\n __kernel\n"
      "// kernel void remark(int a)\n"
      "void helper(int a) { printf(\"kernel void quoted() /*\"); }\n"
      "kernel __attribute__((reqd_work_group_size(1, 1, 1))) void two(global PAIR(a, b)* p, /* , */ int n) "
      "{}\n"
      "ENTRY void SIZE(1, 1, 1) none(void);\n"
      "ENTRY void none(void) { helper(1); }\n"
      "ELSEWHERE void hidden(int a,\n#if 2 > 2\n int no,\n#elif 3 >= 3\n int b,\n#else\n int no,\n#endif\n "
      "int c) {}\n"
      "kernel void cut(";
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  CHECK(!clCreateKernel(program, "two", NULL));
  OK(clBuildProgram(program, 0, NULL, NULL, on_build, "b"));
  CHECK(was("b") && has_kernels(program, "two;none;cut"));
  CHECK(arguments_of(program, "none") == 0 && arguments_of(program, "hidden") == 3);
  CHECK(arguments_of(program, "anything") == 0);

  unsigned char bytes[512];
  const unsigned char* binary = bytes;
  size_t size = 0;
  OK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
  OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
  cl_program again = clCreateProgramWithBinary(context, 1, &device, &size, &binary, NULL, NULL);
  OK(clBuildProgram(again, 0, NULL, NULL, NULL, NULL));
  CHECK(arguments_of(again, "two") == 2);

  /* The header, an entry point, its function with one parameter, and the function's end. */
  const cl_uint words[] = {0x07230203, 0x10000, 0, 9, 0, 0x4000F, 6, 1, 'k',
                           0x50036,    2,       1, 0, 5, 0x30037, 4, 6, 0x10038};
  cl_program module = clCreateProgramWithIL(context, words, sizeof words, NULL);
  OK(clCompileProgram(module, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL));
  cl_program linked = clLinkProgram(context, 0, NULL, NULL, 1, &module, on_build, "l", NULL);
  CHECK(was("l") && has_kernels(linked, "k") && arguments_of(linked, "k") == 1);
  const cl_program made[] = {program, again, module, linked};
  for (int index = 0; index < 4; ++index) OK(clReleaseProgram(made[index]));
}

static void blocked_launch(cl_int outcome) {
  const char* source = "not OpenCL C";
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
  cl_kernel kernel = clCreateKernel(program, "k", NULL);
  cl_mem argument = buffer_of("a");
  cl_event gate = clCreateUserEvent(context, NULL), launched, later;
  const size_t size = 1;
  OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &argument));
  OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &size, NULL, 1, &gate, &launched));
  OK(clEnqueueMarkerWithWaitList(queue, 0, NULL, &later));
  OK(clSetEventCallback(launched, CL_COMPLETE, on_event, "c"));
  OK(clSetEventCallback(launched, CL_RUNNING, on_event, "r"));
  OK(clSetMemObjectDestructorCallback(argument, on_memory, "d"));
  OK(clReleaseMemObject(argument));
  OK(clReleaseKernel(kernel));
  OK(clReleaseProgram(program));
  CHECK(was("") && status_of(launched) == CL_QUEUED && status_of(later) == CL_QUEUED);
  OK(clSetUserEventStatus(gate, outcome));
  CHECK(was(outcome < 0 ? "!!d" : "rcd") && (clWaitForEvents(1, &launched) < 0) == (outcome < 0));
  CHECK(clSetUserEventStatus(gate, CL_COMPLETE) == CL_INVALID_OPERATION);
  OK(clSetEventCallback(later, CL_COMPLETE, on_event, "l"));
  CHECK(was("l"));
  const cl_event made[] = {gate, launched, later};
  for (int index = 0; index < 3; ++index) OK(clReleaseEvent(made[index]));
}

static void out_of_order(void) {
  const cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
  cl_command_queue loose = clCreateCommandQueueWithProperties(context, device, properties, NULL);
  cl_mem buffer = buffer_of("...");
  cl_event gate = clCreateUserEvent(context, NULL);
  OK(clEnqueueWriteBuffer(loose, buffer, CL_FALSE, 0, 1, "a", 1, &gate, NULL));
  OK(clEnqueueWriteBuffer(loose, buffer, CL_FALSE, 1, 1, "b", 0, NULL, NULL));
  OK(clEnqueueBarrierWithWaitList(loose, 0, NULL, NULL));
  OK(clEnqueueWriteBuffer(loose, buffer, CL_FALSE, 2, 1, "c", 0, NULL, NULL));
  cl_event all;
  OK(clEnqueueMarkerWithWaitList(loose, 0, NULL, &all));
  OK(clReleaseCommandQueue(loose));
  CHECK(holds(buffer, ".b."));
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  OK(clWaitForEvents(1, &all));
  CHECK(holds(buffer, "abc"));
  OK(clReleaseEvent(all));
  OK(clReleaseEvent(gate));
  OK(clReleaseMemObject(buffer));
}

/* Threads share the queue, so each one's read waits behind the others' user events. */
static void* hold_up_the_queue(void* unused) {
  for (int round = 0; round < 200; ++round) {
    cl_mem buffer = buffer_of(".");
    cl_event gate = clCreateUserEvent(context, NULL);
    OK(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, 1, "w", 1, &gate, NULL));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK(holds(buffer, "w"));
    OK(clReleaseEvent(gate));
    OK(clReleaseMemObject(buffer));
  }
  return unused;
}

static void threads(void) {
  pthread_t started[4];
  for (int index = 0; index < 4; ++index) pthread_create(&started[index], NULL, hold_up_the_queue, NULL);
  for (int index = 0; index < 4; ++index) pthread_join(started[index], NULL);
}

static void open_device(void) {
  context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_DEFAULT, NULL, NULL, NULL);
  OK(clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof(cl_device_id), &device, NULL));
  queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
}

#ifndef _WIN32
static atomic_int fills;
static atomic_int is_done;

/* It spends nearly all its time under the driver's lock. */
static void* keep_filling(void* unused) {
  cl_mem buffer = clCreateBuffer(context, 0, 1 << 24, NULL, NULL);
  for (; !is_done; ++fills) OK(clEnqueueFillBuffer(queue, buffer, "f", 1, 0, 1 << 24, 0, NULL, NULL));
  OK(clReleaseMemObject(buffer));
  return unused;
}

static void forks(void) {
  pthread_t filler;
  pthread_create(&filler, NULL, keep_filling, NULL);
  while (fills == 0) usleep(100);
  for (int round = 0; round < 5; ++round) {
    if (fork() == 0) {
      alarm(20);
      open_device();
      _exit(!holds(buffer_of("child"), "child"));
    }
    int status = -1;
    CHECK(wait(&status) > 0 && status == 0);
  }
  is_done = 1;
  pthread_join(filler, NULL);
}
#endif

int main(int count, char** arguments) {
  OK(clrt_open(arguments[1]));
  open_device();
  if (failures != 0) return 2;
  buffers();
  images();
  programs();
  blocked_launch(CL_COMPLETE);
  blocked_launch(-1);
  out_of_order();
  threads();
#ifndef _WIN32
  if (count > 2) forks();
#endif
  cl_device_type type = 0;
  OK(clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL));
  /* Whatever had not been freed would keep the context alive. */
  OK(clSetContextDestructorCallback(context, on_context, "x"));
  OK(clReleaseContext(context));
  CHECK(was(""));
  OK(clReleaseCommandQueue(queue));
  CHECK(was("x"));
  printf("%d failures on type %d\n", failures, (int)type);
  return failures != 0;
}
