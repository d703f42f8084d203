// What a case must satisfy so that its child can only fail through the subject. Each throws InputError.
#pragma once

#include "scenario/case.hpp"

namespace clshutdown {

constexpr bool needs_loader(const Step& step) {
  return is(step.op, StepClass::opencl) || is(step.op, StepClass::handles_loader);
}

void check_drivers(const std::vector<DriverTraits>& drivers);
void check_layers(const std::vector<LayerTraits>& layers);
void check_variables(const Variables& variables);
void check_script(const Steps& script, Member client, Hook hook);
void check_client(const Case& definition, Member member);
// Also confines the case to one system if it uses something that only that system has.
void check_case(Case& definition);

}  // namespace clshutdown
