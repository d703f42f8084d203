#include "journal/header.hpp"

#include "text/compose.hpp"
#include "text/demangle.hpp"

namespace clshutdown {

SourceLines ModuleInfo::lines_at(const Location& place) const {
  if (const auto known = symbols.find(place.instruction()); known != symbols.end()) return known->second;
  return place.symbol.view().empty() ? SourceLines{}
                                     : SourceLines{{demangled(std::string(place.symbol.view()))}};
}

ModuleInfo& ModuleTable::add(ModuleInfo module) {
  if (entries.size() == max_modules) throw InputError(compose("past the limit of {} modules", max_modules));
  module.id = module_in_place(entries.size());
  return entries.emplace_back(std::move(module));
}

Module ModuleTable::adopt(const std::string& path, Role role) {
  const std::string key = compose("{}{}", name_of(role), with_role(role).size() + 1);
  ModuleInfo& added = add({.key = key, .role = role, .path = path});
  added.name = added.file_name();
  return added.id;
}

const ModuleInfo& ModuleTable::operator[](Module module) const {
  static const ModuleInfo nobody;
  return module == Module::none ? nobody : entries.at(place_of(module));
}

Module ModuleTable::with_key(std::string_view key) const {
  const ModuleInfo* module = find_by(entries, &ModuleInfo::key, key);
  return module ? module->id : Module::none;
}

std::vector<Module> ModuleTable::with_role(Role role) const {
  std::vector<Module> found;
  for (const ModuleInfo& module : entries)
    if (module.role == role) found.push_back(module.id);
  return found;
}

void Header::note_switches(const Variables& environment) {
  for (const char* name : {legacy_switch, no_unloading_switch, default_platform_switch})
    if (const auto set = environment.find(name); set != environment.end()) switches[name] = set->second;
}

}  // namespace clshutdown
