// Taking drivers on, and letting them go.
#include <cstdlib>
#include <span>

#include "loader/loader.hpp"

namespace clshutdown::model {
namespace {

using enum LoaderFault;

template <class Type>
Type* allocate(size_t count = 1) {
  return static_cast<Type*>(std::calloc(count, sizeof(Type)));  // NOLINT(bugprone-sizeof-expression)
}

bool follows_dispatch_data() {
  return faulty(trusts_dispatch_data) || faulty(ignores_refused_set) || faulty(refuses_foreign_data);
}

cl_int ask(const Platform& platform, cl_platform_info name, size_t capacity, void* out, size_t* size) {
  auto function =
      (platform.tags ? platform.table : *icd_object(platform.id).dispatch).get<Entry::clGetPlatformInfo>();
  if (void* global =
          faulty(calls_own_exports) ? find_symbol(load_library(nullptr), "clGetPlatformInfo") : nullptr)
    function = reinterpret_cast<decltype(function)>(global);
  return function ? function(platform.id, name, capacity, out, size) : CL_INVALID_OPERATION;
}

bool agrees_to_unloading(const Platform& platform, const char* extensions) {
  const char* name = "cl_khr_icd_unloadable";
  const bool named = faulty(matches_a_longer_name) ? std::strstr(extensions, name) != nullptr
                                                   : names_extension(extensions, name);
  if (!named && !faulty(skips_the_extension_name)) return false;
  cl_bool answer = CL_FALSE;
  return faulty(trusts_the_extension_name) ||
         (ask(platform, platform_unloadable, sizeof answer, &answer, nullptr) == CL_SUCCESS &&
          answer != CL_FALSE);
}

bool create_instance(Platform& platform) {
  const Driver& driver = *platform.driver;
  if (!driver.create_instance || !driver.destroy_instance) return true;
  cl_platform_id instance = driver.create_instance(platform.id, nullptr, nullptr);
  if (!instance) return false;
  platform.id = instance;
  platform.is_instance = true;
  return true;
}

bool set_up_icd2(Platform& platform) {
  const Dispatch& tags = *icd_object(platform.id).dispatch;
  const bool first = tags.tagged(Entry::clGetPlatformIDs);
  const bool second = tags.tagged(Entry::clUnloadCompiler);
  if (!first && !second) return true;
  if ((first != second && !faulty(accepts_one_tag)) || !platform.driver->get_function ||
      !platform.driver->set_data || !create_instance(platform))
    return false;
  platform.tags = icd_object(platform.id).dispatch;
  fill_icd2_table(platform);
  // Another loader in the process may follow the data that is there, and may go on following ours after we
  // have gone. Routing here only compares data, so what is there is set again, and a refusal does no harm
  // either.
  void* earlier = icd_object(platform.id).dispatch_data;
  void* data = earlier && !follows_dispatch_data() ? earlier : &platform;
  platform.data = data;
  if (!(earlier && faulty(sets_data_once)))
    platform.data_accepted = platform.driver->set_data(platform.id, data) == CL_SUCCESS;
  return true;
}

void free_platform(Platform* platform) {
  if (platform->is_instance && !faulty(keeps_instances)) platform->driver->destroy_instance(platform->id);
  if (!faulty(leaks_tables)) std::free(platform);
}

enum class Taken { no, resident, unloadable };

Taken check(Platform& platform) {
  size_t size = 0;
  if (!set_up_icd2(platform) || ask(platform, CL_PLATFORM_EXTENSIONS, 0, nullptr, &size) != CL_SUCCESS)
    return Taken::no;
  char* extensions = allocate<char>(faulty(forgets_a_terminator) ? size - 1 : size + 1);
  Taken taken = Taken::no;
  if (extensions && ask(platform, CL_PLATFORM_EXTENSIONS, size, extensions, nullptr) == CL_SUCCESS &&
      (names_extension(extensions, "cl_khr_icd") || faulty(skips_khr_icd_check)) &&
      ask(platform, platform_icd_suffix, sizeof platform.suffix - 1, platform.suffix, nullptr) == CL_SUCCESS)
    taken = agrees_to_unloading(platform, extensions) ? Taken::unloadable : Taken::resident;
  std::free(extensions);
  return taken;
}

Taken add_platform(Driver& driver, cl_platform_id id) {
  auto* platform = id && icd_object(id).dispatch ? allocate<Platform>() : nullptr;
  if (!platform && !faulty(trusts_allocation)) return Taken::no;
  platform = hidden_from_optimiser(platform);
  platform->id = id;
  platform->driver = &driver;
  const Taken taken = check(*platform);
  if (taken == Taken::no) {
    free_platform(platform);
    return taken;
  }
  Platform** last = &state.platforms;
  while (*last) last = &(*last)->next;
  *last = platform;
  return taken;
}

bool add_platforms(Driver& driver) {
  const auto list = reinterpret_cast<IcdGetPlatforms>(driver.look_up(icd_get_platforms_name));
  driver.get_function = reinterpret_cast<IcdGetFunction>(driver.look_up(icd_get_function_name));
  driver.set_data = reinterpret_cast<IcdSetData>(driver.look_up(icd_set_data_name));
  driver.create_instance = reinterpret_cast<IcdCreateInstance>(driver.look_up(icd_create_instance_name));
  driver.destroy_instance = reinterpret_cast<IcdDestroyInstance>(driver.look_up(icd_destroy_instance_name));
  cl_uint count = 0;
  if (!list || list(0, nullptr, &count) != CL_SUCCESS || count == 0) return false;
  auto* ids = allocate<cl_platform_id>(count);
  if (!ids || list(count, ids, nullptr) != CL_SUCCESS) count = 0;
  bool any = false;
  bool all_agree = count > 0;
  for (cl_platform_id id : std::span(ids, count)) {
    const Taken taken = add_platform(driver, id);
    if (taken != Taken::unloadable && !(any && faulty(asks_one_platform))) all_agree = false;
    any = any || taken != Taken::no;
  }
  std::free(ids);
  driver.unloadable = all_agree || (any && faulty(unloads_every_driver));
  return any;
}

bool is_known(const void* library) {
  for (const Driver* driver = state.drivers; driver; driver = driver->next)
    if (driver->library == library) return true;
  return false;
}

}  // namespace

bool add_driver(const char* name) {
  trace("driver", name);
  void* library = *name ? load_library(name) : nullptr;
  if (!library) return false;
  void* look_up = find_symbol(library, "clGetExtensionFunctionAddress");
  const bool known = is_known(library) && !faulty(takes_drivers_twice);
  auto* driver = look_up && !known ? allocate<Driver>() : nullptr;
  if (!driver) {
    unload_library(library);
    return known;
  }
  driver->library = library;
  driver->look_up = reinterpret_cast<decltype(driver->look_up)>(look_up);
  // From here on the driver has run and may have threads, so it stays loaded even if it is rejected.
  const bool usable = add_platforms(*driver);
  if (!usable && faulty(closes_rejected_drivers)) unload_library(library);
  driver->next = state.drivers;
  state.drivers = driver;
  return usable;
}

void free_platforms() {
  for (Platform* platform = state.platforms; platform;) {
    Platform* next = platform->next;
    free_platform(platform);
    platform = next;
  }
}

void release_drivers(bool unload) {
  free_platforms();
  state.platforms = nullptr;
  while (Driver* driver = state.drivers) {
    state.drivers = driver->next;
    if (unload && driver->unloadable) unload_library(driver->library);
    std::free(driver);
  }
}

}  // namespace clshutdown::model
