// What a vendor wants to know, drawn from a whole run.
#pragma once

#include "engine/engine.hpp"
#include "results/results.hpp"

namespace clshutdown {

// The questions.
inline constexpr const char* survives = "survives";
inline constexpr const char* may_claim = "may claim cl_khr_icd_unloadable";

// Whether the subject survives each way of ending, and whether each driver may claim cl_khr_icd_unloadable.
// `results` holds one for each of `cases`. The cases that unload a driver are run again, without asking for
// its consent.
std::vector<Answer> vendor_answers(const std::vector<Case>& cases, const std::vector<CaseResult>& results,
                                   Engine& engine, unsigned jobs);

}  // namespace clshutdown
