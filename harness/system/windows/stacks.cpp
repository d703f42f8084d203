// Walks the stacks of a hung child from outside.
#include "system/windows/win32.hpp"

#include <dbghelp.h>
#include <psapi.h>
#include <tlhelp32.h>

#include <mutex>

namespace clshutdown::os {
namespace {

void record_frame(HANDLE process, DWORD thread, DWORD64 address, bool is_return, Session& session) {
  const DWORD64 base = SymGetModuleBase64(process, address);
  wchar_t file[MAX_PATH] = L"";
  if (base != 0) GetModuleFileNameExW(process, reinterpret_cast<HMODULE>(base), file, MAX_PATH);
  const Module planned = session.plan.find([&](const ModulePlan& module) {
    return *file && to_path(module.path).filename() == Path(file).filename();
  });
  const Module owner = planned == Module::none && *file ? session.plan.adopt(narrow(file).c_str()) : planned;
  const FrameSeen frame{
      {.module = owner, .is_return = is_return, .offset = owner == Module::none ? address : address - base}};
  session.append(Kind::FrameSeen, planned, thread, &frame, sizeof frame);
}

void walk(HANDLE process, DWORD id, Session& session) {
  const Handle thread{
      OpenThread(THREAD_GET_CONTEXT | THREAD_SUSPEND_RESUME | THREAD_QUERY_INFORMATION, FALSE, id)};
  CONTEXT context{};
  context.ContextFlags = CONTEXT_FULL;
  if (!thread.value || SuspendThread(thread.value) == MAXDWORD || !GetThreadContext(thread.value, &context))
    return;
  STACKFRAME64 frame{};
#ifdef _WIN64
  const DWORD machine = IMAGE_FILE_MACHINE_AMD64;
  frame.AddrPC.Offset = context.Rip, frame.AddrFrame.Offset = context.Rbp,
  frame.AddrStack.Offset = context.Rsp;
#else
  const DWORD machine = IMAGE_FILE_MACHINE_I386;
  frame.AddrPC.Offset = context.Eip, frame.AddrFrame.Offset = context.Ebp,
  frame.AddrStack.Offset = context.Esp;
#endif
  frame.AddrPC.Mode = frame.AddrFrame.Mode = frame.AddrStack.Mode = AddrModeFlat;
  for (int depth = 0;
       depth < max_frames && StackWalk64(machine, process, thread.value, &frame, &context, nullptr,
                                         SymFunctionTableAccess64, SymGetModuleBase64, nullptr);
       ++depth)
    record_frame(process, id, frame.AddrPC.Offset, depth != 0, session);
}

}  // namespace

void collect_stacks(HANDLE process, Session& session) {
  const std::lock_guard lock(debug_help_mutex());
  SymSetOptions(SYMOPT_DEFERRED_LOADS | SYMOPT_NO_PROMPTS);
  if (!SymInitialize(process, "", TRUE)) return;
  const Handle snapshot{CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0)};
  THREADENTRY32 thread{};
  thread.dwSize = sizeof thread;
  for (BOOL more = Thread32First(snapshot.value, &thread); more; more = Thread32Next(snapshot.value, &thread))
    if (thread.th32OwnerProcessID == GetProcessId(process)) walk(process, thread.th32ThreadID, session);
  SymCleanup(process);
}

}  // namespace clshutdown::os
