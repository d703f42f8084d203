#include <windows.h>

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

// Visits the DWORD values of a key from the lowest up, leaving out those above `highest`.
void for_each_value(const wchar_t* path, DWORD highest, bool (*visit)(const char*)) {
  HKEY key = nullptr;
  if (RegOpenKeyExW(HKEY_LOCAL_MACHINE, path, 0, KEY_READ, &key) != ERROR_SUCCESS) return;
  for (unsigned long long wanted = 0, next = 0; wanted <= highest; wanted = next) {
    next = ~0ULL;
    for (DWORD index = 0;; ++index) {
      wchar_t name[1024];
      DWORD name_size = 1024;
      DWORD type = 0;
      DWORD value = 0;
      DWORD value_size = sizeof value;
      const LSTATUS status = RegEnumValueW(key, index, name, &name_size, nullptr, &type,
                                           reinterpret_cast<BYTE*>(&value), &value_size);
      if (status != ERROR_SUCCESS && status != ERROR_MORE_DATA) break;
      if (status != ERROR_SUCCESS || type != REG_DWORD) continue;
      if (value > wanted && value < next) next = value;
      char text[4096];
      if (value == wanted &&
          WideCharToMultiByte(CP_UTF8, 0, name, -1, text, sizeof text, nullptr, nullptr) != 0 && !visit(text))
        break;
    }
  }
  RegCloseKey(key);
}

}  // namespace

void for_each_driver_name(bool (*visit)(const char*)) {
  for_each_value(L"SOFTWARE\\Khronos\\OpenCL\\Vendors", 0, visit);
}

void for_each_layer_name(bool (*visit)(const char*)) {
  for_each_value(L"SOFTWARE\\Khronos\\OpenCL\\Layers", MAXDWORD, visit);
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

unsigned long process_id() { return GetCurrentProcessId(); }
unsigned long thread_id() { return GetCurrentThreadId(); }
void lock() { AcquireSRWLockExclusive(&mutex); }
void unlock() { ReleaseSRWLockExclusive(&mutex); }

}  // namespace clshutdown::model
