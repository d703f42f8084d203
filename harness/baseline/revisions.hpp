// What a baseline means if it was written under an earlier revision of the rules.
#pragma once

#include "baseline/entry.hpp"

namespace clshutdown {

// It goes up whenever the suite stops making a finding, or gives one another cause. A file without one has 0.
inline constexpr int current_revision = 1;

// Whether the entry's finding may be absent from that case only because the suite has changed.
bool may_be_withdrawn(const BaselineEntry& entry, const std::string& case_id);
// Whether the entry's revision could have given this finding, in one of its own cases, the entry's cause.
bool was_named_otherwise(const BaselineEntry& entry, const Finding& finding);
// Whether the entry's revision could not have listed this case for the finding, because a known one hid it
// there.
bool was_hidden(const BaselineEntry& entry, const Finding& finding, const CaseResult& result);

}  // namespace clshutdown
