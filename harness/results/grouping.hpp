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

template <class Things, class Key>
void sort_by(Things& things, Key key) {
  std::stable_sort(things.begin(), things.end(),
                   [&](const auto& one, const auto& other) { return key(one) < key(other); });
}

std::vector<Occurrences> grouped(Occurrences all);
// That of the group's cause.
Signature shared_signature(const Occurrences& group);

}  // namespace clshutdown
