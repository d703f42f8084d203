// What the specification leaves open: recorded and compared, never judged.
#pragma once

#include "journal/history.hpp"

namespace clshutdown {

Variables observe(const History& history);

}  // namespace clshutdown
