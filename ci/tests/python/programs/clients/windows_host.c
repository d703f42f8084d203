// Calls the plugin, and with an argument frees it.
#ifdef _WIN32
#include <windows.h>

int main(int count, char** arguments) {
  HMODULE plugin = LoadLibraryA("plugin.dll");
  if (!plugin || GetProcAddress(plugin, "a_round_of_work_with_a_long_name")() != 0) return 1;
  if (count > 1) FreeLibrary(plugin);
  return 0;
}
#endif
