#include "engine/stage.hpp"

#include <fstream>

#include "engine/installation.hpp"
#include "engine/scripts.hpp"
#include "engine/static_loader.hpp"
#include "system/watching.hpp"

namespace clshutdown {
namespace {

const bool on_linux = os::system == System::on_linux;
const char* const first_loader_stem = on_linux ? "loader1" : "OpenCL";

// Which build of the client or of the mock layer it is.
const char* build_for(Binding binding) {
  switch (binding) {
    case Binding::linked: return "linked";
    case Binding::delayed: return "delayed";
    case Binding::static_model: return "static_model";
    case Binding::static_subject: return "static_subject";
    case Binding::none:
    case Binding::opened:
    case Binding::direct:
    case Binding::via: break;
  }
  return "opened";
}

std::string build_for(const LayerTraits& layer) {
  for (const auto& trait : layer_traits)
    if (layer.has(trait.id) && is(trait.id, TraitClass::generation) && trait.id != LayerTrait::subject)
      return trait.name;
  return name_of(LayerTrait::new_init);
}

}  // namespace

Stage::Stage(const Subject& judged)
    : runner(judged.options.max_events), subject(judged), announcer(runner.folder.path) {
  // A driver may import it, also in a case that has no loader.
  if (!on_linux) copy_of_loader(subjects_loader(), first_loader_stem);
}

std::string Stage::staged_name(const std::string& stem) const {
  return utf8(runner.folder.path / stem) + os::library_suffix;
}

const std::string& Stage::copy_of(const Path& original, const std::string& stem) {
  if (const auto known = copies.find(stem); known != copies.end()) return known->second;
  copy_content(original, to_path(staged_name(stem)));
  originals[staged_name(stem)] = utf8(original);
  return copies[stem] = staged_name(stem);
}

std::uint64_t Stage::fingerprint_of(const std::string& file) {
  if (!fingerprints.contains(file)) fingerprints[file] = os::fingerprint_of(to_path(file));
  return fingerprints[file];
}

Relinkable& Stage::client_file(const ModuleInfo& client) {
  const std::string build = build_for(client.binding);
  const std::string stem = client.key + "-" + build;
  if (const auto known = clients.find(stem); known != clients.end()) return known->second;
  Path original =
      client.role == Role::host ? built_executable("host-" + build) : built_library("library-" + build);
  if (client.binding == Binding::static_subject && subject.static_build)
    original = subject.static_build->path / original.filename();
  const Path copy = runner.folder.path / (stem + utf8(original.extension()));
  originals[utf8(copy)] = utf8(original);
  return clients.try_emplace(stem, original, copy).first->second;
}

const std::string& Stage::copy_of_loader(const Path& original, const std::string& stem) {
  const bool is_new = !copies.contains(stem);
  const std::string& copy = copy_of(original, stem);
  if (is_new) os::settle_loader_copy(original, to_path(copy));
  return copy;
}

Path Stage::subjects_loader() const {
  return subject.static_build ? shared_form(*subject.static_build) : subject.loader().path;
}

// On Linux the subject runs where it lies, so that its RUNPATH works. Windows finds a linked DLL by name, so
// there it lies beside the host, under the name by which a driver or layer would import it.
std::string Stage::loader_file(const Case& definition, Member loader) {
  const Path path = subjects_loader();
  if (loader == the_static_loader) return "";
  if (loader == the_loader)
    return on_linux && !subject.static_build ? utf8(path) : copy_of_loader(path, first_loader_stem);
  if (definition.copy == Copy::missing) return staged_name("loader-missing");
  if (definition.copy == Copy::outdated) return copy_of(built_library("outdated-loader"), "loader-outdated");
  const Path& second = subject.second_loader() ? subject.second_loader()->path : path;
  return on_linux && !std::filesystem::equivalent(second, path) ? utf8(second)
                                                                : copy_of_loader(second, "loader2");
}

std::string Stage::driver_file(const ModuleInfo& driver) {
  if (driver.driver.has(DriverTrait::missing_library)) return staged_name(driver.key + "-missing");
  if (driver.driver.has(DriverTrait::unlinkable))
    return copy_of(built_library("unlinkable-driver"), driver.key + "-unlinkable");
  if (driver.driver.has(DriverTrait::not_a_driver))
    return copy_of(built_library("mock-layer-old"), driver.key + "-other");
  return copy_of(built_library("mock-driver"), driver.key);
}

std::string Stage::layer_file(const ModuleInfo& layer) {
  if (layer.layer.has(LayerTrait::missing_library)) return staged_name(layer.key + "-missing");
  if (layer.layer.has(LayerTrait::not_a_layer))
    return copy_of(built_library("mock-driver"), layer.key + "-other");
  const std::string build = build_for(layer.layer);
  return copy_of(built_library("mock-layer-" + build), layer.key + "-" + build);
}

std::string Stage::file_of(const Case& definition, Member member, const ModuleInfo& module) {
  if (member == definition.subject_client())
    return utf8(subject.library() ? subject.library()->path : built_library("mock-library"));
  if (is_client(member.role)) return utf8(client_file(module).path);
  if (member.role == Role::loader) return loader_file(definition, member);
  return member.role == Role::driver ? driver_file(module) : layer_file(module);
}

void Stage::link(const Case& definition, Member member, const ModuleTable& modules) {
  const Client& client = definition.client(member);
  if (client.is_subject) return;
  const ModuleInfo& module = modules[modules.with_key(member.key())];
  const auto as_linked = [](const std::string& file) {
    return on_linux ? file : file.substr(file.rfind('\\') + 1);
  };
  const auto slot_for = [&](Module linked) {
    Slot slot{as_linked(modules[linked].path)};
    if (modules[linked].role == Role::loader)
      slot.function = "clGetPlatformIDs";
    else if (modules[linked].real)
      slot.function = subject.options.called_function();
    return slot;
  };
  const std::string probe = as_linked(copy_of(built_library("libclshutdown_probe"), "libclshutdown_probe"));
  Slots slots;
  slots.fill({on_linux ? "libc.so.6" : probe});
  slots[probe_slot] = {probe};
  for (std::size_t index = 0; index < client.links.size(); ++index)
    slots[probe_slot + 1 + index] = slot_for(modules.with_key(client.links[index].key()));
  if (client.binding == Binding::linked || client.binding == Binding::delayed)
    slots[loader_slot] = slot_for(module.source);
  client_file(module).link(slots);
}

// It sees the calls of a library under test, and gives that the case's loader in place of its own.
void Stage::add_watching_probe(const Case& definition, Header& header, os::Command& command) {
  ModuleTable& modules = header.modules;
  ModuleInfo& library = modules.edit(modules.with_key(definition.subject_client().key()));
  library.name = library.file_name();
  header.watched = header.blames_late_calls = header.is_one_of_many = true;
  header.provocation = definition.provocation;
  header.stand_in = modules[library.source].path;
  const auto settings = std::make_unique<WatchSettings>();
  settings->max_events = subject.options.max_events;
  settings->provocation = definition.provocation;
  header.stand_in.copy(settings->loader, max_path - 1);
  command.words.back().copy(settings->host, max_path - 1);
  // Windows does not let a file be cut short while an earlier child's mapping of it lingers.
  const Path file = runner.folder.path / watch_settings_file;
  if (!std::filesystem::exists(file)) write_file(file, "");
  if (!std::fstream(file, std::ios::in | std::ios::out | std::ios::binary)
           .write(reinterpret_cast<const char*>(settings.get()), sizeof *settings)
           .flush())
    throw std::system_error(errno, std::generic_category(), "cannot write " + utf8(file));
  os::add_probe(command,
                to_path(copy_of(built_library("libclshutdown_probe_watch"), "libclshutdown_probe_watch")));
  // Windows finds a linked DLL, and those that it needs, by their names.
  if (!on_linux)
    command.variables["PATH"] = utf8(to_path(library.path).parent_path()) + ";" + command.variables["PATH"];
}

os::Command Stage::prepare(const Case& definition, const Participants& participants, Header& header) {
  ModuleTable& modules = header.modules = modules_of(definition);
  header.features = subject.loader_features;
  header.blames_late_calls = definition.blames_late_calls;
  header.assertions = definition.asserts;
  header.assume_unloadable = subject.options.assume_unloadable || definition.assume_unloadable;
  for (const Member member : definition.members()) {
    ModuleInfo& module = modules.edit(modules.with_key(member.key()));
    const Part* part = participants.part_for(member);
    module.path = part && !part->path.empty() ? utf8(part->path) : file_of(definition, member, module);
    if (originals.contains(module.path)) module.original = originals.at(module.path);
    if (part && participants.all().size() > 1) module.name = part->label;
    if (part && subject.with_role(part->role).size() > 1) module.label = part->label;
    if (member == the_copy && subject.second_loader()) module.label = "second-loader";
    if (member.role == Role::loader && !module.missing && !module.linked_in)
      module.fingerprint = fingerprint_of(module.path);
  }
  for (const Member member : definition.client_members()) link(definition, member, modules);

  os::Command command{.variables = subject.variables};
  // A checker takes seconds to start each child, and has nothing to check in these.
  const bool has_only_our_code =
      is_feature_test(definition) && subject.loader().is_model() && !participants.has_file();
  if (!has_only_our_code) command.words = subject.launcher;
  command.words.push_back(modules[modules.with_key(the_host.key())].path);
  for (const auto& [name, value] : definition.variables) command.variables[name] = value;
  if (on_linux) announcer.announce(modules, command.variables);
  // On Windows each loader has left its folder, and with it the DLLs that are loaded later.
  for (const Part* loader : {subject.second_loader(), &subject.loader()})
    if (loader && !on_linux)
      command.variables["PATH"] = utf8(loader->path.parent_path()) + ";" + command.variables["PATH"];
  for (const std::string& name : definition.unset) command.variables.erase(name);
  if (definition.subject_client() != nobody) add_watching_probe(definition, header, command);
  write_scripts(definition, modules, participants, subject.options, runner.prepare(header, command));
  return command;
}

}  // namespace clshutdown
