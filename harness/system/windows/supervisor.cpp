#include "system/system.hpp"

namespace clshutdown::os {

// Each child is in a job object, which ends it with this process. The next run clears up.
void supervise(void (* /*clear_up*/)()) {}

}  // namespace clshutdown::os
