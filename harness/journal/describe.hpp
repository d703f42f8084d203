// Events and endings in words.
#pragma once

#include "journal/journal.hpp"

namespace clshutdown {

// Without who did it: "clReleaseKernel returned -59".
std::string describe(const Event& event, const Header& header);
// "The process died of SIGSEGV".
std::string describe(const Ending& ending, System system);
// "SIGSEGV" or "exception 0xc0000005".
std::string describe_signal(std::uint32_t signal, System system);

// Whether a timeline may fold the event away.
bool is_routine(const Event& event);

}  // namespace clshutdown
