#include "engine/seeded_subjects.hpp"

namespace clshutdown {

std::vector<SeededSubject> seeded_subjects(System system) {
  std::vector<SeededSubject> all;
  for_each_fault([&](Role role, const std::string& name, const auto& fault) {
    if (!includes(fault.systems, system)) return;
    SubjectOptions options{.loader = role == Role::loader ? name : "model"};
    if (role == Role::driver) options.drivers = {name};
    if (role == Role::layer) options.layers = {name};
    all.push_back({role, name, options, fault.caught_by, fault.shown_by});
  });
  return all;
}

}  // namespace clshutdown
