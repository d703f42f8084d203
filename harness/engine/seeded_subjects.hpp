// The seeded faults as subjects.
#pragma once

#include "engine/subject.hpp"

namespace clshutdown {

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
