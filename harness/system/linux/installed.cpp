// The variables and folders are those of the Khronos loader and of ocl-icd together.
#include <cstdio>
#include <memory>

#include "system/system.hpp"
#include "text/compose.hpp"

namespace clshutdown::os {
namespace {

// A machine need not have the usual folders, and may leave them empty.
void add_folder(std::vector<std::string>& entries, const std::string& given, const char* usual) {
  const std::string folder = given.empty() ? usual : given;
  std::error_code is_missing;
  if (!std::filesystem::is_empty(folder, is_missing) && !is_missing) entries.push_back(folder);
}

}  // namespace

// The dynamic linker does its own search, and with this variable set it runs nothing that it finds.
Path installed_loader() {
  const std::string command = "LD_TRACE_LOADED_OBJECTS=1 LD_PRELOAD=libOpenCL.so.1 " +
                              shell_word(utf8(own_executable())) + " 2>/dev/null";
  const std::unique_ptr<FILE, int (*)(FILE*)> listing(popen(command.c_str(), "r"), pclose);
  constexpr std::string_view mark = "\tlibOpenCL.so.1 => ";
  for (char line[2 * max_path]; listing && std::fgets(line, sizeof line, listing.get());)
    if (const std::string_view text = line; text.starts_with(mark))
      return text.substr(mark.size(), text.rfind(" (") - mark.size());
  throw SubjectError("no libOpenCL.so.1 is installed; name a loader with --loader");
}

std::vector<std::string> installed_drivers() {
  Variables variables = environment();
  std::vector<std::string> entries = split(variables["OCL_ICD_FILENAMES"], ":");
  const std::string& vendors = variables["OCL_ICD_VENDORS"];
  const std::string& folder = variables["OPENCL_VENDOR_PATH"];
  constexpr const char* usual = "/etc/OpenCL/vendors";
  if (vendors.empty() || std::filesystem::is_directory(vendors))
    add_folder(entries, vendors.empty() ? folder : vendors, usual);
  else if (vendors.ends_with(".icd") && !std::filesystem::exists(vendors))
    entries.push_back(Path(folder.empty() ? usual : folder) / vendors);
  else
    entries.push_back(vendors);
  return entries;
}

std::vector<std::string> installed_layers() {
  Variables variables = environment();
  std::vector<std::string> entries;
  add_folder(entries, variables["OPENCL_LAYER_PATH"], "/etc/OpenCL/layers");
  append(entries, split(variables["OPENCL_LAYERS"], ":"));
  return entries;
}

}  // namespace clshutdown::os
