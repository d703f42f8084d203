// How steps and hooks are spelt, in scenario files and in journals alike.
#pragma once

#include "protocol/hook.hpp"
#include "protocol/step.hpp"
#include "text/vocabulary.hpp"

namespace clshutdown {

// Each step's phrase with a placeholder for its operand: "create OBJECT". Two steps can share a phrase.
std::vector<std::string> list_names(Op tag);

// The numbers that a step can have. A step without a numbered operand has only zero.
std::vector<std::uint32_t> operands_of(Op op);
// "create kernel", "repeat 3" or "open cache".
std::string spell_step(Op op, std::uint32_t number, const std::string& library);

// The host's "run" is "main".
std::string hook_key(Role client, Hook hook);

// Statuses from 100 up are left to signals, launchers and the fixture's own failure.
inline constexpr std::uint32_t highest_status = 99;

}  // namespace clshutdown
