#include "engine/announcer.hpp"

#include <fstream>

#include "text/compose.hpp"

namespace clshutdown {
namespace {

namespace fs = std::filesystem;

bool is_empty(const ModuleInfo& module) {
  return module.driver.has(DriverTrait::empty_file) || module.layer.has(LayerTrait::empty_file);
}

// A second announcement comes after all the first ones.
std::vector<const ModuleInfo*> announcements_of(const ModuleTable& modules, Role role) {
  std::vector<const ModuleInfo*> all;
  for (const ModuleInfo& module : modules)
    if (module.role == role && !any_is(module.driver, TraitClass::unannounced)) all.push_back(&module);
  for (const ModuleInfo* module : std::vector(all))
    if (module->driver.has(DriverTrait::listed_twice) || module->layer.has(LayerTrait::listed_twice))
      all.push_back(module);
  return all;
}

// A file that is emptied first costs more than all the rest of staging, as ext4 then writes it to the disk.
void overwrite(const Path& path, const std::string& content) {
  std::fstream file(path, std::ios::in | std::ios::out | std::ios::binary);
  file << content;
  file.close();
  if (!file) throw std::system_error(errno, std::generic_category(), "cannot write " + utf8(path));
  fs::resize_file(path, content.size());
}

}  // namespace

bool announces_mocks(std::string_view variable) {
  return variable == "OCL_ICD_VENDORS" || variable == "OPENCL_VENDOR_PATH" || variable == "OPENCL_LAYER_PATH";
}

Announcer::Notice Announcer::notice_for(const ModuleInfo& module) {
  using enum DriverTrait;
  const DriverTraits& driver = module.driver;
  const char* line_end = driver.has(crlf_file)                                                ? "\r\n"
                         : driver.has(no_newline) || module.layer.has(LayerTrait::no_newline) ? ""
                                                                                              : "\n";
  Notice notice{Form::file, is_empty(module) ? "" : module.path + line_end};
  if (driver.has(linked_file)) notice.form = Form::link;
  if (driver.has(dangling_link) || module.layer.has(LayerTrait::dangling_link))
    notice.form = Form::dangling_link;
  if (driver.has(folder_file)) notice.form = Form::folder;
  if (driver.has(disabled) || module.layer.has(LayerTrait::disabled)) notice.form = Form::switched_off;
  return notice;
}

// Returns the file that is to hold the content.
Path Announcer::give_form(const Path& file, Form form) {
  Path beside = file.parent_path().parent_path() /
                compose("{}-{}", utf8(file.parent_path().filename()), utf8(file.stem()));
  if (form != Form::file) fs::remove(file);
  switch (form) {
    case Form::file: return file;
    case Form::switched_off: return Path(file) += ".off";
    case Form::link: fs::create_symlink(beside, file); break;
    case Form::dangling_link: fs::create_symlink("nothing", file); break;
    case Form::folder: fs::create_directory(file); break;
  }
  return beside;
}

Announcer::Folder Announcer::make_folder(Role role, const std::string& name,
                                         const std::vector<Notice>& notices) const {
  Folder made{staging / name};
  fs::create_directory(made.path);
  const char* ending = role == Role::driver ? "icd" : "lay";
  // They are made in no order, so that the folder is unlikely to give them sorted.
  for (const std::size_t first : {1, 0})
    for (std::size_t index = first; index < notices.size(); index += 2)
      write_file(made.path / compose("{}.{}", index, ending), "");
  // Loaders take drivers in the order that the folder gives them, and layers by name.
  for (const auto& file : fs::directory_iterator(made.path)) made.files.push_back(file.path());
  if (role == Role::layer) {
    std::ranges::sort(made.files);
    for (const char* stray : {"a", "b.txt", "lay", "layer", "la.y", "README", "x.icd"})
      write_file(made.path / stray, "");
  }
  for (std::size_t index = 0; index < notices.size(); ++index) {
    made.files[index] = give_form(made.files[index], notices[index].form);
    write_file(made.files[index], made.contents.emplace_back(notices[index].content));
  }
  return made;
}

const Announcer::Folder& Announcer::folder_with(Role role, const std::vector<Notice>& notices) {
  std::string name = name_of(role) + "s-";
  for (const Notice& notice : notices) name += static_cast<char>(notice.form);
  if (!folders.contains(name)) folders[name] = make_folder(role, name, notices);
  Folder& found = folders[name];
  for (std::size_t index = 0; index < notices.size(); ++index)
    if (found.contents[index] != notices[index].content)
      overwrite(found.files[index], found.contents[index] = notices[index].content);
  return found;
}

void Announcer::announce_drivers(const ModuleTable& modules, Variables& variables) {
  using enum DriverTrait;
  std::vector<Notice> notices;
  std::vector<std::string> list;
  DriverTraits ways;
  for (const ModuleInfo* driver : announcements_of(modules, Role::driver)) {
    ways.add(driver->driver);
    if (driver->driver.has(driver_list))
      list.push_back(is_empty(*driver) ? "" : driver->path);
    else if (driver->driver.has(vendors_library))
      variables["OCL_ICD_VENDORS"] = driver->path;
    else
      notices.push_back(notice_for(*driver));
  }
  if (!list.empty()) variables["OCL_ICD_FILENAMES"] = join(list, ":");
  const Folder& vendors = folder_with(Role::driver, notices);
  // NVIDIA's loader needs the slash.
  const std::string full = utf8(vendors.path) + "/";
  const bool names_one_file = ways.has_any(vendors_file, vendors_name) && !notices.empty();
  // The variable that should lose names an empty folder.
  variables["OPENCL_VENDOR_PATH"] =
      ways.has_any(vendor_path, vendors_name) ? full : utf8(folder_with(Role::driver, {}).path) + "/";
  if (names_one_file)
    variables["OCL_ICD_VENDORS"] =
        utf8(ways.has(vendors_name) ? vendors.files[0].filename() : vendors.files[0]);
  else if (ways.has(vendor_path))
    variables.erase("OCL_ICD_VENDORS");
  else if (!ways.has(vendors_library))
    variables["OCL_ICD_VENDORS"] = full;
}

void Announcer::announce_layers(const ModuleTable& modules, Variables& variables) {
  std::vector<Notice> notices;
  std::vector<std::string> list;
  for (const ModuleInfo* layer : announcements_of(modules, Role::layer))
    if (layer->layer.has_any(LayerTrait::layer_folder, LayerTrait::disabled))
      notices.push_back(notice_for(*layer));
    else
      list.push_back(is_empty(*layer) ? "" : layer->path);
  if (!list.empty()) variables["OPENCL_LAYERS"] = join(list, ":");
  // Either way the machine's own layers stay out.
  variables["OPENCL_LAYER_PATH"] =
      utf8(notices.empty() ? staging / "no-layers" : folder_with(Role::layer, notices).path);
}

void Announcer::announce(const ModuleTable& modules, Variables& variables) {
  announce_drivers(modules, variables);
  announce_layers(modules, variables);
}

}  // namespace clshutdown
