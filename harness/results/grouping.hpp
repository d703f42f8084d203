// Which of a run's findings are one bug.
#pragma once

#include "results/results.hpp"

namespace clshutdown {

struct Occurrence {
  std::size_t row;
  const CaseResult* result;
  Finding* finding;

  const Signature& signature() const { return finding->diagnosis.signature; }
};

using Occurrences = std::vector<Occurrence>;

std::vector<Occurrences> grouped(Occurrences all);
// That of the group's cause.
Signature shared_signature(const Occurrences& group);

}  // namespace clshutdown
