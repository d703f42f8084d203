/* A pass-through layer for Windows that crashes in a TLS callback, for the reason that CRASHES_ON names. */
#ifdef _WIN32
#include <windows.h>

static void* table[1];

static void NTAPI on_thread_event(void* module, DWORD reason, void* reserved) {
  if (reason == CRASHES_ON) *(volatile int*)8 = 1;
}
__attribute__((section(".CRT$XLF"), used)) static const PIMAGE_TLS_CALLBACK callback = on_thread_event;

int clGetLayerInfo(unsigned name, size_t room, unsigned* out, size_t* size) {
  *out = 100;
  return 0;
}

int clInitLayerWithProperties(unsigned entries, void* below, unsigned* count, void*** out, void* properties) {
  *count = 1;
  *out = table;
  return 0;
}
#endif
