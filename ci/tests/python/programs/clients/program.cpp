// A program for Linux that does what its first argument says, and otherwise ends soundly.
#include <dlfcn.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdio>
#include <functional>
#include <map>
#include <random>
#include <string>
#include <thread>

#include "device.hpp"

namespace {

Device device;
char** arguments = nullptr;
int host_memory = 0;

cl_mem new_buffer() { return clCreateBuffer(device.context, 0, 64, nullptr, nullptr); }

void use(cl_mem buffer) {
  size_t size = 0;
  clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, nullptr);
}

cl_event start_write(cl_command_queue queue, cl_event after = nullptr) {
  cl_event event = nullptr;
  clEnqueueWriteBuffer(queue, new_buffer(), CL_FALSE, 0, sizeof host_memory, &host_memory, after ? 1 : 0,
                       after ? &after : nullptr, &event);
  return event;
}

void keep_until_exit() {
  static cl_mem kept = new_buffer();
  std::atexit([] {
    const cl_int code = clReleaseMemObject(kept);
    if (code != CL_SUCCESS && has_habit("complains")) std::puts("the release failed");
    if (code != CL_SUCCESS && has_habit("gives-up")) _exit(7);
  });
}

void print_what_varies() {
  std::random_device random;
  std::string word;
  for (int letter = 0; letter < 12; ++letter) word += static_cast<char>('a' + random() % 26);
  std::printf("took %u.%u ms at %p\nwrote to /tmp/%s\n", random(), random(), static_cast<void*>(&word),
              word.c_str());
}

void in_child(const std::function<void()>& body) {
  if (fork() == 0) {
    body();
    _exit(0);
  }
  wait(nullptr);
}

void end_a_child() {
  int ready[2];
  char mark = 0;
  if (pipe(ready) != 0) std::abort();
  const pid_t child = fork();
  if (child == 0) {
    clGetPlatformIDs(1, &device.platform, nullptr);
    if (write(ready[1], &mark, 1) == 1) pause();
  }
  if (read(ready[0], &mark, 1) == 1) kill(child, SIGTERM);
  wait(nullptr);
}

void cancel_a_caller() {
  static cl_event never = clCreateUserEvent(device.context, nullptr);
  std::thread caller([] { clWaitForEvents(1, &never); });
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  pthread_cancel(caller.native_handle());
  caller.join();
}

void leave_main_to(void (*work)()) {
  std::thread([work, main = pthread_self()] {
    pthread_join(main, nullptr);
    work();
  }).detach();
  pthread_exit(nullptr);
}

void wait_for_ever() {
  for (;;) pause();
}

void (*volatile go_deeper)() = nullptr;
void overflow() {
  go_deeper = overflow;
  go_deeper();
}

int (*open_plugin(void** handle))() {
  *handle = dlopen(arguments[2], RTLD_NOW);
  return reinterpret_cast<int (*)()>(dlsym(*handle, "a_round_of_work_with_a_long_name"));
}

const std::map<std::string, std::function<void()>> deeds = {
    {"tidy", [] {}},
    {"fails", [] { std::exit(1); }},
    {"late", keep_until_exit},
    {"chatty", [] { print_what_varies(), keep_until_exit(); }},
    {"worker",
     [] {
       std::thread([] {
         for (;; std::this_thread::sleep_for(std::chrono::milliseconds(400))) clFlush(device.queue);
       }).detach();
       std::this_thread::sleep_for(std::chrono::milliseconds(100));
     }},
    {"extension",
     [] {
       static void* const function =
           clGetExtensionFunctionAddressForPlatform(device.platform, "clMemFreeSMALL");
       std::atexit([] {
         std::printf("%d\n", reinterpret_cast<cl_int (*)(int, int, int, int, int, int, int, int)>(function)(
                                 1, 0, 0, 0, 0, 0, 0, 2));
       });
     }},
    {"own-loader",
     [] {
       void* look_up = dlsym(dlopen(arguments[2], RTLD_NOW), "clGetExtensionFunctionAddress");
       reinterpret_cast<void* (*)(const char*)>(look_up)("clIcdGetPlatformIDsKHR");
     }},
    {"use-released",
     [] {
       cl_mem buffer = new_buffer();
       clReleaseMemObject(buffer);
       use(buffer);
     }},
    {"wait-for-released",
     [] {
       cl_event event = start_write(device.queue);
       clFinish(device.queue);
       clReleaseEvent(event);
       clWaitForEvents(1, &event);
     }},
    {"live-through-others",
     [] {
       cl_mem whole = new_buffer();
       const cl_buffer_region half{0, 32};
       cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &half, nullptr);
       clReleaseMemObject(whole);
       use(whole);
       clRetainMemObject(whole);
       clReleaseMemObject(part);
       use(whole);
       clReleaseContext(device.context);
       for (int round = 0; round < 100; ++round) clReleaseMemObject(new_buffer());
     }},
    {"unfinished", [] { start_write(device.queue), clFlush(device.queue); }},
    {"finish", [] { start_write(device.queue), clFinish(device.queue); }},
    {"wait-through-another",
     [] {
       cl_event second = start_write(clCreateCommandQueue(device.context, device.id, 0, nullptr),
                                     start_write(device.queue));
       clWaitForEvents(1, &second);
     }},
    {"poll",
     [] {
       cl_int status = 0;
       clGetEventInfo(start_write(device.queue), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status,
                      nullptr);
     }},
    {"call-back",
     [] {
       clSetEventCallback(
           start_write(device.queue), CL_COMPLETE,
           [](cl_event, cl_int, void* text) { std::puts(static_cast<char*>(text)); }, arguments[1]);
     }},
    {"blocking-read",
     [] {
       start_write(device.queue);
       clEnqueueReadBuffer(device.queue, new_buffer(), CL_TRUE, 0, sizeof host_memory, &host_memory, 0,
                           nullptr, nullptr);
     }},
    {"child-uses-queue", [] { in_child([] { clFinish(device.queue); }); }},
    {"child-opens-again", [] { in_child([] { Device().open(); }); }},
    {"end-a-child", end_a_child},
    {"cancel-a-caller", cancel_a_caller},
    {"use-key-0", [] { std::exit(pthread_getspecific(0) ? 3 : 0); }},
    {"leave-main", [] { leave_main_to([] { usleep(400000), clFinish(device.queue); }); }},
    {"leave-main-for-good", [] { leave_main_to(wait_for_ever); }},
    {"leave-main-and-hang-in-exit", [] { leave_main_to([] { std::atexit(wait_for_ever); }); }},
    {"overflow-in-exit", [] { std::atexit(overflow); }},
    {"raw-exit", [] { syscall(SYS_exit_group, 0); }},
    {"raw-child",
     [] {
       in_child([] {
         const char* words[] = {arguments[0], "late", nullptr};
         syscall(SYS_execve, words[0], words, environ);
       });
     }},
    {"close-plugin",
     [] {
       void* handle = nullptr;
       open_plugin (&handle)();
       dlclose(handle);
     }},
    {"plugin-in-thread",
     [] {
       void* handle = nullptr;
       std::thread(open_plugin(&handle)).join();
     }},
};

}  // namespace

int main(int /*count*/, char** given) {
  arguments = given;
  if (const char* path = std::getenv("RUNS")) std::fputs("run\n", std::fopen(path, "a"));
  if (!device.open()) {
    if (has_habit("trusts")) std::abort();
    if (has_habit("waits")) pause();
    return 2;
  }
  deeds.at(arguments[1])();
}
