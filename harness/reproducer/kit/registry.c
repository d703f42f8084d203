// Announces the program's drivers and layers to a loader on Windows, and hides those of the registry. For
// this process alone, a volatile key of the user's stands in for HKEY_LOCAL_MACHINE.
#ifdef _WIN32
#include <stdlib.h>
#include <string.h>
#include <windows.h>

#define KEYS "Software\\OpenCL reproducers"
static char name[64];

// A driver's value is 0, and a layer's is its priority.
static void announce(HKEY root, const char* path, char* files, DWORD step) {
  HKEY key = NULL;
  DWORD value = 0;
  RegCreateKeyExA(root, path, 0, NULL, REG_OPTION_VOLATILE, KEY_ALL_ACCESS, NULL, &key, NULL);
  for (char* file = strtok(files, "|"); file; file = strtok(NULL, "|"), value += step)
    RegSetValueExA(key, file, 0, REG_DWORD, (const BYTE*)&value, sizeof value);
}

// A program that crashes leaves its key behind.
static void remove_keys_of_ended_processes(void) {
  HKEY keys = NULL;
  char process_id[16];
  RegCreateKeyExA(HKEY_CURRENT_USER, KEYS, 0, NULL, REG_OPTION_VOLATILE, KEY_ALL_ACCESS, NULL, &keys, NULL);
  for (DWORD at = 0; RegEnumKeyA(keys, at, process_id, sizeof process_id) == ERROR_SUCCESS;) {
    HANDLE process = OpenProcess(SYNCHRONIZE, FALSE, strtoul(process_id, NULL, 10));
    if (process || RegDeleteTreeA(keys, process_id) != ERROR_SUCCESS) ++at;
    if (process) CloseHandle(process);
  }
  RegCloseKey(keys);
}

__attribute__((constructor)) static void replace_registry(void) {
  char drivers[] = DRIVERS;
  char layers[] = LAYERS;
  HKEY root = NULL;
  remove_keys_of_ended_processes();
  wsprintfA(name, KEYS "\\%lu", GetCurrentProcessId());
  RegDeleteTreeA(HKEY_CURRENT_USER, name);
  RegCreateKeyExA(HKEY_CURRENT_USER, name, 0, NULL, REG_OPTION_VOLATILE, KEY_ALL_ACCESS, NULL, &root, NULL);
  announce(root, "SOFTWARE\\Khronos\\OpenCL\\Vendors", drivers, 0);
  announce(root, "SOFTWARE\\Khronos\\OpenCL\\Layers", layers, 1);
  RegOverridePredefKey(HKEY_LOCAL_MACHINE, root);
}

__attribute__((destructor)) static void remove_key(void) { RegDeleteTreeA(HKEY_CURRENT_USER, name); }
#endif
