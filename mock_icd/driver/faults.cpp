// Where the driver's seeded faults take effect.
#include <cstdlib>

#include "driver/driver.hpp"
#include "mischief/mischief.hpp"

namespace clshutdown::driver {
namespace {

using enum DriverFault;

struct State {
  int* releases;
  int count;
};
State* volatile state = nullptr;
void* volatile lost = nullptr;

bool has_launched = false;
unsigned long first_process = 0;

}  // namespace

bool faulty(DriverFault fault) { return probe::plan()[self()].fault == static_cast<std::uint8_t>(fault); }

void on_first_use() {
  first_process = mischief::process_id();
  if (faulty(leaks_memory)) lost = std::malloc(4096);
  if (faulty(leaks_a_handle)) mischief::leak_handle();
  if (faulty(resets_sigpipe)) mischief::reset_sigpipe();
  if (faulty(uses_freed_state)) {
    state = static_cast<State*>(std::malloc(sizeof(State)));
    *state = {&state->count, 0};
  }
}

void on_launch() {
  if (has_launched) return;
  has_launched = true;
  if (faulty(leaves_a_thread)) mischief::leave_thread();
  if (faulty(leaves_a_signal_handler)) mischief::leave_signal_handler();
  if (faulty(leaves_a_thread_exit_handler)) mischief::leave_thread_exit_handler();
  if (faulty(leaves_an_exit_handler)) mischief::leave_exit_handler();
}

void on_release() {
  if (state) ++*state->releases;
  if (!statics_destroyed()) return;
  if (faulty(crashes_on_late_release)) mischief::crash();
  if (faulty(hangs_on_late_release)) probe::await(probe::Gate::never);
}

void on_statics_destroyed() {
  if (state) std::free(state);
  if (faulty(hangs_on_pending_work) && pending_launches() > 0) probe::await(probe::Gate::never);
  if (faulty(crashes_on_leaks) && live_contexts() > 0) mischief::crash();
  if (faulty(hides_a_worker_crash) && has_launched) mischief::crash_a_worker_quietly();
  if (faulty(aborts_in_forked_child) && has_launched && mischief::process_id() != first_process) std::abort();
}

}  // namespace clshutdown::driver
