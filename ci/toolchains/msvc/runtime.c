/* The code that Microsoft's linker puts into every module, as far as it concerns starting and ending. It
   follows Microsoft's pages "CRT initialization" and "DLLs and Visual C++ run-time library behavior". */
#ifdef _MSC_VER
#include <corecrt_startup.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

/* The linker sorts sections by name, and the compiler puts its constructors between each pair of these. */
#define IN_SECTION(name) __attribute__((section(name), used))
IN_SECTION(".CRT$XCA") static const _PVFV statics_begin[1];
IN_SECTION(".CRT$XCZ") static const _PVFV statics_end[1];
IN_SECTION(".CRT$XLA") static const PIMAGE_TLS_CALLBACK callbacks_begin[1];
IN_SECTION(".CRT$XLZ") static const PIMAGE_TLS_CALLBACK callbacks_end[1];
IN_SECTION(".tls") char _tls_start;
IN_SECTION(".tls$ZZZ") char _tls_end;
ULONG _tls_index;
const IMAGE_TLS_DIRECTORY _tls_used = {(ULONG_PTR)&_tls_start, (ULONG_PTR)&_tls_end, (ULONG_PTR)&_tls_index,
                                       (ULONG_PTR)(callbacks_begin + 1)};
int _fltused;

static void construct_statics(void) {
  for (const _PVFV* volatile at = statics_begin; at != statics_end; ++at)
    if (*at) (*at)();
}

static __declspec(thread) _PVFV thread_destructors[16];
static __declspec(thread) size_t thread_destructor_count;

int __tlregdtor(_PVFV destructor) {
  if (thread_destructor_count == ARRAYSIZE(thread_destructors)) abort();
  thread_destructors[thread_destructor_count++] = destructor;
  return 0;
}

static void NTAPI destroy_thread_locals(void* module, DWORD reason, void* reserved) {
  if (reason != DLL_THREAD_DETACH && reason != DLL_PROCESS_DETACH) return;
  while (thread_destructor_count != 0) thread_destructors[--thread_destructor_count]();
}
IN_SECTION(".CRT$XLD") static const PIMAGE_TLS_CALLBACK callback = destroy_thread_locals;

#ifdef STATIC_RUNTIME
void* malloc(size_t size) { return HeapAlloc(GetProcessHeap(), 0, size); }
void* calloc(size_t count, size_t size) {
  return HeapAlloc(GetProcessHeap(), HEAP_ZERO_MEMORY, count * size);
}
void* realloc(void* block, size_t size) {
  return block ? HeapReAlloc(GetProcessHeap(), 0, block, size) : malloc(size);
}
void free(void* block) {
  if (block) HeapFree(GetProcessHeap(), 0, block);
}
char* _strdup(const char* text) {
  char* copy = malloc(strlen(text) + 1);
  return copy ? strcpy(copy, text) : NULL;
}

/* It has data for each thread, and finds the system's newer functions by itself. */
static DWORD thread_data;
static HMODULE fibers;
static void WINAPI free_thread_data(void* data) { free(data); }

static void start_runtime(void) {
  fibers = LoadLibraryExW(L"api-ms-win-core-fibers-l1-1-1", NULL, LOAD_LIBRARY_SEARCH_SYSTEM32);
  thread_data = FlsAlloc(free_thread_data);
  FlsSetValue(thread_data, calloc(1, 968));
}

static void end_runtime(BOOL process_is_exiting) {
  FlsFree(thread_data);
  if (fibers && !process_is_exiting) FreeLibrary(fibers);
}
#else
static void start_runtime(void) {}
static void end_runtime(BOOL process_is_exiting) {}
#endif

#ifdef FOR_DLL
/* A DLL has a table of exit handlers of its own. */
static _onexit_table_t exit_handlers;
int atexit(_PVFV handler) { return _register_onexit_function(&exit_handlers, (_onexit_t)handler); }

BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, void* reserved);
BOOL WINAPI does_nothing(HINSTANCE self, DWORD reason, void* reserved) { return TRUE; }
#pragma comment(linker, "/alternatename:DllMain=does_nothing")

BOOL WINAPI _DllMainCRTStartup(HINSTANCE self, DWORD reason, void* reserved) {
  if (reason == DLL_PROCESS_ATTACH) {
    start_runtime();
    _initialize_onexit_table(&exit_handlers);
    construct_statics();
  }
  const BOOL result = DllMain(self, reason, reserved);
  if (reason == DLL_PROCESS_DETACH) {
    _execute_onexit_table(&exit_handlers);
    end_runtime(reserved != NULL);
  }
  return result;
}
#else
int atexit(_PVFV handler) { return _crt_atexit(handler); }

int main(void);
void _register_thread_local_exe_atexit_callback(PIMAGE_TLS_CALLBACK callback);

void mainCRTStartup(void) {
  start_runtime();
  construct_statics();
  _register_thread_local_exe_atexit_callback(destroy_thread_locals);
  exit(main());
}
#endif
#endif
