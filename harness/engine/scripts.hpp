// Writes what a case's clients and mocks are to do into a plan that already holds its modules.
#pragma once

#include "engine/lineup.hpp"
#include "scenario/case.hpp"

namespace clshutdown {

void write_scripts(const Case& definition, const ModuleTable& modules, const Lineup& lineup,
                   const SubjectOptions& options, Plan& plan);

}  // namespace clshutdown
