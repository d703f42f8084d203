// The driver's one static object. Calls that come after its destructor are answered, and marked.
#include "driver/driver.hpp"

namespace clshutdown::driver {
namespace {

Module own_id = Module::none;
std::atomic<bool> destroyed{false};

struct Statics {
  Statics() {
    own_id = probe::module_at(&own_id);
    note(Loaded{});
    fill_tables();
    make_platforms();
  }
  ~Statics() {
    destroyed = true;
    note(StaticsDestroyed{});
    on_statics_destroyed();
  }
} const statics;

}  // namespace

Module self() { return own_id; }
bool has(DriverTrait trait) { return probe::plan()[own_id].driver.has(trait); }
bool statics_destroyed() { return destroyed; }

bool fails_now(Fallible what, bool disqualifies) {
  return has(DriverTrait::failing) && probe::fails_now(own_id, what, own_id, disqualifies);
}

}  // namespace clshutdown::driver
