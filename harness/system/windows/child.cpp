#include "protocol/windows_injection.hpp"
#include "system/windows/hang_watch.hpp"
#include "text/compose.hpp"

namespace clshutdown::os {
namespace {

// The process is left suspended.
bool start(const Command& command, DWORD flags, STARTUPINFOW& startup, PROCESS_INFORMATION& started) {
  std::string block;
  for (const auto& [name, value] : command.variables) block.append(name).append("=").append(value) += '\0';
  if (!start_process(command.words, widen(block + '\0').data(), flags | CREATE_SUSPENDED, startup, started))
    return false;
  if (command.first_import.empty() || add_probe_import(started.hProcess, command.first_import.c_str()))
    return true;
  const Handle process{started.hProcess};
  const Handle thread{started.hThread};
  TerminateProcess(process.value, fixture_failure_status);
  return false;
}

// The child inherits `output` and no other handle, such as the pipe of a child that starts beside it.
bool start_suspended(const Command& command, HANDLE output, PROCESS_INFORMATION& started) {
  SIZE_T size = 0;
  InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
  std::vector<char> attributes(size);
  STARTUPINFOEXW startup{};
  startup.lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(attributes.data());
  InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &size);
  UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, &output,
                            sizeof output, nullptr, nullptr);
  SetHandleInformation(output, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  startup.StartupInfo.cb = sizeof startup;
  startup.StartupInfo.dwFlags = STARTF_USESTDHANDLES;
  startup.StartupInfo.hStdOutput = startup.StartupInfo.hStdError = output;
  const bool done =
      start(command, DETACHED_PROCESS | EXTENDED_STARTUPINFO_PRESENT, startup.StartupInfo, started);
  const DWORD error = GetLastError();
  DeleteProcThreadAttributeList(startup.lpAttributeList);
  SetLastError(error);
  return done;
}

// Closing the job, also by the death of this process, ends everything in it.
HANDLE make_job() {
  HANDLE job = CreateJobObjectW(nullptr, nullptr);
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags =
      JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
  if (!job || !SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits))
    throw failure("cannot make a job object");
  return job;
}

void drain(HANDLE pipe, Ending& ending) {
  DWORD length = 0;
  if (!PeekNamedPipe(pipe, nullptr, 0, nullptr, &length, nullptr) || length == 0) return;
  std::string block(length, '\0');
  if (ReadFile(pipe, block.data(), length, &length, nullptr)) ending.add_output({block.data(), length});
}

}  // namespace

bool start_process(const std::vector<std::string>& words, wchar_t* variables, DWORD flags,
                   STARTUPINFOW& startup, PROCESS_INFORMATION& started) {
  // Wine fails to set up about one new process in some thousands, before any of the program has run.
  for (int attempt = 0; attempt < 5; ++attempt) {
    if (CreateProcessW(nullptr, widen(command_line(words)).data(), nullptr, nullptr, TRUE,
                       flags | CREATE_UNICODE_ENVIRONMENT, variables, nullptr, &startup, &started))
      return true;
    if (GetLastError() != ERROR_INTERNAL_ERROR) break;
  }
  return false;
}

Ending run_child(const Command& command, const SharedSession& session, double seconds) {
  const Handle job{make_job()};
  Handle output;
  PROCESS_INFORMATION started{};
  {
    Handle input;
    if (!CreatePipe(&output.value, &input.value, nullptr, 1U << 20U)) throw failure("cannot make a pipe");
    if (!start_suspended(command, input.value, started))
      return {.output = failure("cannot start " + command.words[0]).what()};
  }
  const Handle process{started.hProcess};
  const Handle thread{started.hThread};
  if (!AssignProcessToJobObject(job.value, process.value)) {
    Ending refused{.output = failure("cannot put the child in a job object").what()};
    TerminateProcess(process.value, fixture_failure_status);
    return refused;
  }
  ResumeThread(thread.value);

  Ending ending;
  HangWatch watch(process.value, session, seconds);
  bool hung = false;
  while (WaitForSingleObject(process.value, 50) == WAIT_TIMEOUT && !interrupted() &&
         !(hung = watch.has_hung()))
    drain(output.value, ending);
  if (hung) collect_stacks(process.value, *session.memory);

  // Room for one id is enough, since only the count is wanted. The child itself may still be counted.
  JOBOBJECT_BASIC_PROCESS_ID_LIST left{};
  QueryInformationJobObject(job.value, JobObjectBasicProcessIdList, &left, sizeof left, nullptr);
  const bool counts_child =
      left.NumberOfProcessIdsInList != 0 && left.ProcessIdList[0] == started.dwProcessId;
  ending.strays = left.NumberOfAssignedProcesses - (counts_child ? 1 : 0);
  TerminateJobObject(job.value, fixture_failure_status);
  WaitForSingleObject(process.value, INFINITE);
  if (interrupted()) throw Interrupted{};
  drain(output.value, ending);
  DWORD status = 0;
  if (!hung) GetExitCodeProcess(process.value, &status);
  ending.how = hung ? Ending::How::hung : Ending::How::exited;
  ending.status = status;
  return ending;
}

int run_attached(const Command& command) {
  STARTUPINFOW startup{};
  startup.cb = sizeof startup;
  PROCESS_INFORMATION started{};
  if (!start(command, 0, startup, started)) throw failure("cannot start " + command.words[0]);
  const Handle process{started.hProcess};
  const Handle thread{started.hThread};
  ResumeThread(thread.value);
  DWORD status = 0;
  WaitForSingleObject(process.value, INFINITE);
  GetExitCodeProcess(process.value, &status);
  return static_cast<int>(status);
}

}  // namespace clshutdown::os
