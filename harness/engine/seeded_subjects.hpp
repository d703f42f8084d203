// The seeded faults as subjects.
#pragma once

#include "engine/subject.hpp"
#include "faults/seeded_faults.hpp"
#include "text/compose.hpp"

namespace clshutdown {

// Gives each fault of the model loader and of the mocks, with its subject's role and name.
template <class Visit>
void for_each_fault(Visit visit) {
  for (const auto& fault : loader_faults) visit(Role::loader, compose("model:{}", fault.name), fault);
  for (const auto& fault : driver_faults) visit(Role::driver, compose("mock:{}", fault.name), fault);
  for (const auto& fault : layer_faults) visit(Role::layer, compose("mock:{}", fault.name), fault);
}

// A fault with the options that seed it.
struct SeededSubject {
  Role role;
  std::string name;  // as in model:FAULT
  SubjectOptions options;
  std::string rule;
  std::string case_id;
};

std::vector<SeededSubject> seeded_subjects(System system);

}  // namespace clshutdown
