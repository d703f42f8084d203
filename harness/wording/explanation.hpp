// A result as a person reads it.
#pragma once

#include "results/results.hpp"

namespace clshutdown {

// "FAIL case: rule (level, blame)", then the message and the events around it.
// `journals` has one journal for each run of the result; a run without findings needs only its ending.
std::string explain_findings(const CaseResult& result, const std::vector<Journal>& journals);
// What the child printed.
std::string describe_output(const Journal& journal);
// The known findings that did not appear.
std::string describe_gone(const CaseResult& result, const std::string& again);
// ", 3 of 10 failed", or nothing for a case that ran once.
std::string rate_of(const CaseResult& result);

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
