// What several rules, the confirmation and the observations all ask of a history.
#pragma once

#include "rules/rule.hpp"

namespace clshutdown {

// Whether every platform of the mock names cl_khr_icd_unloadable and answers CL_TRUE.
bool consents_to_unloading(DriverTraits driver);
// Whether the case sets the variable to a spelling that no loader could read as anything but true.
bool is_switched_on(const Case& definition, const char* variable);

// Whether the loader showed that it knows ICD2, or the driver that it is ICD2 when a client acts as the
// loader.
bool has_icd2(const History& history);
// Whether a driver is being unloaded that never claimed to bear it.
bool unloads_without_claim(const History& history);

// The first driver or layer that a loader had taken and then unmapped.
const Line* first_unloading(const History& history, const std::function<bool(Module)>& matters);

struct Growth {
  const Line* last_count;
  Resource resource;
  std::uint64_t per_cycle;
};
// The resources that grew in every cycle after the first few, in which caches fill.
std::vector<Growth> steady_growth(const History& history);
// "each cycle loses 2 heap blocks, 80 heap bytes".
std::string describe(const std::vector<Growth>& growth);

// The errors that Valgrind or a sanitizer printed, each with the function in which it happened.
std::vector<std::string> checker_reports(const std::string& output);

}  // namespace clshutdown
