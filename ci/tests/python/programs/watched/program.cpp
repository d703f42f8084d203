// A program that knows nothing of the suite. Each argument is one thing that it does, in order.
#include <CL/cl.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <map>
#include <string>
#include <vector>
#ifndef _WIN32
#include <dlfcn.h>
#include <err.h>
#include <semaphore.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <thread>
#endif

extern "C" void fill_cache(cl_context context);

namespace {

char** arguments;
cl_device_id device;

cl_context context() {
  static cl_context only = [] {
    cl_platform_id platform = nullptr;
    clGetPlatformIDs(1, &platform, nullptr);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
    return clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  }();
  return only;
}

cl_mem make_buffer() { return clCreateBuffer(context(), 0, 64, nullptr, nullptr); }

struct Holder {
  ~Holder() {
    for (cl_mem buffer : buffers) clReleaseMemObject(buffer);
  }
  std::vector<cl_mem> buffers;
};
Holder global;
cl_mem for_handler;
cl_mem for_destructor_function;

__attribute__((destructor)) void release_in_destructor_function() {
  if (for_destructor_function) clReleaseMemObject(for_destructor_function);
}

void forget_two_buffers() {
  for (int count = 0; count < 2; ++count) {
    cl_mem buffer = make_buffer();
    clRetainMemObject(buffer);
    clReleaseMemObject(buffer);
  }
}

void make_calls(long count) {
  cl_command_queue queue = clCreateCommandQueue(context(), device, 0, nullptr);
  for (cl_event event = nullptr; count > 0; count -= 2) {
    clEnqueueMarker(queue, &event);
    clReleaseEvent(event);
  }
  clReleaseCommandQueue(queue);
}

void crash() { *static_cast<volatile int*>(std::getenv("NO_SUCH_VARIABLE") ? std::malloc(4) : nullptr) = 1; }

#ifndef _WIN32
// The rest of the arguments are the child's.
void start_child(const std::string& way) {
  if (way == "fork") {
    if (fork() == 0) return;
  } else if (way == "spawn") {
    pid_t child = 0;
    char* no_variables[] = {nullptr};
    char** variables = std::getenv("OCL_ICD_VENDORS") ? environ : no_variables;
    posix_spawn(&child, *arguments, nullptr, nullptr, arguments, variables);
  } else if (way == "execl") {
    execl(arguments[0], arguments[0], arguments[1], nullptr);
  } else if (way == "popen") {
    pclose(popen(*arguments, "w"));
  }
  wait(nullptr);
  _exit(0);
}

void call_closed_loader() {
  void* loader = dlopen(*arguments++, RTLD_NOW);
  auto* list = reinterpret_cast<decltype(&clGetPlatformIDs)>(dlsym(loader, "clGetPlatformIDs"));
  cl_uint count = 0;
  list(0, nullptr, &count);
  dlclose(loader);
  list(0, nullptr, &count);
}

void leave_thread_in_a_call() {
  cl_command_queue queue = clCreateCommandQueue(context(), device, 0, nullptr);
  std::thread([queue] { clFinish(queue); }).detach();
  while (!std::getenv("SMALL_DRIVER_WAITS")) usleep(1000);
}

sem_t request;

// It says so before it waits, and again when SIGTERM has woken it.
template <bool in_pause>
void await_sigterm() {
  sem_init(&request, 0, 0);
  std::signal(SIGTERM, [](int /*signal*/) { sem_post(&request); });
  std::puts("ready");
  std::fflush(stdout);
  if (in_pause) pause();
  while (!in_pause && sem_wait(&request) != 0) continue;
  std::puts("saved");
  std::fflush(stdout);
}

void show_surroundings() {
  for (char** variable = environ; *variable; ++variable) std::puts(*variable);
  for (int descriptor = 0; descriptor < 64; ++descriptor)
    if (lseek(descriptor, 0, SEEK_CUR) >= 0 || errno != EBADF) std::printf("descriptor %d\n", descriptor);
  for (int signal = 1; signal < NSIG; ++signal)
    if (struct sigaction action{}; sigaction(signal, nullptr, &action) == 0 && action.sa_handler != SIG_DFL)
      std::printf("signal %d\n", signal);
  for (int letter = 0; (letter = std::getchar()) != EOF;) std::putchar(letter);
}
#endif

}  // namespace

int main(int /*count*/, char** given) {
  const auto number = [] { return std::strtol(*arguments++, nullptr, 10); };
  const std::map<std::string, std::function<void()>> deeds = {
      {"tidy", [] { clReleaseContext(context()); }},
      {"cache", [] { fill_cache(context()); }},
      {"global", [] { global.buffers.push_back(make_buffer()); }},
      {"many",
       [&] {
         for (long left = number(); left > 0; --left) global.buffers.push_back(make_buffer());
       }},
      {"twice", [] { global.buffers.resize(2, make_buffer()); }},
      {"static", [] { static const Holder local{{make_buffer()}}; }},
      {"thread-local", [] { static thread_local const Holder own{{make_buffer()}}; }},
      {"atexit",
       [] {
         for_handler = make_buffer();
         std::atexit([] { clReleaseMemObject(for_handler); });
       }},
      {"destructor", [] { for_destructor_function = make_buffer(); }},
      {"forget", forget_two_buffers},
      {"calls", [&] { make_calls(number()); }},
      {"crash", crash},
      {"crash-at-exit", [] { std::atexit(crash); }},
      {"exit", [&] { std::exit(static_cast<int>(number())); }},
      {"_exit", [&] { std::_Exit(static_cast<int>(number())); }},
      {"system", [] { std::system(*arguments++); }},
#ifndef _WIN32
      {"errx", [] { errx(4, "it gives up"); }},
      {"child", [] { start_child(*arguments++); }},
      {"closed", call_closed_loader},
      {"thread", leave_thread_in_a_call},
      {"show", show_surroundings},
      {"sem-wait-at-exit", [] { std::atexit(await_sigterm<false>); }},
      {"pause-at-exit", [] { std::atexit(await_sigterm<true>); }},
      {"handle-sigterm", [] { std::signal(SIGTERM, [](int /*signal*/) {}); }},
      {"pause",
       [] {
         std::puts("ready");
         std::fflush(stdout);
         pause();
       }},
#endif
  };
  for (arguments = given + 1; *arguments;) deeds.at (*arguments++)();
}
