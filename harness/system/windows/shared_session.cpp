#include "system/windows/win32.hpp"

namespace clshutdown::os {

SharedSession::SharedSession(const Path& folder, std::uint32_t events)
    : capacity(events), path(utf8(folder / "session")) {
  const Handle file{CreateFileW(widen(path).c_str(), GENERIC_READ | GENERIC_WRITE,
                                FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr, CREATE_NEW,
                                FILE_ATTRIBUTE_TEMPORARY, nullptr)};
  if (file.value == INVALID_HANDLE_VALUE) throw failure("cannot write " + path);
  const Handle mapping{CreateFileMappingW(file.value, nullptr, PAGE_READWRITE, 0,
                                          static_cast<DWORD>(Session::size_for(capacity)), nullptr)};
  if (mapping.value) memory = static_cast<Session*>(MapViewOfFile(mapping.value, FILE_MAP_WRITE, 0, 0, 0));
  if (!memory) throw failure("cannot map " + path);
}

SharedSession::~SharedSession() { UnmapViewOfFile(memory); }

}  // namespace clshutdown::os
