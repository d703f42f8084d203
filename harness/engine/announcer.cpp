#include "engine/announcer.hpp"

#include "text/compose.hpp"

namespace clshutdown {
namespace {

std::vector<std::string> icd_contents(const ModuleInfo& module) {
  using enum DriverTrait;
  const DriverTraits& driver = module.driver;
  if (driver.has(non_icd)) return {};
  const char* line_end = driver.has(crlf_file) ? "\r\n" : driver.has(no_newline) ? "" : "\n";
  return std::vector(driver.has(listed_twice) ? 2 : 1, driver.has(empty_file) ? "" : module.path + line_end);
}

}  // namespace

bool announces_mocks(std::string_view variable) {
  return variable == "OCL_ICD_VENDORS" || variable == "OPENCL_VENDOR_PATH" || variable == "OPENCL_LAYER_PATH";
}

Path Announcer::vendors_folder(const std::vector<std::string>& contents) {
  Path vendors = folder / compose("vendors{}", contents.size());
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
  return vendors;
}

void Announcer::announce(const ModuleTable& modules, Variables& variables) {
  std::vector<std::string> contents;
  std::vector<std::string> layers;
  for (const ModuleInfo& module : modules) {
    if (module.role == Role::layer) layers.push_back(module.path);
    if (module.role != Role::driver) continue;
    for (std::string& content : icd_contents(module)) contents.push_back(std::move(content));
  }
  if (!layers.empty()) variables["OPENCL_LAYERS"] = join(layers, ":");
  // The folder holds no .lay file, so the machine's own layers stay out. NVIDIA's loader needs the slash.
  variables["OCL_ICD_VENDORS"] = variables["OPENCL_VENDOR_PATH"] = variables["OPENCL_LAYER_PATH"] =
      utf8(vendors_folder(contents)) + "/";
}

}  // namespace clshutdown
