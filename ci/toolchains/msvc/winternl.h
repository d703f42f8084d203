/* Wine's header of this name spells the fields otherwise. These are the ones that Microsoft documents. */
#pragma once
#ifdef _MSC_VER
#include <windows.h>

typedef LONG NTSTATUS;

typedef struct {
  USHORT Length, MaximumLength;
  PWSTR Buffer;
} UNICODE_STRING;

typedef struct {
  PVOID Reserved1[2];
  LIST_ENTRY InMemoryOrderLinks;
  PVOID Reserved2[2], DllBase, Reserved3[2];
  UNICODE_STRING FullDllName;
} LDR_DATA_TABLE_ENTRY;

typedef struct {
  BYTE Reserved1[8];
  PVOID Reserved2[3];
  LIST_ENTRY InMemoryOrderModuleList;
} PEB_LDR_DATA;

typedef struct {
  BYTE Reserved1[16];
  PVOID Reserved2[10];
  UNICODE_STRING ImagePathName, CommandLine;
} RTL_USER_PROCESS_PARAMETERS;

typedef struct {
  BYTE Reserved1[2], BeingDebugged, Reserved2[1];
  PVOID Reserved3[2];
  PEB_LDR_DATA* Ldr;
  RTL_USER_PROCESS_PARAMETERS* ProcessParameters;
} PEB;

typedef struct _TEB {
  PVOID Reserved1[12];
  PEB* ProcessEnvironmentBlock;
} TEB;

typedef struct {
  NTSTATUS ExitStatus;
  PEB* PebBaseAddress;
  PVOID Reserved2[4];
} PROCESS_BASIC_INFORMATION;

enum PROCESSINFOCLASS { ProcessBasicInformation };
EXTERN_C NTSTATUS NTAPI NtQueryInformationProcess(HANDLE, enum PROCESSINFOCLASS, PVOID, ULONG, PULONG);

/* These belong to <windows.h>, where Wine has left them out. */
EXTERN_C USHORT NTAPI RtlCaptureStackBackTrace(ULONG, ULONG, PVOID*, ULONG*);
#define CaptureStackBackTrace RtlCaptureStackBackTrace
EXTERN_C BOOL WINAPI GetProcessHandleCount(HANDLE, DWORD*);
#endif
