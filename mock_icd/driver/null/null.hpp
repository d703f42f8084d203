// The null device: a driver that stands alone, accepts every program, and runs no kernel.
//
// It has no thread, no handler and no static with a destructor, so it answers alike at any point of an
// ending.
#pragma once

#include <cstdlib>
#include <span>

#include "driver/shared/shared.hpp"

namespace clshutdown::driver {

// A list on the C heap. A container would bring in the C++ library, whose memory pool is lost at each
// unloading.
template <class Element>
class List {
 public:
  List() = default;
  List(const List&) = delete;
  List& operator=(const List&) = delete;
  ~List() { std::free(elements); }

  // Returns false if there is no memory.
  bool append(const Element* more, size_t count) {
    if (count == 0) return true;
    void* grown = std::realloc(elements, (length + count) * sizeof(Element[1]));
    if (!grown) return false;
    elements = static_cast<Element*>(grown);
    std::copy_n(more, count, elements + length);
    length += count;
    return true;
  }
  bool append(const Element& one) { return append(&one, 1); }
  void clear() { length = 0; }

  Element* begin() const { return elements; }
  Element* end() const { return elements + length; }
  size_t size() const { return length; }
  cl_int answer(const InfoRequest& request) const {
    return length == 0 ? request.bytes("", 0) : request.bytes(elements, length * sizeof(Element[1]));
  }

 private:
  Element* elements = nullptr;
  size_t length = 0;
};

// Bytes, rows and slices.
using Extent = std::array<size_t, 3>;

// One side of a transfer.
struct Rows {
  char* start;
  size_t row_pitch;
  size_t slice_pitch;
};

// All that a command ever does. With a pattern it fills, and otherwise it copies.
struct Transfer {
  Rows to;
  Rows from;
  Extent region;
  size_t pattern_size;
  char pattern[128];
};

struct NullObject : Handle {
  List<char> properties;
  List<char> text;  // a kernel's name, or what a program was made from
  List<char> options;
  List<Handle*> held;  // the events and memory objects that a command keeps alive until it has ended
  // A context's memory objects form one chain, and its blocked commands another.
  NullObject* next;

  // A context.
  NullObject* memory_objects;
  NullObject* blocked;

  // A memory object.
  char* bytes;
  bool owns_bytes;
  size_t depth;
  size_t layers;
  size_t slice_pitch;
  NullObject** link;  // what points at it in the chain
  std::atomic<int> mappings;

  // A program, which is otherwise a binary.
  bool is_source;
  bool is_il;

  // A kernel. For each argument, its value if that could be a memory object.
  List<const void*> arguments;

  // An event.
  std::atomic<cl_int> status{CL_SUBMITTED};
  bool follows_all;  // it waits for all that is before it, also in a queue that is out of order
  Transfer transfer;
};

inline NullObject* whole(void* handle) { return static_cast<NullObject*>(own(handle)); }

inline NullObject* context_of(Handle* object) {
  while (object->kind != Object::context) object = object->parent;
  return whole(object);
}

inline NullObject* make(Object kind, void* parent) { return whole(create(kind, own(parent))); }

// Hands a new object to its creator's caller, unless memory ran out for it or for a part of it.
template <class Returned>
Returned deliver(NullObject* object, bool is_whole, cl_int* errcode) {
  if (object && !is_whole) release(object);
  if (!object || !is_whole) return answer_with<Returned>(CL_OUT_OF_HOST_MEMORY, errcode);
  answer_with<void>(CL_SUCCESS, errcode);
  return reinterpret_cast<Returned>(static_cast<Handle*>(object));
}

template <class Property>
bool keep_properties(NullObject* object, const Property* list) {
  if (!object || !list) return true;
  size_t count = 0;
  while (list[count] != 0) count += 2;
  return object->properties.append(reinterpret_cast<const char*>(list), (count + 1) * sizeof(Property));
}

inline constexpr size_t largest_allocation = size_t{1} << 30U;

// linux.cpp and windows.cpp
// A number that is never zero, and changes when the process loses its other threads: in a forked child, and
// when Windows ends it.
unsigned long generation();
void pause_briefly();
// Empty if it is not set. The text may lie in the room.
std::string_view variable(const char* name, std::span<char> room);

// commands.cpp
// Guards the chains, and the status and callbacks of events. No callback runs under it.
class Lock {
 public:
  Lock();
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;
  ~Lock();
};
struct Submission {
  cl_command_queue queue;
  cl_command_type type;
  cl_uint waits;
  const cl_event* wait_list;
  cl_event* event;
  cl_bool blocks;
};
cl_int submit(const Submission& submission, const Transfer& transfer = {},
              std::initializer_list<cl_mem> used = {});
void implement_commands();

// contexts.cpp
void implement_contexts();

// memory.cpp
void implement_memory();
// If the parent is a memory object, the new one has its bytes from `settings.origin` on.
NullObject* make_memory(void* parent, const Settings& settings);
cl_int check_memory(cl_mem_flags flags, size_t size, const void* host_memory);
// The memory object at that address with a reference for the caller, or null if the context has none there.
Handle* retain_memory_at(NullObject& context, const void* address);
void forget_memory(NullObject& memory);

// transfers.cpp
void implement_transfers();
// Where a region lies in a buffer or in the host's memory. A pitch of zero means no padding. The start is
// null if the region does not fit.
Rows rows_in(cl_mem buffer, const Extent& region, const Extent& origin, size_t row_pitch = 0,
             size_t slice_pitch = 0);
Rows rows_at(const void* memory, const Extent& region, const Extent& origin = {}, size_t row_pitch = 0,
             size_t slice_pitch = 0);
cl_int copy(const Submission& submission, const Rows& to, const Rows& from, const Extent& region,
            std::initializer_list<cl_mem> used);
cl_int fill(const Submission& submission, const Rows& to, const void* pattern, size_t pattern_size,
            const Extent& region, std::initializer_list<cl_mem> used);
void* map(const Submission& submission, cl_mem memory, const Rows& place, cl_int* errcode);
void carry_out(const Transfer& transfer);

// images.cpp
void implement_images();

// programs.cpp
void implement_programs();
std::optional<cl_int> answer_of_program(const NullObject& object, cl_uint name, const InfoRequest& request);

// signatures.cpp
struct KernelSignature {
  std::string_view name;
  cl_uint arguments;
  bool is_certain;  // otherwise it is a function without a result, which a macro may have made a kernel
};
// Reads OpenCL C or SPIR-V, and lists each name once. Returns false if there is no memory.
bool find_kernels(std::string_view code, List<KernelSignature>& found);

}  // namespace clshutdown::driver
