// Walks the stacks of a hung child from outside.
#include "system/windows/win32.hpp"

#include <dbghelp.h>
#include <psapi.h>
#include <tlhelp32.h>

#include <mutex>

#include "text/compose.hpp"

namespace clshutdown::os {
namespace {

constexpr int deepest_stack = 32;

void record_frame(HANDLE process, DWORD thread, DWORD64 address, Session& session) {
  const std::uint32_t slot = session.reserved;
  if (slot >= journal_capacity) return;
  const DWORD64 base = SymGetModuleBase64(process, address);
  wchar_t file[MAX_PATH] = L"";
  if (base != 0) GetModuleBaseNameW(process, reinterpret_cast<HMODULE>(base), file, MAX_PATH);
  Record& record = session.records[slot];
  record.event = {.kind = Kind::frame, .thread = thread};
  for (std::size_t index = 1; index < module_count; ++index)
    if (*file && to_path(session.plan.paths[index]).filename() == file)
      record.event.module = static_cast<Module>(index);
  const std::string text = compose("{}+{:#x}", narrow(file), address - base);
  record.text[text.copy(record.text, sizeof record.text - 1)] = '\0';
  record.complete = 1;
  ++session.reserved;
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
       depth < deepest_stack && StackWalk64(machine, process, thread.value, &frame, &context, nullptr,
                                            SymFunctionTableAccess64, SymGetModuleBase64, nullptr);
       ++depth)
    record_frame(process, id, frame.AddrPC.Offset, session);
}

}  // namespace

void collect_stacks(HANDLE process, Session& session) {
  static std::mutex one_at_a_time;  // DbgHelp is single-threaded
  const std::lock_guard lock(one_at_a_time);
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
