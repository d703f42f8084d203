// The mock driver counts its objects, and records the end of each.
#include <cstdlib>
#include <new>

#include "driver/driver.hpp"

namespace clshutdown::driver {
namespace {

std::atomic<int> contexts{0};

}  // namespace

Handle* allocate(Object kind, const Platform& platform) {
  // A scenario refuses one allocation at most, and a driver is free to try again.
  void* memory = std::malloc(sizeof(Handle));
  auto* object = new (memory ? memory : std::malloc(sizeof(Handle))) Handle{};
  object->dispatch = icd_table(platform.number, kind);
  if (kind != Object::event || !faulty(DriverFault::bare_events))
    object->dispatch_data = platform.dispatch_data;
  ++probe::exchange().live_objects;
  if (kind == Object::context) ++contexts;
  return object;
}

void destroy(Handle* object) {
  if (object->kind == Object::queue) drain(object);
  if (object->kind == Object::context) --contexts;
  run_callbacks(*object);
  note(ObjectDestroyed{object->kind});
  --probe::exchange().live_objects;
  std::free(object);
}

int live_contexts() { return contexts; }

}  // namespace clshutdown::driver
