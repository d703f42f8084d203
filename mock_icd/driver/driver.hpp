// The mock driver: a small OpenCL implementation whose traits come from the plan.
#pragma once

#include <atomic>

#include "faults/seeded_faults.hpp"
#include "protocol/opencl.hpp"
#include "protocol/probe.hpp"
#include "protocol/workload.hpp"

namespace clshutdown::driver {

struct Platform;

// What an object was made with, which its queries give back.
struct Settings {
  cl_uint type;       // of a memory object, or of an event's command
  cl_bitfield flags;  // of a memory object or a queue; an event has its queue's
  size_t size;
  size_t origin;
  void* host_memory;
  cl_image_format format;
  size_t width;  // of a pipe, the size of a packet
  size_t height;
  cl_bool normalised;
  cl_addressing_mode addressing;
  cl_filter_mode filter;
};

struct Handle;

// An event's is called when it completes, and any other when its object is destroyed.
struct Callback {
  void(CL_CALLBACK* on_completion)(cl_event, cl_int, void*);
  void(CL_CALLBACK* on_destruction)(Handle*, void*);
  void* data;
  Callback* next;
};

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
  Handle* queue;    // an event's, which it does not keep alive
  bool complete;
  Settings settings;
  Callback* callbacks;
  cl_uint contents[work_items];
};

// The second device has no compiler.
struct Platform : Handle {
  Handle devices[2];
  std::size_t number;  // which of the driver's platforms it is, or is an instance of
  int sets;
  bool is_destroyed;
};

inline constexpr size_t largest_group = 1024;
// Each image has four channels of a byte.
inline constexpr size_t pixel_size = 4;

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
bool is_opencl_1_2();
// Answers a query ending in _WITH_VERSION from the list of names that its twin gives.
cl_int answer_with_versions(std::string_view names, const InfoRequest& request);
cl_device_type device_type();
struct Suffix {
  char text[8];
};
Suffix suffix();

// device_queries.cpp
void implement_device_queries();

// instances.cpp
// Null if it is neither of the two functions.
void* instance_function(const char* name);

// objects.cpp
void implement_objects();
Handle* create(Object kind, Handle* parent);
void retain(Handle* object);
void release(Handle* object);
int live_contexts();
void add_callback(Handle& object, const Callback& callback);
void run_callbacks(Handle& object);

// queue.cpp
void implement_queue();
void drain(Handle* queue);
// Gives the event of a command that has nothing more to do, if the caller wants one.
void give_event(cl_command_queue queue, Entry command, cl_event* out);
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
