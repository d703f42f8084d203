// Walks the stacks of a hung child from outside.
#include "system/windows/threads.hpp"

#include <dbghelp.h>
#include <psapi.h>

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

void walk(HANDLE process, HANDLE thread, CONTEXT context, Session& session) {
  STACKFRAME64 frame{};
#ifdef _WIN64
  const DWORD machine = IMAGE_FILE_MACHINE_AMD64;
  frame.AddrFrame.Offset = context.Rbp, frame.AddrStack.Offset = context.Rsp;
#else
  const DWORD machine = IMAGE_FILE_MACHINE_I386;
  frame.AddrFrame.Offset = context.Ebp, frame.AddrStack.Offset = context.Esp;
#endif
  frame.AddrPC.Offset = instruction_of(context);
  frame.AddrPC.Mode = frame.AddrFrame.Mode = frame.AddrStack.Mode = AddrModeFlat;
  for (int depth = 0;
       depth < max_frames && StackWalk64(machine, process, thread, &frame, &context, nullptr,
                                         SymFunctionTableAccess64, SymGetModuleBase64, nullptr);
       ++depth)
    record_frame(process, GetThreadId(thread), frame.AddrPC.Offset, depth != 0, session);
}

}  // namespace

void collect_stacks(HANDLE process, Session& session) {
  const std::lock_guard lock(debug_help_mutex());
  SymSetOptions(SYMOPT_DEFERRED_LOADS | SYMOPT_NO_PROMPTS);
  if (!SymInitialize(process, "", TRUE)) return;
  for_each_thread(process,
                  [&](HANDLE thread, const CONTEXT& context) { walk(process, thread, context, session); });
  SymCleanup(process);
}

}  // namespace clshutdown::os
