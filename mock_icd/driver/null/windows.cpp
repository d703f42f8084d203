#include <windows.h>

#include "driver/null/null.hpp"

namespace clshutdown::driver {
namespace {

const auto is_shutting_down = reinterpret_cast<BOOLEAN(NTAPI*)()>(
    reinterpret_cast<void*>(GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "RtlDllShutdownInProgress")));

}  // namespace

unsigned long generation() { return is_shutting_down && is_shutting_down() ? 2 : 1; }

void pause_briefly() { Sleep(1); }

// The C runtime's copy of the environment may not be the program's.
std::string_view variable(const char* name, std::span<char> room) {
  const DWORD length = GetEnvironmentVariableA(name, room.data(), static_cast<DWORD>(room.size()));
  return {room.data(), std::min<size_t>(length, room.size())};
}

}  // namespace clshutdown::driver
