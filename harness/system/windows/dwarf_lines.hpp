// Reads a DWARF line table, of versions 2 to 5, which MinGW writes and Windows's DbgHelp does not read.
#pragma once

#include <string_view>

#include "system/symbols.hpp"

namespace clshutdown::os {

struct LineSections {
  std::string_view lines;         // .debug_line
  std::string_view line_strings;  // .debug_line_str
  std::string_view strings;       // .debug_str
};

// Without the function. It is empty if no sound table covers the address.
SourceLine find_line(const LineSections& sections, std::uint64_t address);

}  // namespace clshutdown::os
