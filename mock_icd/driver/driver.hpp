// The mock driver: a small OpenCL implementation whose traits come from the plan.
#pragma once

#include <atomic>

#include "protocol/opencl.hpp"
#include "protocol/probe.hpp"
#include "protocol/seeded_faults.hpp"
#include "protocol/workload.hpp"

namespace clshutdown::driver {

// Every kind of object. Children hold a reference to their parent, as in a real driver.
struct Handle : IcdObject {
  Object kind;
  std::atomic<int> references;
  Handle* platform;
  Handle* parent;

  Handle* buffer;   // a kernel's first argument, or what an event's launch writes to
  cl_uint rounds;   // likewise the second
  Handle* pending;  // a queue's unfinished launches, newest first
  Handle* blocker;  // the user event that a launch waits for
  bool complete;
  void(CL_CALLBACK* callback)(cl_event, cl_int, void*);
  void* callback_data;
  cl_uint contents[work_items];
};

inline Handle* own(void* handle) { return static_cast<Handle*>(handle); }

// lifetime.cpp
Module self();
bool has(DriverTrait trait);
bool statics_destroyed();
// A mock that stands in for a vendor's driver records nothing, so it is judged from outside as one would be.
template <class Fields>
void note(const Fields& fields) {
  if (!probe::plan()[self()].real) probe::record(self(), fields);
}

// tables.cpp
extern Dispatch implementation;
const Dispatch& icd_table();
void fill_tables();
// The entry point as a loader gets it, or null if this driver lacks it.
void* function_named(const char* name);

// platforms.cpp
void make_platforms();
void* extension_function(const char* name);

// objects.cpp
void implement_objects();
Handle* create(Object kind, Handle* parent);
void retain(Handle* object);
void release(Handle* object);
int live_contexts();

// queue.cpp
void implement_queue();
void drain(Handle* queue);
int pending_launches();

// faults.cpp
bool faulty(DriverFault fault);
void on_first_use();
void on_launch();
void on_release();
void on_statics_destroyed();

}  // namespace clshutdown::driver
