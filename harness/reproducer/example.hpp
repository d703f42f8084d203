// The case that a reproducer is to show: chosen from a stored run, and made as small as it can be.
#pragma once

#include "engine/engine.hpp"
#include "results/results.hpp"

namespace clshutdown::reproducer {

struct Example {
  Results results;
  CaseResult result;
  SubjectOptions options;
  Parts parts;  // those of the run's that take part in the case
  Evidence evidence;
  std::vector<Finding> findings;           // in that evidence, the worst first
  std::string size;                        // a sentence on whether the case was shrunk, or why not
  std::set<std::string> needed_variables;  // the case was run without each, and the finding went
  std::vector<std::string> real_drivers;   // of this machine, with which the case has the finding too

  // Those of the case, and those of --env that it leaves alone.
  Variables variables() const;
};

// Throws InputError.
Example find_example(const Path& folder, const std::string& id, bool shrinks);

}  // namespace clshutdown::reproducer
