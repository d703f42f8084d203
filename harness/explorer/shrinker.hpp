// Finds the least that a failure needs.
#pragma once

#include "engine/engine.hpp"
#include "explorer/axes.hpp"
#include "explorer/failures.hpp"

namespace clshutdown::explorer {

// `evidence` is that of `program`, and is replaced with that of each smaller program that has the symptom
// too. The symptom may turn out graver in a smaller program.
void shrink(Program program, Target target, Symptom& symptom, Evidence& evidence, Engine& engine);

}  // namespace clshutdown::explorer
