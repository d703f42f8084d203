#include "engine/stage.hpp"

#include "engine/installation.hpp"
#include "text/compose.hpp"

namespace clshutdown {
namespace {

const bool on_linux = os::system == System::on_linux;

Path temporary_folder() {
  std::error_code error;
  Path folder = std::filesystem::temp_directory_path(error);
  if (error)
    throw std::system_error(error,
                            on_linux ? "cannot stage children in TMPDIR" : "cannot stage children in TMP");
  return folder;
}

const char* template_of(Binding binding) {
  switch (binding) {
    case Binding::linked: return "linked";
    case Binding::delayed: return "delayed";
    case Binding::static_model: return "static_model";
    case Binding::static_subject: return "static_subject";
    default: return "opened";
  }
}

const char* template_of(LayerTraits layer) {
  if (layer.has(LayerTrait::old_init)) return "old";
  if (layer.has(LayerTrait::new_only)) return "new_only";
  return layer.has(LayerTrait::no_deinit) ? "no_deinit" : "new";
}

void write_plan(const Case& definition, const Subject& subject, Plan& plan) {
  for (std::size_t index = 0; index < std::size(plan.clients); ++index) {
    static const Client absent;
    const Client& client = index < definition.clients.size() ? definition.clients[index] : absent;
    plan.clients[index].binding = client.binding;
    plan.clients[index].source = client.source;
    for (std::size_t hook = 0; hook < hook_count; ++hook) {
      Script& script = plan.clients[index].scripts[hook];
      script.size = static_cast<std::uint32_t>(std::min(client.scripts[hook].size(), max_steps));
      std::copy_n(client.scripts[hook].begin(), script.size, script.steps);
    }
  }
  for (std::size_t index = 0; index < max_drivers; ++index)
    plan.drivers[index] = definition.driver(nth(Module::driver1, index));
  for (std::size_t index = 0; index < max_layers; ++index)
    plan.layers[index] = definition.layer(nth(Module::layer1, index));
  // The mock that stands in for a vendor's driver has every feature, so that no case skips it.
  if (definition.vendors_module() == Module::driver1)
    plan.drivers[0].add(DriverTrait::icd2).add(DriverTrait::unloadable);
  plan.driver_fault = subject.driver_fault;
  plan.layer_fault = subject.layer_fault;
  plan.assume_unloadable = subject.options.assume_unloadable;
  const bool chooses = definition.vendors_module() == Module::driver1;
  plan.platform = chooses ? subject.options.platform : 0;
  plan.device = chooses ? subject.options.device : 0;
}

std::vector<std::string> icd_contents(DriverTraits driver, const std::string& file) {
  using enum DriverTrait;
  if (driver.has(non_icd)) return {};
  const std::string content = driver.has(empty_file) ? ""
                                                     : file + (driver.has(crlf_file)    ? "\r\n"
                                                               : driver.has(no_newline) ? ""
                                                                                        : "\n");
  return std::vector(driver.has(listed_twice) ? 2 : 1, content);
}

}  // namespace

bool has_static_subject() { return std::filesystem::exists(built_executable("host-static_subject")); }

PrivateFolder::~PrivateFolder() {
  std::error_code ignored;
  if (!keep) std::filesystem::remove_all(path, ignored);
}

Stage::Stage(const Subject& judged)
    : folder{os::make_private_folder(temporary_folder())}, session(folder.path), subject(judged) {}

const std::string& Stage::copy_of(const Path& original, const std::string& stem) {
  if (const auto known = copies.find(stem); known != copies.end()) return known->second;
  const Path copy = folder.path / (stem + os::library_suffix);
  write_file(copy, read_file(original, largest_library_mebibytes));
  return copies[stem] = utf8(copy);
}

std::uint64_t Stage::fingerprint_of(const std::string& file) {
  if (!fingerprints.contains(file))
    fingerprints[file] =
        os::examine_library(to_path(file), read_file(to_path(file), largest_library_mebibytes)).fingerprint;
  return fingerprints[file];
}

Relinkable& Stage::client_file(const Case& definition, Module module) {
  const std::string kind = template_of(definition.client(module).binding);
  const std::string stem = name_of(module) + "-" + kind;
  if (const auto known = clients.find(stem); known != clients.end()) return known->second;
  const Path original =
      module == Module::host ? built_executable("host-" + kind) : built_library("library-" + kind);
  return clients.try_emplace(stem, original, folder.path / (stem + utf8(original.extension()))).first->second;
}

// On Linux the subject runs where it lies, so that its RUNPATH works. Windows finds a linked DLL by name, and
// Wine answers to the name OpenCL.dll with a library of its own, so there the subject gets a new name.
std::string Stage::loader_file(const Case& definition, Module module) {
  if (module == Module::loader)
    return on_linux ? utf8(subject.loader.path) : copy_of(subject.loader.path, "loader1");
  if (definition.copy == Copy::missing) return utf8(folder.path / "loader-missing") + os::library_suffix;
  if (definition.copy == Copy::outdated) return copy_of(built_library("outdated-loader"), "loader-outdated");
  return copy_of(subject.loader.path, "loader2");
}

std::string Stage::driver_file(const Case& definition, Module module) {
  const DriverTraits traits = definition.driver(module);
  const std::string& stem = name_of(module);
  if (traits.has(DriverTrait::subject) && !subject.driver.path.empty()) return utf8(subject.driver.path);
  if (traits.has(DriverTrait::missing_library))
    return utf8(folder.path / (stem + "-missing")) + os::library_suffix;
  if (traits.has(DriverTrait::not_a_driver)) return copy_of(built_library("mock-layer-old"), stem + "-other");
  return copy_of(built_library("mock-driver"), stem);
}

std::string Stage::layer_file(const Case& definition, Module module) {
  const LayerTraits traits = definition.layer(module);
  if (traits.has(LayerTrait::subject) && !subject.layer.path.empty()) return utf8(subject.layer.path);
  const std::string generation = template_of(traits);
  return copy_of(built_library("mock-layer-" + generation), name_of(module) + "-" + generation);
}

void Stage::link(const Case& definition, Module module) {
  const Client& client = definition.client(module);
  const auto as_linked = [](const std::string& file) {
    return on_linux ? file : file.substr(file.rfind('\\') + 1);
  };
  const std::string probe = as_linked(copy_of(built_library("libclshutdown_probe"), "libclshutdown_probe"));
  Slots slots;
  slots.fill(on_linux ? "libc.so.6" : probe);
  slots[probe_slot] = probe;
  for (std::size_t index = 0; index < client.links.size(); ++index)
    slots[probe_slot + 1 + index] = as_linked(files[ordinal(client.links[index])]);
  if (client.binding == Binding::linked || client.binding == Binding::delayed)
    slots[loader_slot] = as_linked(files[ordinal(client.source)]);
  client_file(definition, module).link(slots);
}

// On Windows the probe does this, by answering the loader's registry calls from the plan.
void Stage::announce_mocks(const Case& definition, Variables& variables) {
  std::vector<std::string> contents;
  for (const Module driver : definition.driver_modules())
    for (std::string& content : icd_contents(definition.driver(driver), files[ordinal(driver)]))
      contents.push_back(std::move(content));
  const Path vendors = folder.path / compose("vendors{}", contents.size());
  const auto [entry, is_new] = icd_files.try_emplace(contents.size());
  if (is_new) {
    std::filesystem::create_directory(vendors);
    for (std::size_t index = 0; index < contents.size(); ++index)
      write_file(vendors / compose("{}.icd", index), "");
    // Most loaders take the files in the order that the folder gives them, whatever their names.
    for (const auto& file : std::filesystem::directory_iterator(vendors))
      entry->second.emplace_back(file.path(), "");
  }
  for (std::size_t index = 0; index < contents.size(); ++index)
    if (auto& [file, content] = entry->second[index]; content != contents[index])
      write_file(file, content = contents[index]);

  std::vector<std::string> layers;
  for (const Module layer : definition.layer_modules()) layers.push_back(files[ordinal(layer)]);
  if (!layers.empty()) variables["OPENCL_LAYERS"] = join(layers, ":");
  // The folder holds no .lay file, so the machine's own layers stay out. NVIDIA's loader needs the slash.
  variables["OCL_ICD_VENDORS"] = variables["OPENCL_VENDOR_PATH"] = variables["OPENCL_LAYER_PATH"] =
      utf8(vendors) + "/";
}

os::Command Stage::prepare(const Case& definition, Setup& setup) {
  files = {};
  for (const Module module : definition.modules())
    files[ordinal(module)] = is_client(module)   ? utf8(client_file(definition, module).path)
                             : is_loader(module) ? loader_file(definition, module)
                             : is_driver(module) ? driver_file(definition, module)
                                                 : layer_file(definition, module);
  for (const Module module : definition.client_modules()) link(definition, module);
  if (definition.uses(Module::loader))
    setup.loader_fingerprint = fingerprint_of(files[ordinal(Module::loader)]);
  if (definition.uses(Module::loader_copy) && definition.copy != Copy::missing)
    setup.copy_fingerprint = fingerprint_of(files[ordinal(Module::loader_copy)]);

  Plan& plan = session.memory->plan;
  write_plan(definition, subject, plan);
  for (std::size_t index = 0; index < module_count; ++index)
    plan.paths[index][files[index].copy(plan.paths[index], max_path - 1)] = '\0';

  os::Command command{subject.launcher, subject.variables};
  command.words.push_back(files[ordinal(Module::host)]);
  for (const auto& [name, value] : definition.variables) command.variables[name] = value;
  command.variables[session_variable] = session.path;
  if (on_linux)
    announce_mocks(definition, command.variables);
  else  // the subject has left its folder, and its own DLLs behind
    command.variables["PATH"] = utf8(subject.loader.path.parent_path()) + ";" + command.variables["PATH"];
  return command;
}

}  // namespace clshutdown
