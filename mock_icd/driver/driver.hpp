// The mock driver: a small OpenCL implementation whose traits come from the plan.
#pragma once

#include <atomic>

#include "faults/seeded_faults.hpp"
#include "protocol/opencl.hpp"
#include "protocol/probe.hpp"
#include "protocol/workload.hpp"

namespace clshutdown::driver {

struct Platform;

// Every kind of object. Children hold a reference to their parent, as in a real driver.
struct Handle : IcdObject {
  Object kind;
  std::atomic<int> references;
  Platform* platform;
  Handle* parent;

  Handle* buffer;   // a kernel's first argument, or what an event's launch writes to
  cl_uint rounds;   // likewise the second
  Handle* pending;  // a queue's unfinished launches, newest first
  Handle* blocker;  // the user event that a launch waits for
  bool complete;
  bool is_image;
  void(CL_CALLBACK* callback)(cl_event, cl_int, void*);
  void* callback_data;
  cl_uint contents[work_items];
};

// The second device has no compiler.
struct Platform : Handle {
  Handle devices[2];
  std::size_t number;  // which of the driver's platforms it is, or is an instance of
  int sets;
  bool is_destroyed;
};

inline Handle* own(void* handle) { return static_cast<Handle*>(handle); }

// lifetime.cpp
Module self();
bool has(DriverTrait trait);
bool statics_destroyed();
// Whether the scenario has this answer fail.
bool fails_now(Fallible what, bool disqualifies = false);
// A mock that stands in for a vendor's driver records nothing, so it is judged from outside as one would be.
template <class Fields>
void note(const Fields& fields) {
  if (!probe::plan()[self()].real) probe::record(self(), fields);
}

// tables.cpp
extern Dispatch implementation;
const Dispatch* icd_table(std::size_t platform, Object kind);
void fill_tables();
// The entry point as a loader gets it, or null if this driver lacks it. Each platform has functions of its
// own.
void* function_named(const char* name, std::optional<std::size_t> platform = {});

// platforms.cpp
void make_platforms();
void set_up(Platform& platform, std::size_t number);
// The first platform for null.
Platform& platform_of(cl_platform_id id);

// information.cpp
void implement_queries();
struct Suffix {
  char text[8];
};
Suffix suffix();

// instances.cpp
// Null if it is neither of the two functions.
void* instance_function(const char* name);

// objects.cpp
void implement_objects();
Handle* create(Object kind, Handle* parent);
void retain(Handle* object);
void release(Handle* object);
int live_contexts();

// queue.cpp
void implement_queue();
void drain(Handle* queue);
cl_event completed_event(cl_command_queue queue);
int pending_launches();

// object_queries.cpp
void implement_object_queries();

// extras.cpp
void implement_extras();
// Null unless it is a function of cl_khr_command_buffer.
void* command_buffer_function(const char* name);

// faults.cpp
bool faulty(DriverFault fault);
void on_first_use();
void on_launch();
// Returns false if the caller is to be told that there is no device.
bool on_device_query();
cl_int on_build();
void on_unload_compiler();
void on_release(const Handle& object);
void on_statics_destroyed();

}  // namespace clshutdown::driver
