// A library with one habit, which is mostly a bad one.
#include <atomic>
#include <chrono>
#include <cstdio>
#include <mutex>
#include <thread>

#include "device.hpp"

namespace {

std::atomic<bool> stops{false};
void* volatile lost = nullptr;

void (*volatile go_deeper)() = nullptr;
void overflow() {
  go_deeper = overflow;
  go_deeper();
}

struct Cache {
  Device device;
  std::thread worker;
  std::mutex lock;

  ~Cache() {
    stops = true;
    if (worker.joinable()) worker.join();
    const cl_int code = device.context ? device.close() : CL_SUCCESS;
    if (has_habit("aborts")) std::abort();
    if (has_habit("overflows")) overflow();
    if (has_habit("deadlocks")) lock.lock(), lock.lock();
    if (code != CL_SUCCESS && has_habit("complains")) std::printf("the cache could not be emptied\n");
  }
} cache;

struct PerThread {
  Device device;

  ~PerThread() {
    device.close();
    if (has_habit("thread-aborts")) std::abort();
  }
};

}  // namespace

extern "C" int a_round_of_work_with_a_long_name() {
  if (has_habit("fails")) return 5;
  if (has_habit("leaks")) lost = new int;
  if (has_habit("joins") && !cache.worker.joinable())
    cache.worker = std::thread([] {
      while (!stops) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    });
  if (has_habit("thread-aborts") || has_habit("thread-releases")) {
    static thread_local PerThread own;
    return own.device.context || own.device.open() ? 0 : 1;
  }
  if (has_habit("caches") || has_habit("complains") || has_habit("aborts"))
    return cache.device.context || cache.device.open() ? 0 : 1;
  Device device;
  return device.open() ? device.close() : 1;
}
