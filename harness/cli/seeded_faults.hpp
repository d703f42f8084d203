// The seeded faults of the model loader and of the mocks, as one list.
#pragma once

#include "protocol/seeded_faults.hpp"
#include "rules/rule.hpp"
#include "text/compose.hpp"

namespace clshutdown {

template <class Visit>
void for_each_fault(Visit visit) {
  for (const auto& fault : loader_faults) visit("--loader", "model", fault);
  for (const auto& fault : driver_faults) visit("--driver", "mock", fault);
  for (const auto& fault : layer_faults) visit("--layer", "mock", fault);
}

inline std::vector<std::string> faults_caught_by(const Rule& rule) {
  std::vector<std::string> names;
  for_each_fault([&](const char* option, const char* kind, const auto& fault) {
    if (std::string_view(fault.caught_by) == rule.id)
      names.push_back(compose("{} {}:{}", option, kind, fault.name));
  });
  return names;
}

}  // namespace clshutdown
