// From the options to the list of drivers and layers.
#include <algorithm>
#include <set>

#include "engine/subject.hpp"
#include "text/compose.hpp"

namespace clshutdown {
namespace {

std::vector<std::string> listings_in(const Path& folder, Role role) {
  std::vector<std::string> files;
  for (const auto& entry : std::filesystem::directory_iterator(folder))
    if (is_listing(entry.path(), role)) files.push_back(utf8(entry.path()));
  std::ranges::sort(files);
  return files;
}

void add_parts(Parts& parts, Role role, const std::vector<std::string>& names, bool are_installed) {
  for (const std::string& name : names) {
    std::error_code no_folder;
    if (!std::filesystem::is_directory(to_path(name), no_folder)) {
      parts.push_back({.role = role, .name = name, .was_found = are_installed});
      continue;
    }
    const std::vector<std::string> files = listings_in(to_path(name), role);
    if (files.empty() && !are_installed)
      throw SubjectError(compose("{}: the folder holds no {} file", name, listing_suffix(role)));
    for (const std::string& file : files) parts.push_back({.role = role, .name = file, .was_found = true});
  }
}

// "pocl" for /etc/OpenCL/vendors/pocl.icd and for libpocl.so.2. It may stand in a case's id.
std::string label_for(const Part& part) {
  std::string label = utf8(to_path(part.name).filename());
  label = label.substr(0, std::min<std::size_t>(label.find('.', 1), 40));
  if (label.starts_with("lib") && label.size() > 3) label.erase(0, 3);
  return plain_name(label, "", "-");
}

}  // namespace

const char* listing_suffix(Role role) { return role == Role::driver ? ".icd" : ".lay"; }
bool is_listing(const Path& file, Role role) {
  return lower_case(utf8(file.extension())) == listing_suffix(role);
}

Parts vendors_named(const SubjectOptions& options) {
  Parts parts;
  const bool takes_machines_drivers =
      !options.library.empty() && !options.has_mock_library() && options.drivers.empty();
  if (options.installed || takes_machines_drivers)
    add_parts(parts, Role::driver, os::installed_drivers(), true);
  add_parts(parts, Role::driver, options.drivers, false);
  const std::size_t drivers = parts.size();
  if (options.installed) add_parts(parts, Role::layer, os::installed_layers(), true);
  add_parts(parts, Role::layer, options.layers, false);
  if (drivers > 1 && (options.platform != 0 || options.device != 0))
    throw InputError("--platform and --device choose within one driver, and several are named");

  std::set<std::string> labels;
  for (Part& part : parts) {
    part.label = label_for(part);
    for (int number = 2; !labels.insert(part.label).second; ++number)
      part.label = compose("{}-{}", label_for(part), number);
  }
  return parts;
}

}  // namespace clshutdown
