// Tells failures apart, and finds the least that each needs.
#pragma once

#include <set>

#include "engine/engine.hpp"
#include "explorer/axes.hpp"
#include "rules/judge.hpp"

namespace clshutdown::explorer {

// How a finding shows, whatever the program.
struct Symptom {
  std::string rule;
  Level level;
  bool hang;

  // The same, at this level or a milder one.
  bool covers(const Symptom& other) const {
    return rule == other.rule && hang == other.hang && level <= other.level;
  }
};
// A crash is one symptom, under ends-cleanly, whichever other rules it happens to break.
std::vector<Symptom> symptoms_of(const Judgement& judgement, const Ending& ending);

// What is unusual about a case, whichever driver, layer or library has it: "icd2", "two-loaders", "unload".
using Features = std::set<std::string>;
Features features_of(const Case& definition);

// A symptom, and the features of a program that cannot lose any more and keep it.
struct Cause {
  Symptom symptom;
  Features features;

  bool explains(const Symptom& other, const Features& of_case) const;
  // The same whichever seed found it, so a baseline can list it.
  std::string id() const;
};

// `journal` is that of `program`, and is replaced with that of each smaller program that has the symptom too.
// The symptom may turn out graver in a smaller program.
void shrink(Program program, Symptom& symptom, Journal& journal, Engine& engine);

// Equal for cases that run the same program.
std::uint64_t digest_of(const Case& definition);

}  // namespace clshutdown::explorer
