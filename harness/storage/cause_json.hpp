// Causes and signatures as results.json holds them.
#pragma once

#include "results/results.hpp"
#include "text/json.hpp"

namespace clshutdown {

Json json_of(const Signature& signature);
Signature read_signature(const Json& object);

Json json_of_causes(const Results& results);
// A cause is found anew from the findings. Only its stacks are read, into the findings of its smallest case.
void read_stacks(const Json& causes, Results& results);

}  // namespace clshutdown
