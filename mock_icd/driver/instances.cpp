// Instance platforms, as proposed for cl_khr_icd 2.0.2: each loader gets a platform and devices of its own.
#include "driver/driver.hpp"

namespace clshutdown::driver {
namespace {

// They are handed out in turn, so that one that has been destroyed is known as such for a while.
Platform pool[32];
std::atomic<std::size_t> handed_out{0};

bool is_live(const Platform& instance) { return instance.platform && !instance.is_destroyed; }

cl_platform_id CL_API_CALL create_instance(cl_platform_id id, const cl_ulong* properties, cl_int* errcode) {
  if (properties && *properties != 0) return answer_with<cl_platform_id>(CL_INVALID_PROPERTY, errcode);
  const bool fails = fails_now(fallible(FailurePoint::create_instance));
  for (std::size_t tries = 0; !fails && tries < std::size(pool); ++tries) {
    Platform& instance = pool[handed_out++ % std::size(pool)];
    if (is_live(instance)) continue;
    set_up(instance, platform_of(id).number);
    note(InstanceCreated{as_number(&instance), as_number(id)});
    answer_with<void>(CL_SUCCESS, errcode);
    return reinterpret_cast<cl_platform_id>(&instance);
  }
  // The pool is used up. A loader that then lacks the platform is as blameless as after a planned failure.
  if (!fails)
    note(FailureInjected{fallible(FailurePoint::create_instance), std::size(pool) + 1, self(), false});
  return answer_with<cl_platform_id>(CL_OUT_OF_HOST_MEMORY, errcode);
}

cl_int CL_API_CALL destroy_instance(cl_platform_id id) {
  const bool exists = as_number(id) - as_number(pool) < sizeof pool && is_live(platform_of(id));
  note(InstanceDestroyed{as_number(id), exists});
  if (!exists) return CL_INVALID_PLATFORM;
  platform_of(id).is_destroyed = true;
  return CL_SUCCESS;
}

}  // namespace

void* instance_function(const char* name) {
  if (same(name, icd_create_instance_name)) return reinterpret_cast<void*>(create_instance);
  return same(name, icd_destroy_instance_name) ? reinterpret_cast<void*>(destroy_instance) : nullptr;
}

}  // namespace clshutdown::driver
