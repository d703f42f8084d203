#include "loader/routing.hpp"

namespace clshutdown::model {
namespace {

using enum LoaderFault;

Dispatch routes;

cl_int CL_API_CALL loader_info(cl_uint name, size_t capacity, void* out, size_t* size) {
  const InfoRequest request{capacity, out, size};
  switch (name) {
    case 1: return request.text("OpenCL 3.1");
    case loader_info_version: return request.text(CLSHUTDOWN_VERSION);
    case loader_info_name: return request.text("clshutdown model loader");
    case 4: return request.text("clshutdown");
    default: return CL_INVALID_VALUE;
  }
}

}  // namespace

// Dispatch data is compared and never followed: a second loader may have replaced it and since gone.
const Dispatch* table_of(const void* object) {
  const IcdObject& icd = icd_object(object);
  if (!icd.dispatch->tagged(Entry::clGetPlatformIDs)) return icd.dispatch;
  const Platform* found = nullptr;
  for (const Platform* platform = state.platforms; platform; platform = platform->next) {
    if (platform->tags != icd.dispatch) continue;
    if (!found || icd.dispatch_data == platform->data ||
        icd.dispatch_data == icd_object(platform->id).dispatch_data)
      found = platform;
    if (icd.dispatch_data == platform->data) break;
  }
  // Some drivers give each kind of object a table of its own.
  for (const Platform* platform = state.platforms; platform && !found; platform = platform->next)
    if (platform->tags &&
        (icd.dispatch_data == platform->data || icd.dispatch_data == icd_object(platform->id).dispatch_data))
      found = platform;
  if (faulty(trusts_dispatch_data) || (faulty(ignores_refused_set) && found && !found->data_accepted))
    return static_cast<const Dispatch*>(icd.dispatch_data);
  if (faulty(refuses_foreign_data) && found && icd.dispatch_data != found->data) return nullptr;
  return found ? &found->table : nullptr;
}

cl_int list_platforms(cl_uint capacity, cl_platform_id* out, cl_uint* count) {
  if ((out && capacity == 0) || (!out && !count)) return CL_INVALID_VALUE;
  cl_uint found = 0;
  for (const Platform* platform = state.platforms; platform; platform = platform->next, ++found)
    if (out && (found < capacity || faulty(overfills_platform_list))) out[found] = platform->id;
  if (count) *count = found;
  return found != 0 || faulty(succeeds_without_platforms) ? CL_SUCCESS : platform_not_found;
}

bool is_hidden(const char* name) {
  return !name || (std::strncmp(name, "clIcd", 5) == 0 && !faulty(hands_out_icd_functions));
}

void* own_function(const char* name) {
#define CLSHUTDOWN_ENTRY(slot, since, result, type, function, parameters, arguments)                \
  if constexpr (info_of(Entry::function).is_extension() || is_gl_sharing(info_of(Entry::function))) \
    if (same(name, #function)) return reinterpret_cast<void*>(Route<Entry::function>::from_client);
#include "dispatch_entries.inc"
  return same(name, loader_info_function_name) ? reinterpret_cast<void*>(loader_info) : nullptr;
}

void* extension_function(const char* name) {
  if (is_hidden(name)) return nullptr;
  if (void* own = own_function(name)) return own;
  const size_t length = std::strlen(name);
  for (const Platform* platform = state.platforms; platform; platform = platform->next) {
    const size_t suffix = std::strlen(platform->suffix);
    if (faulty(ignores_suffixes) ||
        (suffix != 0 && suffix <= length && same(name + length - suffix, platform->suffix)))
      return platform->driver->look_up(name);
  }
  return nullptr;
}

const void* context_owner(const cl_context_properties* properties) {
  for (; properties && properties[0] != 0; properties += 2)
    if (properties[0] == CL_CONTEXT_PLATFORM) return reinterpret_cast<const void*>(properties[1]);
  const Platform* first = state.platforms;
  if (first && first->next && faulty(defaults_to_second_platform)) first = first->next;
  return first ? first->id : nullptr;
}

const Dispatch& routing_table() {
#define CLSHUTDOWN_ENTRY(slot, since, result, type, name, parameters, arguments) \
  routes.set<Entry::name>(Route<Entry::name>::to_driver);
#include "dispatch_entries.inc"
  return routes;
}

void fill_icd2_table(Platform& platform) {
  if (!faulty(calls_missing_entries)) {
#define CLSHUTDOWN_ENTRY(slot, since, result, type, name, parameters, arguments) \
  platform.table.set<Entry::name>(Route<Entry::name>::missing);
#include "dispatch_entries.inc"
  }
  const Platform* first = state.platforms;
  const bool is_mistaken = faulty(asks_first_platform_for_all) && first && first->driver == platform.driver;
  for (const EntryInfo& info : dispatched_entries)
    if (void* function = platform.driver->get_function(is_mistaken ? first->id : platform.id, info.name))
      platform.table.slots[ordinal(info.entry)] = function;
}

}  // namespace clshutdown::model
