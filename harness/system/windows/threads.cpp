#include "system/windows/threads.hpp"

#include <tlhelp32.h>

#include <utility>

namespace clshutdown::os {
namespace {

constexpr const char* waiting_calls[] = {"NtDelayExecution",
                                         "NtRemoveIoCompletion",
                                         "NtRemoveIoCompletionEx",
                                         "NtSignalAndWaitForSingleObject",
                                         "NtWaitForAlertByThreadId",
                                         "NtWaitForKeyedEvent",
                                         "NtWaitForMultipleObjects",
                                         "NtWaitForSingleObject",
                                         "NtWaitForWorkViaWorkerFactory"};
constexpr DWORD64 size_of_a_call = sizeof(void*) == 8 ? 32 : 16;

// A thread in a system call stands in that call's stub. ntdll.dll lies at one address in every process.
bool is_in_a_wait(DWORD64 instruction) {
  HMODULE ntdll = GetModuleHandleW(L"ntdll.dll");
  return std::any_of(std::begin(waiting_calls), std::end(waiting_calls), [&](const char* name) {
    return instruction - reinterpret_cast<std::uintptr_t>(GetProcAddress(ntdll, name)) < size_of_a_call;
  });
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
