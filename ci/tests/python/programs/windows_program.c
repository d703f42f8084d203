/* Calls OpenCL, and then does what its arguments say. */
#ifdef _WIN32
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

extern IMAGE_DOS_HEADER __ImageBase;
static DWORD code;
static volatile size_t length = 64;

static void raise_it(void) { RaiseException(code, 0, 0, NULL); }
static void copy_badly(void) { memcpy((void*)8, &code, length); }
static LONG WINAPI go_on(EXCEPTION_POINTERS* exception) { return EXCEPTION_CONTINUE_EXECUTION; }
static LONG WINAPI hide(EXCEPTION_POINTERS* exception) { ExitProcess(0); }
static void lose_the_thread(void) { TerminateThread(GetCurrentThread(), 0); }

#define OPENCL(name) ((void* (*)())GetProcAddress(LoadLibraryA("OpenCL.dll"), name))

static void end_thread(void* object, void* data) { ExitThread(0); }

static DWORD WINAPI end_inside_a_call(void* unused) {
  void* context = OPENCL("clCreateContextFromType")(NULL, 1ULL, NULL, NULL, NULL);
  void* buffer = OPENCL("clCreateBuffer")(context, 0ULL, sizeof code, NULL, NULL);
  OPENCL("clSetMemObjectDestructorCallback")(buffer, end_thread, NULL);
  OPENCL("clReleaseMemObject")(buffer);
  ExitProcess(9);
}

#ifdef HAS_OWN_MEMCPY
void* memcpy(void* to, const void* from, size_t size) {
  while (size--) ((volatile char*)to)[size] = ((const char*)from)[size];
  return to;
}
#endif

static void show_bound_imports(void) {
  const IMAGE_NT_HEADERS* headers = (void*)((char*)&__ImageBase + __ImageBase.e_lfanew);
  const IMAGE_DATA_DIRECTORY bound = headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IAT];
  extern void* __imp_RaiseException;
  const size_t offset = (char*)&__imp_RaiseException - (char*)&__ImageBase;
  puts(offset - bound.VirtualAddress < bound.Size ? "named" : "unnamed");
}

int main(int count, char** arguments) {
  const char* deed = count > 1 ? arguments[1] : "";
  unsigned platforms = 0;
  if (count > 2) code = strtoul(arguments[2], NULL, 16);
  if (strcmp(deed, "handle") == 0) SetUnhandledExceptionFilter(go_on);
  OPENCL("clGetPlatformIDs")(0, NULL, &platforms);
  if (strcmp(deed, "hide") == 0) SetUnhandledExceptionFilter(hide), atexit(copy_badly);
  if (strcmp(deed, "lose-the-thread") == 0) atexit(lose_the_thread);
  if (strcmp(deed, "end-inside-a-call") == 0)
    WaitForSingleObject(CreateThread(NULL, 0, end_inside_a_call, NULL, 0, NULL), INFINITE);
  if (strcmp(deed, "raise") == 0 || strcmp(deed, "handle") == 0) atexit(raise_it);
  if (strcmp(deed, "copy") == 0) atexit(copy_badly);
  if (strcmp(deed, "imports") == 0) show_bound_imports();
  return strcmp(deed, "return") == 0 ? code : 0;
}
#endif
