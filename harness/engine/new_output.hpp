// What a provocation has made a program print.
#pragma once

#include <functional>

#include "system/system.hpp"

namespace clshutdown {

// `usual` gives the first or the second run without the provocation, and is asked for no more than is needed.
// Numbers are taken to vary, and so is whatever differs between those two runs.
std::vector<std::string> new_output(const Ending& provoked, const std::function<Ending(int)>& usual);
// Takes those out of them that a run of another client has printed too.
void drop_lines_of(const Ending& other, std::vector<std::string>& new_lines);

}  // namespace clshutdown
