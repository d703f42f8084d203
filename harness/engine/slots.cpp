#include "engine/slots.hpp"

#include <chrono>
#include <fstream>
#include <thread>

#include "engine/subject.hpp"
#include "text/compose.hpp"

namespace clshutdown {
namespace {

// The system, or a virus scanner, may hold an executable for a moment after its process has ended.
std::fstream open_to_patch(const Path& path) {
  for (int attempt = 0;; ++attempt) {
    std::fstream file(path, std::ios::in | std::ios::out | std::ios::binary);
    if (file || attempt == 2000) return file;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

}  // namespace

Relinkable::Relinkable(const Path& original, Path copy) : path(std::move(copy)) {
  const std::string content = read_file(original, largest_library_mebibytes);
  write_file(path, content);
  std::filesystem::permissions(path, std::filesystem::perms::owner_all);
  for (const std::string_view stem : {"clshutdown_stand_in_for_slot_", "clshutdown_anchor_of_slot_"})
    for (const std::size_t at : offsets_of(stem, content)) {
      const std::string_view name = content.c_str() + at;
      const bool is_symbol = stem.find("anchor") != std::string_view::npos;
      // The stem also occurs inside longer names, in symbol tables that nothing loads.
      const bool is_whole =
          is_symbol ? name.ends_with("_may_well_have") : name.ends_with(".dll") || name.size() > max_path;
      if (is_whole)
        places.push_back({static_cast<std::size_t>(name[stem.size()] - '0'), at, name.size(), is_symbol});
    }
}

void Relinkable::link(const Slots& files) {
  if (files == linked) return;
  std::fstream file = open_to_patch(path);
  for (const Place& place : places) {
    const Slot& wanted = files.at(place.slot);
    if (wanted == linked[place.slot]) continue;
    const std::string& name = place.is_symbol ? wanted.function : wanted.file;
    if (name.size() > place.room)
      throw SubjectError(compose("{}: the name is longer than the limit of {} bytes", name, place.room));
    file.seekp(static_cast<std::streamoff>(place.offset))
        .write(name.c_str(), static_cast<std::streamsize>(name.size() + 1));
  }
  file.close();
  if (!file) throw std::system_error(errno, std::generic_category(), "cannot write " + utf8(path));
  linked = files;
}

}  // namespace clshutdown
