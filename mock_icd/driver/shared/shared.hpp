// What the mock driver and the null device have in common: objects, their references and their queries.
#pragma once

#include <atomic>
#include <optional>

#include "protocol/object.hpp"
#include "protocol/opencl.hpp"
#include "protocol/trait.hpp"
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
  size_t pixel_size;
  size_t row_pitch;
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
  cl_int status;  // the one that an event's waits for, on the null device
  Callback* next;
};

// Every kind of object. Children hold a reference to their parent, as in a real driver.
struct Handle : IcdObject {
  Object kind;
  std::atomic<int> references;
  Platform* platform;
  Handle* parent;

  Handle* queue;  // an event's, which the mock driver does not keep alive
  std::atomic<bool> complete;
  Settings settings;
  std::atomic<Callback*> callbacks;

  // The mock driver's one kernel.
  Handle* buffer;   // a kernel's first argument, or what an event's launch writes to
  cl_uint rounds;   // likewise the second
  Handle* pending;  // a queue's unfinished launches, newest first
  Handle* blocker;  // the user event that a launch waits for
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

inline Handle* own(void* handle) { return static_cast<Handle*>(handle); }

// The value of a name in a list of properties.
template <class Property>
Property property(const Property* list, cl_uint name, std::type_identity_t<Property> otherwise) {
  for (; list && list[0] != 0; list += 2)
    if (list[0] == name) return list[1];
  return otherwise;
}

// objects.cpp
extern Dispatch implementation;
// Fills in the entry points of this folder. A driver adds its own, and may replace these.
void implement_shared();
// Null if there is no memory.
Handle* create(Object kind, Handle* parent);
void retain(Handle* object);
void release(Handle* object);
cl_int add_callback(Handle& object, const Callback& callback);
void run_callbacks(Handle& object);

// information.cpp
void implement_queries();
bool is_opencl_1_2();
// Answers a query ending in _WITH_VERSION from the list of names that its twin gives.
cl_int answer_with_versions(std::string_view names, const InfoRequest& request);

// device_queries.cpp
void implement_device_queries();

// object_queries.cpp
void implement_object_queries();

// Each of the two drivers defines the rest.
struct Identity {
  const char* platform;
  const char* vendor;
  const char* device;
  const char* version;
  const char* language;
  const char* platform_extension;
  const char* device_extensions;
};
extern const Identity identity;
struct Suffix {
  char text[8];
};
Suffix suffix();
bool has(DriverTrait trait);
cl_device_type device_type();
// The first platform for null.
Platform& platform_of(cl_platform_id id);
// It is asked first of a device or an object, and gives nothing to leave the query to this folder.
std::optional<cl_int> own_answer(const Handle& object, cl_uint name, const InfoRequest& request);

// A blank object with its dispatch table, or null.
Handle* allocate(Object kind, const Platform& platform);
// Runs the callbacks of an object that has lost its last reference, and frees it.
void destroy(Handle* object);
void on_release(const Handle& object);
void on_unloadable_query();
// Returns false if the caller is to be told that there is no device.
bool on_device_query();

}  // namespace clshutdown::driver
