// The model loader: a small ICD loader that deinitialises. It knows nothing of the probe or the plan,
// and works in any program. docs/architecture.md explains its choices.
#pragma once

#include <atomic>

#include "faults/seeded_faults.hpp"
#include "protocol/opencl.hpp"

namespace clshutdown::model {

struct Driver {
  void* library;
  Function<Entry::clGetExtensionFunctionAddress> look_up;
  IcdGetFunction get_function;
  IcdSetData set_data;
  IcdCreateInstance create_instance;
  IcdDestroyInstance destroy_instance;
  bool unloadable;
  Driver* next;
};

struct Platform {
  Dispatch table;  // of an ICD2 platform. It comes first, where other loaders expect it in dispatch data.
  cl_platform_id id;
  const Dispatch* tags;
  Driver* driver;
  bool is_instance;
  bool data_accepted;
  const void* data;  // what the driver was given: this record, or what another loader had put there
  char suffix[32];
  Platform* next;
};

struct Layer {
  Dispatch table;
  void* library;
  DeinitLayer deinitialise;
  Layer* below;
};

// Nothing here has a destructor, so the state is valid for as long as the loader is mapped.
struct State {
  Driver* drivers;
  Platform* platforms;
  Layer* top_layer;
  bool legacy_termination;
  bool keeps_libraries;
  bool traces;
  std::atomic<bool> ended;
};
extern State state;

// lifetime.cpp
bool faulty(LoaderFault fault);
void trace(const char* what, const char* name);
void initialise();
void deinitialise(bool process_exiting);

// drivers.cpp
// Returns false if the library is no usable driver.
bool add_driver(const char* name);
void free_platforms();
void release_drivers(bool unload);

// layers.cpp
void add_layer(const char* name);
void end_layers();
void release_layers(bool unload);

// routing.cpp
const Dispatch& routing_table();
void fill_icd2_table(Platform& platform);

// linux/ or windows/
void for_each_driver_name(bool (*visit)(const char*));
void for_each_layer_name(bool (*visit)(const char*));
void* load_library(const char* name);
void unload_library(void* library);
void* find_symbol(void* library, const char* name);
void pin_self();
void leak_handle();
// A layer has one table to pass calls to, so it can serve one loader. Copies of this loader share no memory,
// so the one that has the layers holds a lock of the system's. Returns false if another copy does.
bool claim_layers();
void give_up_layers();
// Call it once the drivers and layers have registered their exit handlers, so that this one runs first.
void watch_for_exit();
// The variable's value, or "" if it is unset.
void read_variable(const char* name, char (&value)[64]);
void write_variable(const char* name, const char* value);
unsigned long thread_id();
void lock();
void unlock();

}  // namespace clshutdown::model
