// Migrates a journal of format 1. Its header has the scenario in place of the modules' roles and traits, and
// every event has the same fields: target, index, flag, code, value and text.
#pragma once

#include "engine/evidence.hpp"
#include "text/json.hpp"

namespace clshutdown::format1 {

Header header(const Json& line, const Case& scenario);
// The event as the current format writes it. A file that it names is added to the header's modules.
Json event(const Json& line, Evidence& so_far);
// Works out what could be observed, once every event is read.
void finish(Journal& journal);

}  // namespace clshutdown::format1
