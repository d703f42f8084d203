#include <windows.h>

#include <cstdio>
#include <utility>

#include "loader/loader.hpp"

namespace clshutdown::model {
namespace {

SRWLOCK mutex = SRWLOCK_INIT;

HMODULE own_image(DWORD flags) {
  HMODULE image = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | flags, reinterpret_cast<const wchar_t*>(&mutex),
                     &image);
  return image;
}

// A static object and not DllMain, so that the loader can be linked into a DLL that has its own.
struct Finaliser {
  ~Finaliser() {
    const auto shutting_down = reinterpret_cast<BOOLEAN(NTAPI*)()>(
        find_symbol(GetModuleHandleW(L"ntdll.dll"), "RtlDllShutdownInProgress"));
    const bool in_executable =
        own_image(GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT) == GetModuleHandleW(nullptr);
    deinitialise(in_executable || shutting_down());
  }
} const finaliser;

HANDLE layers_lock = nullptr;

}  // namespace

// By the time that a DLL's exit handlers run, Windows has ended every other thread.
void watch_for_exit() {}

bool claim_layers() {
  if (layers_lock) return true;
  char name[64];
  std::snprintf(name, sizeof name, "clshutdown-model-layers-%lu", GetCurrentProcessId());
  layers_lock = CreateEventA(nullptr, FALSE, FALSE, name);
  if (GetLastError() != ERROR_ALREADY_EXISTS) return true;
  give_up_layers();
  return false;
}

void give_up_layers() {
  if (layers_lock) CloseHandle(std::exchange(layers_lock, nullptr));
}

void* load_library(const char* name) {
  wchar_t wide[1024];
  if (MultiByteToWideChar(CP_UTF8, 0, name, -1, wide, 1024) == 0) return nullptr;
  return LoadLibraryExW(wide, nullptr, LOAD_WITH_ALTERED_SEARCH_PATH);
}

void unload_library(void* library) { FreeLibrary(static_cast<HMODULE>(library)); }

void* find_symbol(void* library, const char* name) {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(library), name));
}

void pin_self() { own_image(GET_MODULE_HANDLE_EX_FLAG_PIN); }
void leak_handle() { CreateEventW(nullptr, FALSE, FALSE, nullptr); }

void read_variable(const char* name, char (&value)[64]) {
  if (GetEnvironmentVariableA(name, value, sizeof value) - 1 >= sizeof value - 1) value[0] = '\0';
}

void write_variable(const char* name, const char* value) { SetEnvironmentVariableA(name, value); }

unsigned long thread_id() { return GetCurrentThreadId(); }
void lock() { AcquireSRWLockExclusive(&mutex); }
void unlock() { ReleaseSRWLockExclusive(&mutex); }

}  // namespace clshutdown::model
