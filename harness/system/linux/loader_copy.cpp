#include "system/system.hpp"

namespace clshutdown::os {

// A copy is loaded beside its original, which has brought the libraries that both need.
void settle_loader_copy(const Path& /*original*/, const Path& /*copy*/) {}

}  // namespace clshutdown::os
