#include <elf.h>
#include <link.h>
#include <sys/stat.h>

#include <cstring>

#include "system/system.hpp"
#include "text/compose.hpp"

// The linker's name for this program's own header.
extern "C" const ElfW(Ehdr) __ehdr_start;

namespace clshutdown::os {
namespace {

std::string architecture(const ElfW(Ehdr) & header) {
  switch (header.e_machine) {
    case EM_X86_64: return "x86-64";
    case EM_386: return "32-bit x86";
    case EM_AARCH64: return "AArch64";
    case EM_ARM: return "32-bit Arm";
    default: return compose("ELF machine {}", header.e_machine);
  }
}

}  // namespace

Image examine_library(const Path& path, const std::string& content) {
  const auto refusal = [&](const std::string& why) {
    return SubjectError(compose("{}: {}", path.string(), why));
  };
  if (content.starts_with("MZ")) throw refusal("this is a Windows library; judge it with clshutdown.exe");
  if (content.starts_with("!<arch>"))
    throw refusal("this is a static library; give it to CMake as CLSHUTDOWN_STATIC_LOADER");
  ElfW(Ehdr) header{};
  if (!content.starts_with(ELFMAG) || content.size() < sizeof header)
    throw refusal("this is not a shared library");
  std::memcpy(&header, content.data(), sizeof header);
  if (header.e_machine != __ehdr_start.e_machine ||
      header.e_ident[EI_CLASS] != __ehdr_start.e_ident[EI_CLASS])
    throw refusal(compose("wrong architecture: it is built for {}, and this clshutdown for {}",
                          architecture(header), architecture(__ehdr_start)));
  if (header.e_type != ET_DYN) throw refusal("this is not a shared library");

  struct stat status {};
  stat(path.c_str(), &status);
  Image image{.fingerprint = status.st_ino};
  // AddressSanitizer's runtime must come first in the process. Many cases leak on purpose.
  using namespace std::string_view_literals;
  for (const std::string_view runtime : {"\0libasan.so."sv, "\0libclang_rt.asan"sv})
    if (const std::size_t at = content.find(runtime);
        at != std::string::npos && content.find("\0__asan_init\0"sv) != std::string::npos)
      image.variables = {{"LD_PRELOAD", content.c_str() + at + 1},
                         {"ASAN_OPTIONS", "detect_leaks=0:abort_on_error=1"}};
  return image;
}

}  // namespace clshutdown::os
