/* With ANSWER, a DLL that gives it. Without, a loader of one driver that imports that DLL. It works only if
   the answer is 1, and if it finds the driver again by the name in the registry. */
#if defined(ANSWER)
int answer(void) { return ANSWER; }
#elif defined(_WIN32)
#include <windows.h>

int answer(void);

int clGetPlatformIDs(unsigned room, void* platforms, unsigned* count) {
  HKEY key = NULL;
  char name[MAX_PATH];
  DWORD size = sizeof name;
  if (RegOpenKeyExA(HKEY_LOCAL_MACHINE, "SOFTWARE\\Khronos\\OpenCL\\Vendors", 0, KEY_READ, &key) != 0 ||
      RegEnumValueA(key, 0, name, &size, NULL, NULL, NULL, NULL) != 0)
    return -1001;
  HMODULE driver = LoadLibraryA(name);
  if (answer() != 1 || GetModuleHandleA(name) != driver) return FreeLibrary(driver), -1001;
  void* (*find)(const char*) = (void*)GetProcAddress(driver, "clGetExtensionFunctionAddress");
  return ((__typeof__(&clGetPlatformIDs))find("clIcdGetPlatformIDsKHR"))(room, platforms, count);
}
#endif
