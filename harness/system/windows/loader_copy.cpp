// Lets a copy of a loader load as its original would.
#include <list>

#include "system/windows/coff.hpp"
#include "system/windows/win32.hpp"

namespace clshutdown::os {
namespace {

// Wine would put its own library in the place of any OpenCL.dll. It reads its variable for that only from the
// Linux environment, so this is a registry value, which concerns that one path.
class WineOverride {
 public:
  explicit WineOverride(Path library) : name(library.replace_extension().wstring()) {
    constexpr wchar_t native[] = L"native";
    RegSetKeyValueW(HKEY_CURRENT_USER, key, name.c_str(), REG_SZ, native, sizeof native);
  }
  ~WineOverride() { RegDeleteKeyValueW(HKEY_CURRENT_USER, key, name.c_str()); }
  WineOverride(const WineOverride&) = delete;
  WineOverride& operator=(const WineOverride&) = delete;

 private:
  static constexpr const wchar_t* key = L"Software\\Wine\\DllOverrides";
  std::wstring name;
};

void keep_from_wine(const Path& library) {
  static std::mutex mutex;
  static std::list<WineOverride> until_this_program_ends;
  const std::lock_guard lock(mutex);
  if (!wine_version().empty()) until_this_program_ends.emplace_back(library);
}

bool lies_in_system_folder(const Path& library) {
  std::error_code either_is_missing;
  return std::filesystem::equivalent(library.parent_path(), system_folder(), either_is_missing);
}

// PATH would not do for these: the system looks in its own folders first.
void copy_imports(const Path& library, const Path& folder) {
  for (const std::string& name : CoffFile(library).imported_libraries()) {
    const Path file = to_path(name).filename();
    const Path original = library.parent_path() / file;
    if (!std::filesystem::is_regular_file(original) || std::filesystem::exists(folder / file)) continue;
    std::filesystem::copy_file(original, folder / file);
    keep_from_wine(folder / file);
    copy_imports(original, folder);
  }
}

}  // namespace

void settle_loader_copy(const Path& original, const Path& copy) {
  keep_from_wine(copy);
  if (!lies_in_system_folder(original)) copy_imports(original, copy.parent_path());
}

}  // namespace clshutdown::os
