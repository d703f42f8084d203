// Links a loader that is given as a static library, with the machine's own compiler.
#pragma once

#include "engine/subject.hpp"

namespace clshutdown {

// The folder then holds the host and the library with the loader inside, and a shared library of the loader
// alone for all other cases. Throws SubjectError with the cause.
std::shared_ptr<PrivateFolder> link_static_loader(const Path& archive);
Path shared_form(const PrivateFolder& build);

// Whether there are clients with the subject inside, linked just now or when the suite was built.
bool has_static_clients(const Subject& subject);

}  // namespace clshutdown
