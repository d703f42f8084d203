// Tells failures apart, and programs too.
#pragma once

#include <set>

#include "scenario/case.hpp"
#include "verdict/judge.hpp"

namespace clshutdown::explorer {

// How a finding shows, whatever the program.
struct Symptom {
  std::string rule;
  Level level;
  bool hang;
  Signature signature;

  // The same, at this level or a milder one.
  bool covers(const Symptom& other) const {
    return rule == other.rule && hang == other.hang && level <= other.level &&
           signature.explains(other.signature);
  }
};
// A crash is one symptom, under the rule that covers every crash, whichever other rules it happens to break.
std::vector<Symptom> symptoms_of(const Judgement& judgement, const Ending& ending);

// What is unusual about a case, whichever driver, layer or library has it: "icd2", "two-loaders", "unload".
using Ingredients = std::set<std::string>;
Ingredients ingredients_of(const Case& definition);

// A symptom, and the ingredients of a program that cannot lose any more and keep it.
struct Failure {
  Symptom symptom;
  Ingredients ingredients;

  bool explains(const Symptom& other, const Ingredients& of_case) const;
  std::string id() const;
};

// Equal for cases that run the same program.
std::uint64_t digest_of(const Case& definition);

}  // namespace clshutdown::explorer
