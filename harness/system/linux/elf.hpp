// What libraries and programs are both checked for.
#pragma once

#include <link.h>

#include <string>

namespace clshutdown::os {

// Empty if the file is built for the same machine as this program.
std::string wrong_architecture(const ElfW(Ehdr) & header);

}  // namespace clshutdown::os
