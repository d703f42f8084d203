/* A pass-through layer for Windows, with the habit that a definition gives it. */
#ifdef _WIN32
#include <process.h>
#include <windows.h>

static void* table[1];

#ifdef ENDS_ITS_THREAD
static unsigned __stdcall end_at_once(void* unused) { _endthreadex(0); }
#endif

#ifdef HAS_NO_RUNTIME
BOOL WINAPI DllMainCRTStartup(void* module, DWORD reason, void* reserved) { return TRUE; }
#endif

int clGetLayerInfo(unsigned name, size_t room, unsigned* out, size_t* size) {
  *out = 100;
  return 0;
}

int clInitLayerWithProperties(unsigned entries, void* below, unsigned* count, void*** out, void* properties) {
#ifdef ENDS_ITS_THREAD
  HANDLE thread = (HANDLE)_beginthreadex(NULL, 0, end_at_once, NULL, 0, NULL);
  WaitForSingleObject(thread, INFINITE);
  CloseHandle(thread);
#endif
  *count = 1;
  *out = table;
  return 0;
}

int clDeinitLayer(void) { return 0; }
#endif
