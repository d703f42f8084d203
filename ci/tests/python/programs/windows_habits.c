/* A pass-through layer for Windows, with the habit that a definition gives it. */
#ifdef _WIN32
#include <process.h>
#include <stdio.h>
#include <windows.h>

static void* table[1];

#ifdef ENDS_ITS_THREAD
static unsigned __stdcall end_at_once(void* unused) { _endthreadex(0); }
#endif

#ifdef HAS_NO_RUNTIME
BOOL WINAPI DllMainCRTStartup(void* module, DWORD reason, void* reserved) { return TRUE; }
#endif

#ifdef POLLS_IN_DETACH
BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, void* reserved) {
  while (reason == DLL_PROCESS_DETACH && !reserved) Sleep(10);
  return TRUE;
}
#endif

#ifdef COMPUTES_IN_DETACH
BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, void* reserved) {
  const ULONGLONG began = GetTickCount64();
  while (reason == DLL_PROCESS_DETACH && !reserved && GetTickCount64() - began < COMPUTES_IN_DETACH) continue;
  return TRUE;
}
#endif

#ifdef LEAVES_FROM_ATTACH
static void WINAPI thread_ends(void* data) {}
static DWORD WINAPI sleeps(void* data) { return SleepEx(INFINITE, FALSE); }
static void a_handler(void) { FlsAlloc(thread_ends); }
static void a_thread(void) { CreateThread(NULL, 0, sleeps, NULL, CREATE_SUSPENDED, NULL); }
__attribute__((constructor)) static void start(void) { LEAVES_FROM_ATTACH(); }
#endif

#ifdef LEAKS
BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, void* reserved) { return malloc(100) != NULL; }
#endif

#ifdef HELD_IN_LOAD
/* For two seconds it stands in a call of the file system, as under a virus scanner. */
BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, void* reserved) {
  if (reason != DLL_PROCESS_ATTACH) return TRUE;
  char name[64];
  sprintf(name, "\\\\.\\mailslot\\held%lu", GetCurrentProcessId());
  HANDLE slot = CreateMailslotA(name, 0, 2000, NULL);
  DWORD size = 0;
  const BOOL was_held =
      !ReadFile(slot, name, sizeof name, &size, NULL) && GetLastError() == ERROR_SEM_TIMEOUT;
  CloseHandle(slot);
  return was_held;
}
#endif

__declspec(dllimport) int clGetPlatformIDs(unsigned room, void* platforms, unsigned* count);

int clGetLayerInfo(unsigned name, size_t room, unsigned* out, size_t* size) {
  *out = 100;
  return 0;
}

int clInitLayerWithProperties(unsigned entries, void** below, unsigned* count, void*** out,
                              void* properties) {
#ifdef ENDS_ITS_THREAD
  HANDLE thread = (HANDLE)_beginthreadex(NULL, 0, end_at_once, NULL, 0, NULL);
  WaitForSingleObject(thread, INFINITE);
  CloseHandle(thread);
#endif
#ifdef IMPORTS_LOADER
  /* The one that it imports must be the one that is calling. */
  void *imported, *calling;
  if (RtlPcToFileHeader(clGetPlatformIDs, &imported) != RtlPcToFileHeader(below[0], &calling)) return -1;
#endif
  *count = 1;
  *out = table;
  return 0;
}

int clDeinitLayer(void) { return 0; }
#endif
