#include "scenario/case.hpp"

namespace clshutdown {
namespace {

std::vector<Module> run_of(Module first, std::size_t count) {
  std::vector<Module> modules(count);
  for (std::size_t index = 0; index < count; ++index) modules[index] = nth(first, index);
  return modules;
}

template <class Element>
Element at_or_empty(const std::vector<Element>& elements, std::size_t index) {
  return index < elements.size() ? elements[index] : Element{};
}

}  // namespace

DriverTraits Case::driver(Module module) const {
  return at_or_empty(drivers, position(module, Module::driver1));
}
LayerTraits Case::layer(Module module) const { return at_or_empty(layers, position(module, Module::layer1)); }

std::vector<Module> Case::client_modules() const { return run_of(Module::host, clients.size()); }
std::vector<Module> Case::driver_modules() const { return run_of(Module::driver1, drivers.size()); }
std::vector<Module> Case::layer_modules() const { return run_of(Module::layer1, layers.size()); }

std::vector<Module> Case::modules() const {
  std::vector<Module> all = client_modules();
  for (const Module loader : {Module::loader, Module::loader_copy})
    if (uses(loader)) all.push_back(loader);
  for (const auto& more : {layer_modules(), driver_modules()})
    all.insert(all.end(), more.begin(), more.end());
  return all;
}

std::string Case::name(Module module) const {
  return is_client(module) && position(module, Module::host) < clients.size() ? client(module).name
                                                                              : name_of(module);
}

bool Case::uses(Module loader) const {
  return std::any_of(clients.begin(), clients.end(),
                     [&](const Client& one) { return one.source == loader || one.links_to(loader); });
}

bool Case::has_binding(Binding binding) const {
  return std::any_of(clients.begin(), clients.end(),
                     [&](const Client& one) { return one.binding == binding; });
}

bool Case::has_static_loader() const {
  return has_binding(Binding::static_model) || has_binding(Binding::static_subject);
}

bool Case::has_step(Op op) const {
  for (const Client& one : clients)
    for (const Steps& script : one.scripts)
      for (const Step& step : script)
        if (step.op == op) return true;
  return false;
}

Module Case::vendors_module() const {
  if (driver(Module::driver1).has(DriverTrait::subject)) return Module::driver1;
  return layer(Module::layer1).has(LayerTrait::subject) ? Module::layer1 : Module::none;
}

}  // namespace clshutdown
