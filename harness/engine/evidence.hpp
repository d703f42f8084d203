// A journal, with the case that made it if there was one.
#pragma once

#include "scenario/case.hpp"
#include "verdict/judge.hpp"

namespace clshutdown {

struct Evidence {
  Journal journal;
  std::optional<Case> scenario;
  std::vector<Journal> others;  // of a program's further processes, none of which is worse
};

inline Judgement judge(const Evidence& evidence, bool strict = false) {
  return judge(evidence.journal, evidence.scenario ? &*evidence.scenario : nullptr, strict);
}

}  // namespace clshutdown
