// What the specification leaves open: recorded and compared, never judged.
#pragma once

#include "journal/history.hpp"

namespace clshutdown {

Variables observe(const History& history);
// "-59", "NULL" or "no return".
std::string answer_to(const Call& call);

}  // namespace clshutdown
