#include <elf.h>
#include <link.h>
#include <sys/stat.h>

#include <cstring>

#include "system/linux/elf.hpp"
#include "system/system.hpp"
#include "text/compose.hpp"

// The linker's name for this program's own header.
extern "C" const ElfW(Ehdr) __ehdr_start;

namespace clshutdown::os {
namespace {

// A sanitizer's runtime must come first in the process.
struct Sanitizer {
  const char* runtime;  // how its file's name begins
  const char* start;    // what an instrumented library calls
  std::pair<const char*, const char*> options;
};

// Many cases leak, or end under a running thread, on purpose. Only the subject is instrumented.
constexpr std::pair address_options{"ASAN_OPTIONS", "detect_leaks=0:abort_on_error=1"};
constexpr std::pair thread_options{
    "TSAN_OPTIONS", "exitcode=0:atexit_sleep_ms=0:report_thread_leaks=0:ignore_noninstrumented_modules=1"};
constexpr Sanitizer sanitizers[] = {{"libasan.so.", "__asan_init", address_options},
                                    {"libclang_rt.asan", "__asan_init", address_options},
                                    {"libtsan.so.", "__tsan_init", thread_options},
                                    {"libclang_rt.tsan", "__tsan_init", thread_options}};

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

std::string wrong_architecture(const ElfW(Ehdr) & header) {
  if (header.e_machine == __ehdr_start.e_machine &&
      header.e_ident[EI_CLASS] == __ehdr_start.e_ident[EI_CLASS])
    return "";
  return compose("wrong architecture: it is built for {}, and this clshutdown for {}", architecture(header),
                 architecture(__ehdr_start));
}

Variables examine_library(const Path& path, const std::string& content) {
  const auto refusal = [&](const std::string& why) {
    return SubjectError(compose("{}: {}", path.string(), why));
  };
  if (content.starts_with("MZ")) throw refusal("this is a Windows library; judge it with clshutdown.exe");
  if (content.starts_with("!<arch>")) throw refusal("this is a static library, which only --loader takes");
  ElfW(Ehdr) header{};
  if (!content.starts_with(ELFMAG) || content.size() < sizeof header)
    throw refusal("this is not a shared library");
  std::memcpy(&header, content.data(), sizeof header);
  if (const std::string mismatch = wrong_architecture(header); !mismatch.empty()) throw refusal(mismatch);
  if (header.e_type != ET_DYN) throw refusal("this is not a shared library");

  // One search is enough for the usual library, which has no sanitizer.
  if (offsets_of("san_init", content).empty()) return {};
  for (const Sanitizer& sanitizer : sanitizers) {
    const std::vector<std::size_t> names = offsets_of('\0' + std::string(sanitizer.runtime), content);
    if (!names.empty() && !offsets_of(sanitizer.start, content).empty())
      return {{"LD_PRELOAD", content.c_str() + names[0] + 1}, sanitizer.options};
  }
  return {};
}

std::uint64_t fingerprint_of(const Path& library) {
  struct stat status {};
  stat(library.c_str(), &status);
  return status.st_ino;
}

}  // namespace clshutdown::os
