// What a vendor wants to know, drawn from a whole run.
#pragma once

#include "engine/engine.hpp"
#include "results/results.hpp"

namespace clshutdown {

// The questions.
inline constexpr const char* survives = "survives";
inline constexpr const char* may_claim = "may claim cl_khr_icd_unloadable";

// Whether the subject survives each way of ending. `results` holds one for each of `cases`.
std::vector<Answer> survival_answers(const std::vector<Case>& cases, const std::vector<CaseResult>& results);
// Whether each driver may claim cl_khr_icd_unloadable. It runs the cases that unload one again, without
// asking for the driver's consent.
std::vector<Answer> unloading_answers(const std::vector<Case>& cases, Engine& engine, unsigned jobs);

}  // namespace clshutdown
