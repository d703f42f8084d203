// Events and endings in words.
#pragma once

#include "journal/journal.hpp"

namespace clshutdown {

// Without who did it: "clReleaseKernel returned -59".
std::string describe(const Event& event, const Header& header);
// "The process died of SIGSEGV".
std::string describe(const Ending& ending, System system);
// "SIGSEGV" or "exception 0xc0000005".
// "from a global's destructor of libcache.so".
std::string describe_origin(Hook hook, bool is_handler, Module owner, const Header& header);
// "exited with status 0".
std::string how_it_ended(const Ending& ending, System system);
std::string describe_signal(std::uint32_t signal, System system);

// Whether a timeline may fold the event away.
bool is_routine(const Event& event);

}  // namespace clshutdown
