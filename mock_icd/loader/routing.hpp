// Sends a call to the driver that owns its object.
#pragma once

#include "loader/loader.hpp"

namespace clshutdown::model {

// Null if no driver of ours owns the object.
const Dispatch* table_of(const void* object);

cl_int list_platforms(cl_uint capacity, cl_platform_id* out, cl_uint* count);
// Null unless it is a function of the loader itself.
void* own_function(const char* name);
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
template <class Handle>
Owner owner_of(Handle object) {
  static_assert(invalid_handle<Handle> != 0);
  return {object, faulty(LoaderFault::accepts_null_objects) ? CL_SUCCESS : invalid_handle<Handle>};
}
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
      if constexpr (entry == Entry::clGetExtensionFunctionAddressForPlatform) {
        const char* name = [](auto, const char* second) { return second; }(arguments...);
        if (is_hidden(name)) return nullptr;
        if (void* own = own_function(name)) return own;
      }
      if constexpr (entry == Entry::clReleaseKernel)
        if (faulty(LoaderFault::swallows_releases)) return CL_SUCCESS;
      if constexpr (entry == Entry::clCreateKernel)
        if (faulty(LoaderFault::refuses_valid_calls))
          return answer_with<Returned>(CL_INVALID_OPERATION, errcode_among(arguments...));
      const Owner owner = find_owner<entry>(arguments...);
      const Dispatch* table = owner.object ? table_of(owner.object) : nullptr;
      if (!table) return answer_with<Returned>(owner.error, errcode_among(arguments...));
      const auto function = table->get<entry>();
      if (!function && !faulty(LoaderFault::calls_missing_entries)) return missing(arguments...);
      return hidden_from_optimiser(function)(arguments...);
    }
  }

  static Returned late(Parameters... arguments) {
    const bool fakes = faulty(LoaderFault::fakes_late_success) ||
                       (faulty(LoaderFault::forgets_one_entry) && entry == Entry::clSetKernelExecInfo);
    return answer_with<Returned>(
        fakes ? CL_SUCCESS : CL_INVALID_OPERATION,
        faulty(LoaderFault::leaves_errcode_unset) ? nullptr : errcode_among(arguments...));
  }

  static Returned CL_API_CALL from_client(Parameters... arguments) {
    if (entry != Entry::clCreateContextFromType || !faulty(LoaderFault::forgets_to_start)) initialise();
    if (state.ended) return late(arguments...);
    return state.top_layer ? state.top_layer->table.get<entry>()(arguments...) : to_driver(arguments...);
  }
};

}  // namespace clshutdown::model
