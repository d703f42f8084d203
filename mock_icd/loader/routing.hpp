// Sends a call to the driver that owns its object.
#pragma once

#include "loader/loader.hpp"

namespace clshutdown::model {

// Null if no driver of ours owns the object.
const Dispatch* table_of(const void* object);

cl_int list_platforms(cl_uint capacity, cl_platform_id* out, cl_uint* count);
void* extension_function(const char* name);
bool is_hidden(const char* name);
const void* context_owner(const cl_context_properties* properties);

// The object that decides where a call goes, and the error if there is none.
struct Owner {
  const void* object;
  cl_int error;
};

inline Owner owner_of(cl_platform_id platform) {
  return {platform ? platform : context_owner(nullptr), CL_INVALID_PLATFORM};
}
inline Owner owner_of(cl_device_id device) { return {device, CL_INVALID_DEVICE}; }
inline Owner owner_of(cl_context context) { return {context, CL_INVALID_CONTEXT}; }
inline Owner owner_of(cl_command_queue queue) { return {queue, CL_INVALID_COMMAND_QUEUE}; }
inline Owner owner_of(cl_mem memory) { return {memory, CL_INVALID_MEM_OBJECT}; }
inline Owner owner_of(cl_program program) { return {program, CL_INVALID_PROGRAM}; }
inline Owner owner_of(cl_kernel kernel) { return {kernel, CL_INVALID_KERNEL}; }
inline Owner owner_of(cl_event event) { return {event, CL_INVALID_EVENT}; }
inline Owner owner_of(cl_sampler sampler) { return {sampler, CL_INVALID_SAMPLER}; }
inline Owner owner_of(const cl_context_properties* properties) {
  return {context_owner(properties), CL_INVALID_PLATFORM};
}

template <Entry entry, class First, class... Rest>
Owner find_owner(First first, Rest... rest) {
  if constexpr (entry == Entry::clCreateContext)
    return [](cl_uint count, const cl_device_id* devices, auto...) {
      return count != 0 && devices ? owner_of(devices[0]) : Owner{nullptr, CL_INVALID_VALUE};
    }(rest...);
  else if constexpr (entry == Entry::clWaitForEvents)
    return [&](const cl_event* events) {
      return first != 0 && events ? owner_of(events[0]) : Owner{nullptr, CL_INVALID_VALUE};
    }(rest...);
  else
    return owner_of(first);
}

template <Entry entry, class = Function<entry>>
struct Route;

template <Entry entry, class Returned, class... Parameters>
struct Route<entry, Returned(CL_API_CALL*)(Parameters...)> {
  // What stands in an ICD2 table for an entry point that the driver lacks.
  static Returned CL_API_CALL missing(Parameters... arguments) {
    return answer_with<Returned>(faulty(LoaderFault::stub_succeeds) ? CL_SUCCESS : CL_INVALID_OPERATION,
                                 errcode_among(arguments...));
  }

  static Returned CL_API_CALL to_driver(Parameters... arguments) {
    if constexpr (entry == Entry::clGetPlatformIDs) {
      return list_platforms(arguments...);
    } else if constexpr (entry == Entry::clGetExtensionFunctionAddress) {
      return extension_function(arguments...);
    } else if constexpr (entry == Entry::clUnloadCompiler) {
      return CL_SUCCESS;
    } else {
      if constexpr (entry == Entry::clGetExtensionFunctionAddressForPlatform)
        if ([](auto, const char* name) { return is_hidden(name); }(arguments...)) return nullptr;
      if constexpr (entry == Entry::clReleaseKernel)
        if (faulty(LoaderFault::swallows_releases)) return CL_SUCCESS;
      if constexpr (entry == Entry::clCreateKernel)
        if (faulty(LoaderFault::refuses_valid_calls))
          return answer_with<Returned>(CL_INVALID_OPERATION, errcode_among(arguments...));
      const Owner owner = find_owner<entry>(arguments...);
      const Dispatch* table = owner.object ? table_of(owner.object) : nullptr;
      if (!table) return answer_with<Returned>(owner.error, errcode_among(arguments...));
      const auto function = table->get<entry>();
      return function || faulty(LoaderFault::calls_missing_entries) ? function(arguments...)
                                                                    : missing(arguments...);
    }
  }

  static Returned late(Parameters... arguments) {
    const bool fakes = faulty(LoaderFault::fakes_late_success) ||
                       (faulty(LoaderFault::forgets_one_entry) && entry == Entry::clSetKernelExecInfo);
    return answer_with<Returned>(
        fakes ? CL_SUCCESS : CL_INVALID_OPERATION,
        faulty(LoaderFault::leaves_errcode_unset) ? nullptr : errcode_among(arguments...));
  }

  static Returned from_client(Parameters... arguments) {
    initialise();
    if (state.ended) return late(arguments...);
    return state.top_layer ? state.top_layer->table.get<entry>()(arguments...) : to_driver(arguments...);
  }
};

}  // namespace clshutdown::model
