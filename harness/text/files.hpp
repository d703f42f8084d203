// Whole files in and out. Paths are UTF-8 wherever they are text.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace clshutdown {

using Path = std::filesystem::path;

Path to_path(std::string_view utf8);
std::string utf8(const Path& path);
// Whichever system wrote the path.
inline std::string last_part_of(const std::string& path) { return path.substr(path.find_last_of("/\\") + 1); }

inline constexpr std::size_t largest_library_mebibytes = 2048;

// Throws InputError if the file cannot be read or is larger than `most_mebibytes`.
std::string read_file(const Path& path, std::size_t most_mebibytes);
// Likewise, and drops a byte order mark.
std::string read_text(const Path& path, std::size_t most_mebibytes);
void write_file(const Path& path, std::string_view content);
// The copy can be changed, run and removed, whatever the original allows.
void copy_content(const Path& original, const Path& copy);
// The file takes the target's place, and its permissions.
void move_over(const Path& file, const Path& target);
// A reader sees the old content or the new, never a part.
void replace_file(const Path& path, std::string_view content);

std::uint64_t hash_of(std::string_view content);
// Eight hexadecimal digits that no other run will choose.
std::string unique_name();

}  // namespace clshutdown
