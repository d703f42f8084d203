// A journal as a file of JSON Lines: its header, one line for each event, and its ending.
#pragma once

#include "engine/evidence.hpp"

namespace clshutdown {

inline constexpr std::size_t largest_journal_mebibytes = 128;

std::string write_journal(const Evidence& evidence);
// Reads any format. Throws InputError.
Evidence read_journal(std::string_view text, const std::string& file_name);

}  // namespace clshutdown
