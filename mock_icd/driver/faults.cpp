// Where the driver's seeded faults take effect.
#include <csignal>
#include <cstdlib>

#include "driver/driver.hpp"
#include "faults/effects.hpp"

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
std::uint32_t first_thread = 0;
bool has_compiler = true;
std::atomic<int> device_queries{0};
std::atomic<bool> has_devices{false};
bool* has_session_ended = nullptr;

// Each allocation is a point at which the thread can be stopped.
void allocate(int blocks) {
  while (blocks-- > 0) std::free(hidden_from_optimiser(std::malloc(1)));
}

void work_unless_ended(int allocations) {
  if (statics_destroyed()) return;
  allocate(allocations);
  if (statics_destroyed()) mischief::crash();
}

// Its search of the table ends at an empty place, and freed memory has none.
void start_searching_worker() {
  constexpr std::size_t places = 8;
  static auto* const table = static_cast<std::uintptr_t*>(std::calloc(places, sizeof(std::uintptr_t)));
  std::atexit([] { std::free(hidden_from_optimiser(table)); });
  probe::start_thread(
      [](void* keys) {
        for (std::size_t place = 0; static_cast<volatile std::uintptr_t*>(keys)[place] != 0;)
          place = (place + 1) % places;
      },
      table);
}

// Its state is destroyed by one exit handler, and it is joined by the next.
void start_late_joined_worker() {
  static std::atomic<bool> has_state{true};
  static std::atomic<bool> is_wanted{true};
  static probe::Thread* const worker = probe::start_thread(
      [](void* /*unused*/) {
        for (; is_wanted; probe::doze(5))
          if (!has_state) mischief::crash();
      },
      nullptr);
  std::atexit([] {
    is_wanted = false;
    if (!probe::is_the_only_thread()) probe::join(worker);
  });
  std::atexit([] { has_state = false; });
}

void slow_worker(void* /*unused*/) {
  while (!statics_destroyed()) probe::doze(30);
  mischief::crash();
}

bool try_block(std::size_t size) {
  void* block = hidden_from_optimiser(std::malloc(size));
  const bool has_got_it = block != nullptr;
  std::free(block);
  return has_got_it;
}

// The mock needs none of these, and asks for each only if a scenario is about to refuse it.
void ask_the_system() {
  const auto is_wanted = [](FailurePoint point) { return probe::is_armed(fallible(point)); };
  if (is_wanted(FailurePoint::vendor_file) && !mischief::try_file() && faulty(trusts_its_file))
    mischief::crash();
  if (is_wanted(FailurePoint::vendor_library) && !mischief::try_library() && faulty(trusts_its_library))
    mischief::crash();
  for (int worker = 0; worker < 2 && is_wanted(FailurePoint::vendor_thread); ++worker)
    if (!mischief::run_helper_thread() && worker == 1 && faulty(trusts_its_threads)) mischief::crash();
  if (is_wanted(FailurePoint::vendor_memory) && !try_block(2U << 20U) && faulty(trusts_a_large_block))
    mischief::crash();
  if (is_wanted(FailurePoint::vendor_allocation) && !try_block(64) && faulty(trusts_its_memory))
    mischief::crash();
}

void grow_block() {
  probe::Exchange& shared = probe::exchange();
  if (void* longer = std::realloc(shared.growing_block, std::size_t{4096} * ++shared.driver_starts))
    shared.growing_block = longer;
}

}  // namespace

bool faulty(DriverFault fault) { return probe::plan()[self()].fault == static_cast<std::uint8_t>(fault); }

void on_first_use() {
  first_process = mischief::process_id();
  first_thread = probe::thread_id();
  if (faulty(crashes_without_hardware) && has(DriverTrait::no_platforms) &&
      ++probe::exchange().driver_starts == 20)
    mischief::crash();
  if (faulty(replaces_a_signal_handler)) mischief::leave_signal_handler();
  if (faulty(leaves_a_variable)) mischief::leave_variable();
  if (faulty(leaves_a_signal_stack)) mischief::leave_signal_stack();
  if (faulty(leaves_a_stream_buffer)) mischief::leave_stream_buffer();
  if (faulty(crashes_in_quick_exit)) mischief::crash_in_quick_exit();
  if (faulty(leaks_memory)) lost = std::malloc(4096);
  if (faulty(leaks_a_handle)) mischief::leak_handle();
  if (faulty(resets_sigpipe)) mischief::reset_sigpipe();
  if (faulty(leaves_a_timer)) mischief::leave_timer();
  if (faulty(leaks_address_space)) mischief::leak_address_space();
  if (faulty(grows_a_block)) grow_block();
  if (faulty(leaks_a_process)) mischief::leak_process();
  if (faulty(leaks_a_timer)) mischief::leak_timer();
  if (faulty(child_ends_the_session)) has_session_ended = mischief::shared_flag();
  if (faulty(switches_the_locale)) mischief::switch_locale();
  if (faulty(changes_the_folder)) mischief::change_folder();
  if (faulty(handles_one_fault)) mischief::handle_one_fault();
  if (probe::plan()[self()].real) ask_the_system();
  if (faulty(uses_freed_state)) {
    state = static_cast<State*>(std::malloc(sizeof(State)));
    *state = {&state->count, 0};
  }
}

