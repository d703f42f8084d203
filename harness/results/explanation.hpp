// A result as a person reads it.
#pragma once

#include "results/results.hpp"

namespace clshutdown {

// "FAIL case: rule (level, blame)", then the message, the events around it, the basis and the command.
// `journals` has one journal for each run of the result; a run without findings may be left empty.
std::string explain_findings(const CaseResult& result, const std::vector<Journal>& journals,
                             const std::string& again);

// "FAIL", "WARN" and so on.
std::string label_of(Verdict verdict);
// "ocl-icd 2.3.1 (libOpenCL.so.1), linux" and the like.
std::string describe_subject(const Results& results);
// A line for each driver or layer that could not take part in the cases.
std::string describe_troubles(const Results& results);
// What it has and lacks, and a line for each feature that is demanded and lacking.
std::string describe_features(const Results& results);
// "412 cases: 380 pass, 20 skip, 12 fail (12 known)".
std::string summarise(const Results& results);

}  // namespace clshutdown
