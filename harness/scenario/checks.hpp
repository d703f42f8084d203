// What a case must satisfy so that its child can only fail through the subject. Each throws InputError.
#pragma once

#include "scenario/case.hpp"

namespace clshutdown {

// The one rule that a scenario's client may break on purpose.
inline constexpr const char* client_rule = "releases-arrive";

constexpr bool needs_loader(const Step& step) {
  return calls_opencl(step.op) || step.op == Op::open_loader || step.op == Op::close_loader;
}

void check_drivers(const std::vector<DriverTraits>& drivers);
void check_layers(const std::vector<LayerTraits>& layers);
void check_variables(const Variables& variables);
void check_script(const Steps& script, Module client, Hook hook);
void check_client(const Case& in, Module module);
// Also confines the case to one system if it uses something that only that system has.
void check_case(Case& in);

}  // namespace clshutdown
