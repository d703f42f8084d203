// Migrates what was stored in format 1, as it is read. Nothing else knows of that format.
#pragma once

#include "engine/evidence.hpp"
#include "results/results.hpp"
#include "text/json.hpp"

namespace clshutdown::format1 {

// A journal's header has the scenario in place of the modules' roles and traits, and every event has the same
// fields: target, index, flag, code, value and text.
Header header(const Json& line, const Case& scenario);
// The event as the current format writes it. A file that it names is added to the header's modules.
Json event(const Json& line, Evidence& so_far);
Json ending(Json line);
// Works out what could be observed, once every event is read.
void finish(Journal& journal);

// Gives a results.json the keys that format 1 lacks.
void add_missing_keys(Json& results);
// Gives a finding its kind, details and signature: from its journal, if that is in the folder.
void complete_findings(Results& results, const Path& folder);

// The rules that were part of this one, which a baseline's entry for it therefore covers.
std::vector<std::string> rules_split_from(const std::string& rule);

}  // namespace clshutdown::format1
