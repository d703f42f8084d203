// The seeded faults that prove a rule, as the options that seed them.
#pragma once

#include "engine/seeded_subjects.hpp"
#include "rules/rule.hpp"
#include "text/compose.hpp"

namespace clshutdown {

inline std::vector<std::string> faults_caught_by(const Rule& rule) {
  std::vector<std::string> names;
  for_each_fault([&](Role role, const std::string& name, const auto& fault) {
    if (std::string_view(fault.caught_by) == rule.id)
      names.push_back(compose("--{} {}", name_of(role), name));
  });
  return names;
}

}  // namespace clshutdown
