#include "layer/layer.hpp"

#include <algorithm>
#include <cstdlib>

#include "mischief/mischief.hpp"
#include "protocol/call_digest.hpp"
#include "protocol/probe.hpp"
#include "protocol/seeded_faults.hpp"

namespace clshutdown::layer {
namespace {

// No object here has a destructor: a layer of the new generation may not register an exit handler.
Module self = Module::none;
const Dispatch* target = nullptr;
Dispatch table;
bool deinitialised = false;
bool has_exit_handler = false;

bool has(LayerTrait trait) { return probe::plan()[self].layer.has(trait); }

bool faulty(LayerFault fault) { return probe::plan()[self].fault == static_cast<std::uint8_t>(fault); }

// A mock that stands in for a vendor's layer records nothing, so it is judged from outside as one would be.
template <class Fields>
void note(const Fields& fields) {
  if (!probe::plan()[self].real) probe::record(self, fields);
}

template <Entry entry, class = Function<entry>>
struct Forwarded;

template <Entry entry, class Returned, class... Parameters>
struct Forwarded<entry, Returned(CL_API_CALL*)(Parameters...)> {
  static Returned CL_API_CALL call(Parameters... arguments) {
    note(LayerCalled{
        .entry = entry, .after_deinit = deinitialised, .arguments = digest_arguments(entry, arguments...)});
    probe::pass(self, StallPoint::layer);
    return target->get<entry>()(arguments...);
  }
};

// Uses the table below as a layer does that has something to release: a call that must reach a driver.
void end(bool in_deinit) {
  note(LayerEnding{in_deinit});
  cl_platform_id platform = nullptr;
  size_t size = 0;
  cl_int code = target->get<Entry::clGetPlatformIDs>()(1, &platform, nullptr);
  if (code == CL_SUCCESS)
    code = target->get<Entry::clGetPlatformInfo>()(platform, CL_PLATFORM_NAME, 0, nullptr, &size);
  note(LayerEnded{in_deinit, code});
}

}  // namespace

cl_int initialise(bool with_properties, cl_uint entries, const Dispatch* below, cl_uint* entries_out,
                  const Dispatch** table_out) {
  self = probe::module_at(&self);
  if (has(LayerTrait::fails_init)) {
    note(LayerInitialised{with_properties, CL_OUT_OF_HOST_MEMORY});
    return CL_OUT_OF_HOST_MEMORY;
  }
  target = below;
  deinitialised = false;
#define CLSHUTDOWN_ENTRY(slot, since, result, type, name, parameters, arguments) \
  table.set<Entry::name>(Forwarded<Entry::name>::call);
#include "entry_points.inc"
  *entries_out = std::min(entries, Dispatch::size);
  *table_out = &table;
  note(LayerInitialised{with_properties, CL_SUCCESS});

  const auto list = reinterpret_cast<IcdGetPlatforms>(probe::exchange().get_platform_ids);
  if (has(LayerTrait::reentrant) && list) {
    cl_uint count = 0;
    note(Reentered{list(0, nullptr, &count)});
  }
  const bool wants_exit_handler =
      with_properties ? faulty(LayerFault::calls_from_destructor) : has(LayerTrait::calls_at_end);
  if (wants_exit_handler && !has_exit_handler) has_exit_handler = std::atexit([] { end(false); }) == 0;
  if (with_properties && faulty(LayerFault::uses_atexit)) std::atexit([] {});
  if (faulty(LayerFault::leaves_a_thread_exit_handler)) mischief::leave_thread_exit_handler();
  return CL_SUCCESS;
}

cl_int deinitialise() {
  if (faulty(LayerFault::crashes_in_deinit)) mischief::crash();
  end(true);
  deinitialised = true;
  return CL_SUCCESS;
}

}  // namespace clshutdown::layer
