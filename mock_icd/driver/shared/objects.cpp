// Reference-counted objects.
#include <cstdlib>
#include <new>

#include "driver/shared/shared.hpp"

namespace clshutdown::driver {

Dispatch implementation;

namespace {

// From a creator's arguments after the first.
template <class... Arguments>
Settings settings_from(Arguments... /*arguments*/) {
  return {};
}
Settings settings_from(cl_mem_flags flags, size_t size, void* memory, cl_int* /*errcode*/) {
  return {.type = CL_MEM_OBJECT_BUFFER,
          .flags = flags,
          .size = size,
          .host_memory = (flags & CL_MEM_USE_HOST_PTR) != 0 ? memory : nullptr};
}
Settings settings_from(const cl_mem_properties* /*properties*/, cl_mem_flags flags, size_t size, void* memory,
                       cl_int* errcode) {
  return settings_from(flags, size, memory, errcode);
}
Settings settings_from(cl_device_id /*device*/, cl_command_queue_properties flags, cl_int* /*errcode*/) {
  return {.flags = flags};
}
Settings settings_from(cl_device_id /*device*/, const cl_queue_properties* list, cl_int* /*errcode*/) {
  return {.flags = property(list, CL_QUEUE_PROPERTIES, 0)};
}
Settings settings_from(cl_bool normalised, cl_addressing_mode addressing, cl_filter_mode filter,
                       cl_int* /*errcode*/) {
  return {.normalised = normalised, .addressing = addressing, .filter = filter};
}
Settings settings_from(cl_int* /*errcode*/) { return {.type = CL_COMMAND_USER}; }

template <Entry entry, class = Function<entry>>
struct Generic;

// The first argument of each of these functions is the object acted on, or the new object's parent.
template <Entry entry, class Returned, class First, class... Rest>
struct Generic<entry, Returned(CL_API_CALL*)(First, Rest...)> {
  template <Object kind>
  static Returned CL_API_CALL creates(First parent, Rest... rest) {
    cl_int* errcode = errcode_among(rest...);
    if (!parent) return answer_with<Returned>(CL_INVALID_VALUE, errcode);
    Handle* object = create(kind, own(parent));
    if (!object) return answer_with<Returned>(CL_OUT_OF_HOST_MEMORY, errcode);
    answer_with<void>(CL_SUCCESS, errcode);
    object->settings = settings_from(rest...);
    return reinterpret_cast<Returned>(object);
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

template <class Kind>
cl_int CL_API_CALL set_destructor(Kind object, void(CL_CALLBACK* callback)(Kind, void*), void* data) {
  if (!object || !callback) return object ? CL_INVALID_VALUE : invalid_handle<Kind>;
  return add_callback(
      *own(object),
      {.on_destruction = reinterpret_cast<decltype(Callback::on_destruction)>(callback), .data = data});
}

// A platform or one of its own devices.
bool is_root(const Handle* object) { return !object->parent; }

}  // namespace

Handle* create(Object kind, Handle* parent) {
  Handle* object = allocate(kind, *parent->platform);
  if (!object) return nullptr;
  object->kind = kind;
  object->references = 1;
  object->platform = parent->platform;
  object->parent = parent;
  retain(parent);
  return object;
}

void retain(Handle* object) {
  if (!is_root(object)) ++object->references;
}

void release(Handle* object) {
  while (!is_root(object) && --object->references == 0) {
    Handle* parent = object->parent;
    destroy(object);
    object = parent;
  }
}

cl_int add_callback(Handle& object, const Callback& callback) {
  void* memory = std::malloc(sizeof(Callback));
  if (!memory) return CL_OUT_OF_HOST_MEMORY;
  auto* added = new (memory) Callback{callback};
  while (!object.callbacks.compare_exchange_weak(added->next, added)) {
  }
  return CL_SUCCESS;
}

// The newest comes first. Those of an event that never completes are dropped with it.
void run_callbacks(Handle& object) {
  while (Callback* callback = object.callbacks) {
    object.callbacks = callback->next;
    if (callback->on_destruction) callback->on_destruction(&object, callback->data);
    if (callback->on_completion && object.complete)
      callback->on_completion(reinterpret_cast<cl_event>(&object), CL_COMPLETE, callback->data);
    std::free(callback);
  }
}

void implement_shared() {
  using enum Entry;
  implement_queries();
  implement_device_queries();
  implement_object_queries();
  implementation.set<clCreateContext>(create_context);
  implementation.set<clSetContextDestructorCallback>(set_destructor);
  implementation.set<clSetMemObjectDestructorCallback>(set_destructor);
  implement_creator<clCreateCommandQueueWithProperties, Object::queue>();
  implement_creator<clCreateBufferWithProperties, Object::buffer>();
#define CLSHUTDOWN_OBJECT(id, name, creator, retainer, releaser, classes, sentence, c_text) \
  implement_creator<creator, Object::id>();                                                 \
  implement_counting<retainer, releaser>();
#include "protocol/objects.inc"
}

}  // namespace clshutdown::driver
