#include "scenario/case.hpp"

namespace clshutdown {

std::size_t Client::count_steps(Op op, Member library) const {
  std::size_t count = 0;
  for (const Steps& script : scripts)
    for (const Step& step : script)
      count += step.op == op && (library == nobody || step.library == library) ? 1 : 0;
  return count;
}

std::size_t Client::count_steps(StepClass wanted) const {
  std::size_t count = 0;
  for (const Steps& script : scripts)
    for (const Step& step : script) count += is(step.op, wanted) ? 1 : 0;
  return count;
}

std::vector<Member> Case::libraries() const {
  std::vector<Member> all;
  while (all.size() + 1 < clients.size()) all.push_back({Role::library, all.size()});
  return all;
}

std::vector<Member> Case::client_members() const {
  std::vector<Member> all = libraries();
  all.insert(all.begin(), the_host);
  return all;
}

std::vector<Member> Case::members() const {
  std::vector<Member> all = client_members();
  for (const Member loader : {the_loader, the_copy, the_static_loader})
    if (uses(loader)) all.push_back(loader);
  for (std::size_t number = 0; number < layers.size(); ++number) all.push_back({Role::layer, number});
  for (std::size_t number = 0; number < drivers.size(); ++number) all.push_back({Role::driver, number});
  return all;
}

std::string Case::name(Member member) const {
  return is_client(member.role) ? client(member).name : member.key();
}

bool Case::uses(Member loader) const {
  return std::ranges::any_of(clients,
                             [&](const Client& one) { return one.source == loader || one.links_to(loader); });
}

bool Case::has_binding(Binding binding) const {
  return find_by(clients, &Client::binding, binding) != nullptr;
}

bool Case::has_step(Op op) const {
  return std::ranges::any_of(clients, [&](const Client& one) { return one.count_steps(op) != 0; });
}

bool Case::has_step(StepClass wanted) const {
  return std::ranges::any_of(clients, [&](const Client& one) { return one.count_steps(wanted) != 0; });
}

bool Case::has_real(Role role) const {
  if (role == Role::driver) return !drivers.empty() && drivers[0].has(DriverTrait::subject);
  return role == Role::layer && !layers.empty() && layers[0].has(LayerTrait::subject);
}

Member Case::subject_client() const {
  for (const Member member : client_members())
    if (client(member).is_subject) return member;
  return nobody;
}

ModuleTable modules_of(const Case& definition) {
  ModuleTable modules;
  for (const Member member : definition.members()) {
    ModuleInfo& module =
        modules.add({.key = member.key(), .role = member.role, .name = definition.name(member)});
    if (member.role == Role::driver) module.driver = definition.drivers[member.number];
    if (member.role == Role::layer) module.layer = definition.layers[member.number];
    module.linked_in = member == the_static_loader;
    module.missing = member == the_copy && definition.copy == Copy::missing;
    module.real = member == the_loader || (member == the_copy && definition.copy == Copy::subject) ||
                  (module.linked_in && definition.has_binding(Binding::static_subject)) ||
                  module.driver.has(DriverTrait::subject) || module.layer.has(LayerTrait::subject);
  }
  for (const Member member : definition.client_members()) {
    ModuleInfo& module = modules.edit(modules.with_key(member.key()));
    module.real = definition.client(member).is_subject;
    module.is_fixture = !module.real && definition.subject_client() != nobody;
    module.binding = definition.client(member).binding;
    module.source = modules.with_key(definition.client(member).source.key());
  }
  return modules;
}

}  // namespace clshutdown
