#include "text/files.hpp"

#include <cerrno>
#include <fstream>
#include <random>
#include <thread>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "text/compose.hpp"
#include "text/errors.hpp"

namespace clshutdown {

Path to_path(std::string_view utf8) { return std::u8string(utf8.begin(), utf8.end()); }

std::string utf8(const Path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

std::string read_file(const Path& path, std::size_t most_mebibytes) {
  const auto refusal = [&](const std::string& why) { return InputError(compose("{}: {}", utf8(path), why)); };
  std::error_code error;
  if (std::filesystem::is_directory(path, error)) throw refusal("this is a folder, not a file");
  std::ifstream file(path, std::ios::binary);
  if (!file) throw refusal(std::generic_category().message(errno));
  std::string content;
  if (const std::uintmax_t size = std::filesystem::file_size(path, error); size <= most_mebibytes << 20U)
    content.reserve(static_cast<std::size_t>(size));
  for (char block[65536]; file.read(block, sizeof block), file.gcount() > 0;) {
    content.append(block, static_cast<std::size_t>(file.gcount()));
    if (content.size() > most_mebibytes << 20U)
      throw refusal(compose("the file is larger than the limit of {} MiB", most_mebibytes));
  }
  return content;
}

std::string read_text(const Path& path, std::size_t most_mebibytes) {
  std::string text = read_file(path, most_mebibytes);
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    throw InputError(compose("{}: the file is UTF-16; save it as UTF-8", utf8(path)));
  return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
}

void write_file(const Path& path, std::string_view content) {
  std::ofstream file(path, std::ios::binary);
  file.write(content.data(), static_cast<std::streamsize>(content.size()));
  file.close();
  if (!file) throw std::system_error(errno, std::generic_category(), "cannot write " + utf8(path));
}

void copy_content(const Path& original, const Path& copy) {
  namespace fs = std::filesystem;
  std::error_code error;
  if (fs::copy_file(original, copy, error)) fs::permissions(copy, fs::perms::owner_all, error);
  if (error) throw std::system_error(error, compose("cannot copy {} to {}", utf8(original), utf8(copy)));
}

void move_over(const Path& file, const Path& target) {
  namespace fs = std::filesystem;
  std::error_code error;
  if (const fs::file_status old = fs::status(target, error); fs::is_regular_file(old))
    fs::permissions(file, old.permissions(), error);
  // On Windows a virus scanner may hold either file for a moment.
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(3);
  for (fs::rename(file, target, error); error; fs::rename(file, target, error)) {
    if (std::chrono::steady_clock::now() > deadline)
      throw std::system_error(error, "cannot replace " + utf8(target));
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

void replace_file(const Path& path, std::string_view content) {
  const Path draft = Path(path) += "." + unique_name();
  try {
    write_file(draft, content);
    move_over(draft, path);
  } catch (const std::system_error&) {
    std::error_code ignored;
    std::filesystem::remove(draft, ignored);
    throw;
  }
}

std::uint64_t hash_of(std::string_view content) { return XXH64(content.data(), content.size(), 0); }

std::string unique_name() { return compose("{:08x}", std::random_device()()); }

}  // namespace clshutdown
