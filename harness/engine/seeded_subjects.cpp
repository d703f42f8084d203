#include "engine/seeded_subjects.hpp"

#include "text/compose.hpp"

namespace clshutdown {

std::vector<SeededSubject> seeded_subjects(System system) {
  std::vector<SeededSubject> all;
  const auto add = [&](const auto& faults, Role role) {
    for (const auto& fault : faults) {
      if (!includes(fault.systems, system)) continue;
      const std::string name = compose("{}:{}", role == Role::loader ? "model" : "mock", fault.name);
      SubjectOptions options{.loader = role == Role::loader ? name : "model"};
      if (role == Role::driver) options.drivers = {name};
      if (role == Role::layer) options.layers = {name};
      all.push_back({role, name, options, fault.caught_by, fault.shown_by});
    }
  };
  add(loader_faults, Role::loader);
  add(driver_faults, Role::driver);
  add(layer_faults, Role::layer);
  return all;
}

}  // namespace clshutdown
