// From the violations of one journal to the bugs behind them.
#pragma once

#include "diagnosis/signature.hpp"
#include "diagnosis/stacks.hpp"
#include "protocol/trace.hpp"
#include "rules/rule.hpp"

namespace clshutdown {

struct Diagnosis {
  Signature signature;

  Circumstances to_try;
  std::string mock;  // the key of the driver or layer that the finding is about, if any
  std::vector<Stack> stacks;
  Trace trace;
  std::vector<std::string> last_words;  // the end of the output, which may say why it aborted
  bool follows = false;  // it only follows from another violation of the journal, whose signature it has
};

// The first of some violations that are alike, with the items of them all.
struct Distinct {
  Violation violation;
  std::set<std::string> items;
};
std::vector<Distinct> distinct_among(const std::vector<Violation>& violations, const History& history);

// One for each violation.
std::vector<Diagnosis> diagnose(const std::vector<Violation>& violations, const History& history);
// As it stands in the id of a cause, without the version, which a rebuild may change.
std::string library_name(const std::string& file);

}  // namespace clshutdown
