// The seeded faults as subjects.
#pragma once

#include "engine/engine.hpp"
#include "faults/seeded_faults.hpp"
#include "text/compose.hpp"
#include "verdict/judge.hpp"

namespace clshutdown {

// Gives each fault of the model loader and of the mocks, with its subject's role and name.
template <class Visit>
void for_each_fault(Visit visit) {
  for (const auto& fault : loader_faults) visit(Role::loader, compose("model:{}", fault.name), fault);
  for (const auto& fault : driver_faults) visit(Role::driver, compose("mock:{}", fault.name), fault);
  for (const auto& fault : layer_faults) visit(Role::layer, compose("mock:{}", fault.name), fault);
  for (const auto& fault : library_faults) visit(Role::library, compose("mock:{}", fault.name), fault);
}

// A fault with the options that seed it.
struct SeededSubject {
  Role role;
  std::string name;  // as in model:FAULT
  SubjectOptions options;
  std::string rule;
  std::string case_id;
  OffStack off_stack;

  bool is_caught_in(const Judgement& judgement) const;
  // Throws SubjectError if it is not among them.
  const Case& case_among(const std::vector<Case>& cases) const;
  // `engine` has these options. A race is run until the fault is caught, a few times at most.
  Judgement try_out(Engine& engine, const std::vector<Case>& cases) const;
};

std::vector<SeededSubject> seeded_subjects(System system);

}  // namespace clshutdown
