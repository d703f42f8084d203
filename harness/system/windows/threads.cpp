#include "system/windows/threads.hpp"

#include <tlhelp32.h>

#include <span>
#include <utility>

namespace clshutdown::os {
namespace {

constexpr const char* waits_of_the_kernel[] = {"NtDelayExecution",
                                               "NtRemoveIoCompletion",
                                               "NtRemoveIoCompletionEx",
                                               "NtSignalAndWaitForSingleObject",
                                               "NtWaitForAlertByThreadId",
                                               "NtWaitForKeyedEvent",
                                               "NtWaitForMultipleObjects",
                                               "NtWaitForSingleObject",
                                               "NtWaitForWorkViaWorkerFactory"};
// A GPU driver's threads wait for the device, or for a window's messages.
constexpr const char* waits_of_the_display[] = {"NtGdiDdDDIWaitForIdle",
                                                "NtGdiDdDDIWaitForSynchronizationObject",
                                                "NtGdiDdDDIWaitForSynchronizationObjectFromCpu",
                                                "NtGdiDdDDIWaitForVerticalBlankEvent",
                                                "NtGdiDdDDIWaitForVerticalBlankEvent2",
                                                "NtUserGetMessage",
                                                "NtUserMsgWaitForMultipleObjectsEx",
                                                "NtUserWaitMessage"};
constexpr DWORD64 size_of_a_call = sizeof(void*) == 8 ? 32 : 16;

// A thread in a system call stands in that call's stub. A system DLL lies at one address in every process.
bool is_in_one_of(HMODULE library, std::span<const char* const> calls, DWORD64 instruction) {
  return library && std::ranges::any_of(calls, [&](const char* name) {
           return instruction - reinterpret_cast<std::uintptr_t>(GetProcAddress(library, name)) <
                  size_of_a_call;
         });
}

bool is_in_a_wait(DWORD64 instruction) {
  static auto* const display = LoadLibraryExW(L"win32u.dll", nullptr, LOAD_LIBRARY_SEARCH_SYSTEM32);
  return is_in_one_of(GetModuleHandleW(L"ntdll.dll"), waits_of_the_kernel, instruction) ||
         is_in_one_of(display, waits_of_the_display, instruction);
}

std::vector<DWORD> threads_of(HANDLE process) {
  std::vector<DWORD> threads;
  const Handle snapshot{CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0)};
  THREADENTRY32 entry{};
  entry.dwSize = sizeof entry;
  for (BOOL more = Thread32First(snapshot.value, &entry); more; more = Thread32Next(snapshot.value, &entry))
    if (entry.th32OwnerProcessID == GetProcessId(process)) threads.push_back(entry.th32ThreadID);
  return threads;
}

double seconds_in(FILETIME time) { return (time.dwHighDateTime * 4294967296.0 + time.dwLowDateTime) * 1e-7; }

}  // namespace

void for_each_thread(HANDLE process, const std::function<void(HANDLE thread, const CONTEXT&)>& visit) {
  for (const DWORD id : threads_of(process)) {
    const Handle thread{
        OpenThread(THREAD_GET_CONTEXT | THREAD_SUSPEND_RESUME | THREAD_QUERY_INFORMATION, FALSE, id)};
    if (!thread.value || SuspendThread(thread.value) == MAXDWORD) continue;
    CONTEXT context{};
    context.ContextFlags = CONTEXT_FULL;
    if (GetThreadContext(thread.value, &context)) visit(thread.value, context);
    ResumeThread(thread.value);
  }
}

DWORD64 instruction_of(const CONTEXT& context) {
#ifdef _WIN64
  return context.Rip;
#else
  return context.Eip;
#endif
}

bool all_threads_wait(HANDLE process) {
  bool all_wait = true;
  for_each_thread(process, [&](HANDLE /*thread*/, const CONTEXT& context) {
    all_wait = all_wait && is_in_a_wait(instruction_of(context));
  });
  return all_wait;
}

double ProcessorClock::seconds() {
  for (const DWORD id : threads_of(process)) {
    const Handle thread{OpenThread(THREAD_QUERY_INFORMATION, FALSE, id)};
    FILETIME times[4] = {};
    if (!thread.value || !GetThreadTimes(thread.value, &times[0], &times[1], &times[2], &times[3])) continue;
    const double used = seconds_in(times[2]) + seconds_in(times[3]);
    // A new thread may have got the id of one that has ended.
    total += std::max(used - std::exchange(used_by[id], used), 0.0);
  }
  return total;
}

}  // namespace clshutdown::os
