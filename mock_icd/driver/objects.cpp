// Reference-counted objects.
#include <cstdlib>
#include <new>

#include "driver/driver.hpp"

namespace clshutdown::driver {
namespace {

std::atomic<int> contexts{0};

template <Entry entry, class = Function<entry>>
struct Generic;

// The first argument of each of these functions is the object acted on, or the new object's parent.
template <Entry entry, class Returned, class First, class... Rest>
struct Generic<entry, Returned(CL_API_CALL*)(First, Rest...)> {
  template <Object kind>
  static Returned CL_API_CALL creates(First parent, Rest... rest) {
    answer_with<void>(parent ? CL_SUCCESS : CL_INVALID_VALUE, errcode_among(rest...));
    return reinterpret_cast<Returned>(parent ? create(kind, own(parent)) : nullptr);
  }
  static cl_int CL_API_CALL retains(First object) {
    if (!object) return CL_INVALID_VALUE;
    retain(own(object));
    return CL_SUCCESS;
  }
  static cl_int CL_API_CALL releases(First object) {
    if (!object) return CL_INVALID_VALUE;
    on_release(*own(object));
    release(own(object));
    return CL_SUCCESS;
  }
};

// A context has no one parent among its arguments, and the driver lists its root objects.
template <Entry entry, Object kind>
void implement_creator() {
  if constexpr (kind != Object::context && !is(kind, ObjectClass::root))
    implementation.set<entry>(Generic<entry>::template creates<kind>);
}

template <Entry retainer, Entry releaser>
void implement_counting() {
  implementation.set<retainer>(Generic<retainer>::retains);
  implementation.set<releaser>(Generic<releaser>::releases);
}

cl_context CL_API_CALL create_context(const cl_context_properties* /*properties*/, cl_uint /*count*/,
                                      const cl_device_id* devices,
                                      void(CL_CALLBACK* /*notify*/)(const char*, const void*, size_t, void*),
                                      void* /*data*/, cl_int* errcode) {
  const bool valid = devices && devices[0];
  answer_with<void>(valid ? CL_SUCCESS : CL_INVALID_VALUE, errcode);
  return reinterpret_cast<cl_context>(valid ? create(Object::context, own(devices[0])) : nullptr);
}

bool is_root(const Handle* object) { return is(object->kind, ObjectClass::root); }

}  // namespace

Handle* create(Object kind, Handle* parent) {
  auto* object = new (std::malloc(sizeof(Handle))) Handle{};
  object->dispatch = icd_table(parent->platform->number, kind);
  if (kind != Object::event || !faulty(DriverFault::bare_events))
    object->dispatch_data = parent->platform->dispatch_data;
  object->kind = kind;
  object->references = 1;
  object->platform = parent->platform;
  object->parent = parent;
  retain(parent);
  ++probe::exchange().live_objects;
  if (kind == Object::context) ++contexts;
  return object;
}

void retain(Handle* object) {
  if (!is_root(object)) ++object->references;
}

void release(Handle* object) {
  while (!is_root(object) && --object->references == 0) {
    if (object->kind == Object::queue) drain(object);
    if (object->kind == Object::context) --contexts;
    note(ObjectDestroyed{object->kind});
    Handle* parent = object->parent;
    --probe::exchange().live_objects;
    std::free(object);
    object = parent;
  }
}

int live_contexts() { return contexts; }

void implement_objects() {
  using enum Entry;
  implementation.set<clCreateContext>(create_context);
  implement_creator<clCreateCommandQueueWithProperties, Object::queue>();
  implement_creator<clCreateBufferWithProperties, Object::buffer>();
#define CLSHUTDOWN_OBJECT(id, name, creator, retainer, releaser, classes, sentence, c_text) \
  implement_creator<creator, Object::id>();                                                 \
  implement_counting<retainer, releaser>();
#include "protocol/objects.inc"
}

}  // namespace clshutdown::driver