void on_launch() {
  if (faulty(needs_its_thread_state)) mischief::make_thread_state();
  if (has_launched) return;
  has_launched = true;
  if (faulty(leaves_a_worker_behind)) probe::start_thread(slow_worker, nullptr);
  if (faulty(checks_before_it_works))
    probe::start_thread([](void* /*unused*/) { work_unless_ended(1); }, nullptr);
  if (faulty(works_after_reporting)) mischief::report_back_before([] { work_unless_ended(1); });
  if (faulty(searches_a_freed_table)) start_searching_worker();
  if (faulty(joins_too_late)) start_late_joined_worker();
  if (faulty(never_joins_a_helper)) probe::start_thread([](void* /*unused*/) {}, nullptr);
  if (faulty(unloads_its_variable)) mischief::leave_unmapped_variable();
  if (faulty(crashes_in_terminated_child)) mischief::handle_termination_for_parent();
  if (faulty(leaves_a_thread)) mischief::leave_thread();
  if (faulty(leaves_a_signal_handler)) mischief::leave_signal_handler();
  if (faulty(leaves_a_thread_exit_handler)) mischief::leave_thread_exit_handler();
  if (faulty(leaves_an_exit_handler)) mischief::leave_exit_handler();
}

bool on_device_query() {
  if (faulty(hangs_in_forked_child) && mischief::process_id() != first_process)
    probe::await(probe::Gate::never);
  if (faulty(answers_too_soon) && device_queries++ == 0) allocate(2), has_devices = true;
  if (!faulty(races_for_devices) && !faulty(races_briefly_for_devices)) return true;
  if (device_queries++ != 0) return has_devices;
  faulty(races_for_devices) ? probe::doze(200) : allocate(2);
  return has_devices = true;
}

bool knows_the_answer(cl_device_info name) {
  if (faulty(leaks_per_query) && name == CL_DRIVER_VERSION) lost = std::malloc(64);
  return !faulty(answers_too_soon) || name != CL_DEVICE_MAX_MEM_ALLOC_SIZE || has_devices;
}

cl_int on_build() {
  if (faulty(ends_under_a_build)) work_unless_ended(64);
  if (faulty(leaks_exit_handlers)) std::atexit(hidden_from_optimiser(+[] {}));
  if (has_session_ended && *has_session_ended) return CL_OUT_OF_RESOURCES;
  if (!has_compiler && faulty(crashes_without_compiler)) mischief::crash();
  return !has_compiler && faulty(loses_its_compiler) ? CL_COMPILER_NOT_AVAILABLE : CL_SUCCESS;
}

void on_unload_compiler() { has_compiler = false; }

void on_release(const Handle& object) {
  if (state) ++*state->releases;
  if (faulty(leaks_per_context) && object.kind == Object::context) lost = std::malloc(64);
  if (faulty(needs_its_thread_state) && mischief::is_thread_state_destroyed()) mischief::crash();
  if (faulty(joins_in_release) && object.kind == Object::queue && !probe::exit_has_begun())
    mischief::run_helper_thread();
  if (!statics_destroyed()) return;
  if (faulty(crashes_on_late_release) ||
      (faulty(crashes_on_late_image) && object.settings.type == CL_MEM_OBJECT_IMAGE2D))
    mischief::crash();
  if (faulty(hangs_on_late_release)) probe::await(probe::Gate::never);
}

void on_statics_destroyed() {
  if (state) std::free(state);
  if (has_session_ended && mischief::process_id() != first_process) *has_session_ended = true;
  mischief::delete_thread_key();
  if (faulty(crashes_in_terminated_child) && has_launched && !probe::exchange().has_signal_handlers)
    std::signal(SIGTERM, SIG_DFL);
  if (faulty(deadlocks_at_exit) && probe::exit_has_begun()) probe::await(probe::Gate::never);
  if (faulty(needs_its_first_thread) && first_thread != 0 && first_thread != probe::thread_id())
    mischief::crash();
  if (faulty(hangs_on_pending_work) && pending_launches() > 0) probe::await(probe::Gate::never);
  if (faulty(crashes_on_leaks) && live_contexts() > 0) mischief::crash();
  if (faulty(hides_a_worker_crash) && has_launched) mischief::crash_a_worker_quietly();
  if (faulty(aborts_in_forked_child) && has_launched && mischief::process_id() != first_process) std::abort();
}

}  // namespace clshutdown::driver
