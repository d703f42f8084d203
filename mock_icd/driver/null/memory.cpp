// The bytes of memory objects, the making of buffers, and shared virtual memory. All memory begins as zeros.
#include "driver/null/null.hpp"

namespace clshutdown::driver {
namespace {

// The block's own address lies before what is handed out.
char* allocate_bytes(size_t size, size_t alignment = 0) {
  alignment = std::max<size_t>(alignment, 128);
  auto* block = static_cast<char*>(std::calloc(sizeof(void*) + alignment + size, 1));
  if (!block) return nullptr;
  char* bytes = block + sizeof(void*);
  bytes += alignment - reinterpret_cast<std::uintptr_t>(bytes) % alignment;
  std::memcpy(bytes - sizeof(void*), &block, sizeof(void*));
  return bytes;
}

void free_bytes(void* bytes) {
  if (bytes) std::free(static_cast<void**>(bytes)[-1]);
}

cl_mem CL_API_CALL buffer_with(cl_context context, const cl_mem_properties* properties, cl_mem_flags flags,
                               size_t size, void* host_memory, cl_int* errcode) {
  if (const cl_int code = check_memory(flags, size, host_memory)) return answer_with<cl_mem>(code, errcode);
  NullObject* buffer = make_memory(
      context, {.type = CL_MEM_OBJECT_BUFFER, .flags = flags, .size = size, .host_memory = host_memory});
  return deliver<cl_mem>(buffer, keep_properties(buffer, properties), errcode);
}

cl_mem CL_API_CALL plain_buffer(cl_context context, cl_mem_flags flags, size_t size, void* host_memory,
                                cl_int* errcode) {
  return buffer_with(context, nullptr, flags, size, host_memory, errcode);
}

cl_mem CL_API_CALL sub_buffer(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type type,
                              const void* region, cl_int* errcode) {
  const Settings& outer = own(buffer)->settings;
  if (outer.type != CL_MEM_OBJECT_BUFFER || own(buffer)->parent->kind == Object::buffer)
    return answer_with<cl_mem>(CL_INVALID_MEM_OBJECT, errcode);
  const auto* part = static_cast<const cl_buffer_region*>(region);
  if (type != CL_BUFFER_CREATE_TYPE_REGION || !part || part->origin > outer.size ||
      part->size > outer.size - part->origin)
    return answer_with<cl_mem>(CL_INVALID_VALUE, errcode);
  if (part->size == 0) return answer_with<cl_mem>(CL_INVALID_BUFFER_SIZE, errcode);
  return deliver<cl_mem>(
      make_memory(buffer,
                  {.type = CL_MEM_OBJECT_BUFFER, .flags = flags, .size = part->size, .origin = part->origin}),
      true, errcode);
}

void* CL_API_CALL svm_allocate(cl_context /*context*/, cl_svm_mem_flags /*flags*/, size_t size,
                               cl_uint alignment) {
  const bool is_valid = size != 0 && size <= largest_allocation && (alignment & (alignment - 1)) == 0;
  return is_valid ? allocate_bytes(size, alignment) : nullptr;
}

void CL_API_CALL svm_free(cl_context /*context*/, void* bytes) { free_bytes(bytes); }

using SvmFreer = void(CL_CALLBACK*)(cl_command_queue, cl_uint, void**, void*);

// The pointers follow it in the same block.
struct Freeing {
  cl_command_queue queue;
  cl_uint count;
  SvmFreer freer;
  void* data;
};

void CL_CALLBACK free_when_due(cl_event /*event*/, cl_int status, void* block) {
  auto* freeing = static_cast<Freeing*>(block);
  auto** pointers = reinterpret_cast<void**>(freeing + 1);
  if (status == CL_COMPLETE && freeing->freer)
    freeing->freer(freeing->queue, freeing->count, pointers, freeing->data);
  if (status == CL_COMPLETE && !freeing->freer) std::for_each_n(pointers, freeing->count, free_bytes);
  std::free(block);
}

cl_int CL_API_CALL svm_free_later(cl_command_queue queue, cl_uint count, void** pointers, SvmFreer freer,
                                  void* data, cl_uint waits, const cl_event* list, cl_event* event) {
  if ((count == 0) != !pointers) return CL_INVALID_VALUE;
  auto* freeing = static_cast<Freeing*>(std::malloc(sizeof(Freeing) + count * sizeof(void*)));
  if (!freeing) return CL_OUT_OF_HOST_MEMORY;
  *freeing = {queue, count, freer, data};
  std::copy_n(pointers, count, reinterpret_cast<void**>(freeing + 1));
  cl_event due = nullptr;
  cl_int code = submit({queue, CL_COMMAND_SVM_FREE, waits, list, &due});
  if (due) code = implementation.get<Entry::clSetEventCallback>()(due, CL_COMPLETE, free_when_due, freeing);
  if (code != CL_SUCCESS) std::free(freeing);
  if (event && code == CL_SUCCESS)
    *event = due;
  else if (due)
    release(own(due));
  return code;
}

// A child has those of its parent's flags that it does not set itself.
cl_mem_flags inherit(cl_mem_flags flags, cl_mem_flags outer) {
  for (const cl_mem_flags group : {CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY,
                                   CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS,
                                   CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR})
    if ((flags & group) == 0) flags |= outer & group;
  return flags;
}

}  // namespace

cl_int check_memory(cl_mem_flags flags, size_t size, const void* host_memory) {
  if (size == 0 || size > largest_allocation) return CL_INVALID_BUFFER_SIZE;
  return ((flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) == 0) == !host_memory ? CL_SUCCESS
                                                                                       : CL_INVALID_HOST_PTR;
}

NullObject* make_memory(void* parent, const Settings& settings) {
  NullObject* memory = make(Object::buffer, parent);
  if (!memory) return nullptr;
  Settings& kept = memory->settings = settings;
  if (own(parent)->kind == Object::buffer) {
    kept.flags = inherit(kept.flags, own(parent)->settings.flags);
    memory->bytes = whole(parent)->bytes + kept.origin;
  } else if ((kept.flags & CL_MEM_USE_HOST_PTR) != 0) {
    memory->bytes = static_cast<char*>(kept.host_memory);
  } else {
    memory->bytes = allocate_bytes(kept.size);
    memory->owns_bytes = true;
    if (!memory->bytes) {
      release(memory);
      return nullptr;
    }
    if (kept.host_memory) std::memcpy(memory->bytes, kept.host_memory, kept.size);
  }
  kept.host_memory = (kept.flags & CL_MEM_USE_HOST_PTR) != 0 ? memory->bytes : nullptr;
  const Lock lock;
  memory->link = &context_of(memory)->memory_objects;
  memory->next = *memory->link;
  if (memory->next) memory->next->link = &memory->next;
  return *memory->link = memory;
}

Handle* retain_memory_at(NullObject& context, const void* address) {
  if (!address) return nullptr;
  const Lock lock;
  NullObject* memory = context.memory_objects;
  while (memory && memory != address) memory = memory->next;
  // Another thread may have released it for good, and be about to take it out.
  for (int count = memory ? memory->references.load() : 0; count != 0;)
    if (memory->references.compare_exchange_weak(count, count + 1)) return memory;
  return nullptr;
}

void forget_memory(NullObject& memory) {
  if (memory.owns_bytes) free_bytes(memory.bytes);
  const Lock lock;
  if (memory.link) *memory.link = memory.next;
  if (memory.next) memory.next->link = memory.link;
}

void implement_memory() {
  using enum Entry;
  implementation.set<clCreateBuffer>(plain_buffer);
  implementation.set<clCreateBufferWithProperties>(buffer_with);
  implementation.set<clCreateSubBuffer>(sub_buffer);
  implementation.set<clSVMAlloc>(svm_allocate);
  implementation.set<clSVMFree>(svm_free);
  implementation.set<clEnqueueSVMFree>(svm_free_later);
}

}  // namespace clshutdown::driver
