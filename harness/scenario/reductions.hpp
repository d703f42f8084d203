// Cases with something taken out of them. Such a case need not be valid until it has been read back.
#pragma once

#include "scenario/case.hpp"

namespace clshutdown {

// Whatever speaks of the member goes with it, and those after it move up.
Case without_member(Case definition, Member gone);
// Each client calls the first loader.
Case with_one_loader(Case definition);
// Every case that is one cut smaller, with the boldest cuts first.
std::vector<Case> smaller_than(const Case& from);

// Nothing if a scenario file could not say it.
std::optional<Case> as_read_back(const Case& definition);

}  // namespace clshutdown
