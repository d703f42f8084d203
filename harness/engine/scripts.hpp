// Writes what a case's clients and mocks are to do into a plan that already holds its modules.
#pragma once

#include "engine/participants.hpp"
#include "scenario/case.hpp"

namespace clshutdown {

void write_scripts(const Case& definition, const ModuleTable& modules, const Participants& participants,
                   const SubjectOptions& options, Plan& plan);

}  // namespace clshutdown
