// What a crash or hang counts as. It is less than `safety` where the program is not an ordinary one.
#pragma once

#include <cstdint>

namespace clshutdown {

enum class CrashLevel : std::uint8_t { safety, advisory, observation };
constexpr const char* spellings(CrashLevel /*tag*/) { return "safety advisory observation"; }

}  // namespace clshutdown
