#include "engine/private_folder.hpp"

#include <mutex>

namespace clshutdown {
namespace {

// It is written once the lock is held, so that a folder that is being made is not taken for a stale one. Only
// whoever removes the mark may remove the folder: MinGW's remove_all never returns if a file vanishes.
constexpr const char* temporary_mark = "temporary";

bool take_if_stale(const Path& folder) {
  std::error_code error;
  if (!os::is_private_folder(folder) || !std::filesystem::exists(folder / temporary_mark, error))
    return false;
  const os::FolderLock lock(folder);
  return lock.state == os::FolderLock::State::held && std::filesystem::remove(folder / temporary_mark, error);
}

}  // namespace

Path temporary_folder() {
  std::error_code error;
  Path folder = std::filesystem::temp_directory_path(error);
  if (error)
    throw std::system_error(error, os::system == System::on_linux ? "cannot stage children in TMPDIR"
                                                                  : "cannot stage children in TMP");
  return folder;
}

PrivateFolder::PrivateFolder()
    : path(os::make_private_folder(temporary_folder())), lock(std::in_place, path) {
  write_file(path / temporary_mark, "");
  static std::once_flag first;
  std::call_once(first, remove_stale_private_folders);
}

PrivateFolder::~PrivateFolder() {
  std::error_code ignored;
  std::filesystem::remove(path / temporary_mark, ignored);
  lock.reset();
  if (!is_kept) std::filesystem::remove_all(path, ignored);
}

void PrivateFolder::keep() {
  std::filesystem::remove(path / temporary_mark);
  is_kept = true;
}

void remove_stale_private_folders() {
  std::error_code error;
  for (std::filesystem::directory_iterator entry(std::filesystem::temp_directory_path(error), error), end;
       !error && entry != end; entry.increment(error))
    if (std::error_code ignored; take_if_stale(entry->path()))
      std::filesystem::remove_all(entry->path(), ignored);
}

}  // namespace clshutdown
