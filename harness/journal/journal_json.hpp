// The lines of a stored journal. harness/python/clshutdown/schema.json documents them.
#pragma once

#include "journal/journal.hpp"
#include "text/json.hpp"

namespace clshutdown {

Json json_of(const Header& header);
Json json_of(const Event& event, const Header& header);
Json json_of(const Ending& ending, System system);

// Each throws InputError or Json::exception.
Header read_header(const Json& line);
void read_event(const Json& line, Journal& journal);
Ending read_ending(const Json& line);

}  // namespace clshutdown
