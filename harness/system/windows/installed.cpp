// Drivers are registered under Khronos's key, or in the key of a display adapter or of its software
// component. Microsoft's driver over Direct3D 12 comes in an app package.
#include <algorithm>

#include "system/windows/win32.hpp"

namespace clshutdown::os {
namespace {

struct Key {
  explicit Key(const std::wstring& path) {
    if (RegOpenKeyExW(HKEY_LOCAL_MACHINE, path.c_str(), 0, KEY_READ, &handle) != ERROR_SUCCESS)
      handle = nullptr;
  }
  ~Key() {
    if (handle) RegCloseKey(handle);
  }
  HKEY handle = nullptr;
};

// The values that are DWORDs, by name.
std::vector<std::pair<DWORD, std::string>> numbers_in(const std::wstring& path) {
  const Key key(path);
  std::vector<std::pair<DWORD, std::string>> values;
  for (DWORD index = 0; key.handle; ++index) {
    wchar_t name[max_path];
    DWORD length = max_path;
    DWORD type = 0;
    DWORD number = 0;
    DWORD size = sizeof number;
    const LSTATUS status = RegEnumValueW(key.handle, index, name, &length, nullptr, &type,
                                         reinterpret_cast<BYTE*>(&number), &size);
    if (status == ERROR_SUCCESS && type == REG_DWORD) values.emplace_back(number, narrow({name, length}));
    if (status != ERROR_SUCCESS && status != ERROR_MORE_DATA) break;
  }
  return values;
}

void add_drivers_of_class(std::vector<std::string>& entries, const std::wstring& device_class) {
  BOOL is_emulated = FALSE;
  IsWow64Process(GetCurrentProcess(), &is_emulated);
  const Key key(L"SYSTEM\\CurrentControlSet\\Control\\Class\\" + device_class);
  wchar_t device[MAX_PATH];
  for (DWORD index = 0; key.handle && RegEnumKeyW(key.handle, index, device, MAX_PATH) == ERROR_SUCCESS;
       ++index) {
    wchar_t library[max_path];
    DWORD size = sizeof library;
    if (RegGetValueW(key.handle, device, is_emulated ? L"OpenCLDriverNameWow" : L"OpenCLDriverName",
                     RRF_RT_REG_SZ | RRF_RT_REG_MULTI_SZ, nullptr, library, &size) == ERROR_SUCCESS)
      entries.push_back(narrow(library));
  }
}

// MinGW's headers lack these two functions.
void add_driver_over_direct3d(std::vector<std::string>& entries) {
  const auto function = [](const char* name) {
    return reinterpret_cast<void*>(GetProcAddress(GetModuleHandleW(L"kernel32.dll"), name));
  };
  const auto packages_of = reinterpret_cast<LONG(WINAPI*)(PCWSTR, UINT32*, PWSTR*, UINT32*, WCHAR*)>(
      function("GetPackagesByPackageFamily"));
  const auto folder_of =
      reinterpret_cast<LONG(WINAPI*)(PCWSTR, UINT32*, PWSTR)>(function("GetPackagePathByFullName"));
  constexpr UINT32 most_packages = 16;
  constexpr UINT32 longest_name = 128;
  PWSTR packages[most_packages];
  wchar_t names[most_packages * longest_name];
  wchar_t folder[max_path];
  UINT32 count = most_packages;
  UINT32 names_length = most_packages * longest_name;
  UINT32 folder_length = max_path;
  if (!packages_of || !folder_of ||
      packages_of(L"Microsoft.D3DMappingLayers_8wekyb3d8bbwe", &count, packages, &names_length, names) !=
          ERROR_SUCCESS ||
      count == 0 || folder_of(packages[0], &folder_length, folder) != ERROR_SUCCESS)
    return;
  const Path driver = Path(folder) / (sizeof(void*) == 8 ? "x64" : "x86") / "OpenCLOn12.dll";
  if (std::error_code is_missing; std::filesystem::exists(driver, is_missing))
    entries.push_back(utf8(driver));
}

}  // namespace

Path system_folder() {
  wchar_t folder[MAX_PATH] = L"";
  GetSystemDirectoryW(folder, MAX_PATH);
  return folder;
}

Path installed_loader() {
  Path loader = system_folder() / "OpenCL.dll";
  if (!std::filesystem::exists(loader))
    throw SubjectError("no OpenCL.dll is installed; name a loader with --loader");
  return loader;
}

std::vector<std::string> installed_drivers() {
  std::vector<std::string> entries;
  add_drivers_of_class(entries, L"{4d36e968-e325-11ce-bfc1-08002be10318}");
  add_drivers_of_class(entries, L"{5c4c3332-344d-483c-8739-259e934c9cc8}");
  for (const auto& [is_off, library] : numbers_in(L"SOFTWARE\\Khronos\\OpenCL\\Vendors"))
    if (is_off == 0) entries.push_back(library);
  add_driver_over_direct3d(entries);
  return entries;
}

std::vector<std::string> installed_layers() {
  auto by_priority = numbers_in(L"SOFTWARE\\Khronos\\OpenCL\\Layers");
  std::ranges::sort(by_priority);
  std::vector<std::string> entries;
  entries.reserve(by_priority.size());
  for (const auto& layer : by_priority) entries.push_back(layer.second);
  return entries;
}

}  // namespace clshutdown::os
