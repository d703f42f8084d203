#include <cstring>

#include "protocol/windows_images.hpp"
#include "system/windows/win32.hpp"
#include "text/compose.hpp"

namespace clshutdown::os {
namespace {

std::string architecture(WORD machine) {
  switch (machine) {
    case IMAGE_FILE_MACHINE_AMD64: return "x86-64";
    case IMAGE_FILE_MACHINE_I386: return "32-bit x86";
    case IMAGE_FILE_MACHINE_ARM64: return "AArch64";
    default: return compose("machine {:#x}", machine);
  }
}

WORD own_machine() {
  const auto* start = reinterpret_cast<const char*>(GetModuleHandleW(nullptr));
  return reinterpret_cast<const IMAGE_NT_HEADERS*>(start +
                                                   reinterpret_cast<const IMAGE_DOS_HEADER*>(start)->e_lfanew)
      ->FileHeader.Machine;
}

// They are all zero if the file has none.
IMAGE_NT_HEADERS headers_in(const std::string& content) {
  IMAGE_DOS_HEADER start{};
  IMAGE_NT_HEADERS headers{};
  if (!content.starts_with("MZ") || content.size() < sizeof start + sizeof headers) return headers;
  std::memcpy(&start, content.data(), sizeof start);
  const auto offset = static_cast<std::size_t>(start.e_lfanew);
  if (offset <= content.size() - sizeof headers)
    std::memcpy(&headers, content.data() + offset, sizeof headers);
  return headers;
}

}  // namespace

Variables examine_library(const Path& path, const std::string& content) {
  const auto refusal = [&](const std::string& why) {
    return SubjectError(compose("{}: {}", utf8(path), why));
  };
  if (content.starts_with("\177ELF"))
    throw refusal("this is a Linux library; judge it with the Linux clshutdown");
  const IMAGE_NT_HEADERS headers = headers_in(content);
  if (headers.Signature != IMAGE_NT_SIGNATURE || (headers.FileHeader.Characteristics & IMAGE_FILE_DLL) == 0)
    throw refusal("this is not a DLL");
  if (is_wines_image(content.c_str()))
    throw refusal(
        "this is one of Wine's own DLLs. Its opencl.dll passes calls to the Linux loader and is no ICD "
        "loader");
  if (headers.FileHeader.Machine != own_machine())
    throw refusal(compose("wrong architecture: it is built for {}, and this clshutdown for {}",
                          architecture(headers.FileHeader.Machine), architecture(own_machine())));
  return {};
}

std::uint64_t fingerprint_of(const Path& library) {
  return image_fingerprint(headers_in(read_file(library, largest_library_mebibytes)));
}

}  // namespace clshutdown::os
