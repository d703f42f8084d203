#include <io.h>

#include <cstdio>
#include <cstring>

#include "protocol/windows_injection.hpp"
#include "system/watching.hpp"
#include "system/windows/win32.hpp"
#include "text/compose.hpp"
// clang-format off
#include <psapi.h>
// clang-format on

namespace clshutdown::os {
namespace {

// The console sends it to the program as well.
BOOL WINAPI leave_to_the_program(DWORD event) { return event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT; }

bool is_ascii(const std::string& text) {
  return std::ranges::all_of(text, [](unsigned char letter) { return letter < 0x80; });
}

// An import's name has no encoding.
std::string as_import(const Path& probe) {
  wchar_t short_form[max_path];
  std::string path = utf8(probe);
  if (!is_ascii(path)) path = narrow({short_form, GetShortPathNameW(probe.c_str(), short_form, max_path)});
  if (path.empty() || !is_ascii(path))
    throw SubjectError(
        compose("the probe cannot be imported from {}. Set TMP to a folder whose path is ASCII",
                utf8(probe.parent_path())));
  return path;
}

void set_limits(HANDLE job, DWORD flags) {
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags = flags | JOB_OBJECT_LIMIT_BREAKAWAY_OK;
  SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
}

void copy_paths(const std::vector<Path>& paths, std::span<char[max_path]> places) {
  if (paths.size() > places.size())
    throw InputError(compose("past the limit of {} drivers or layers", places.size()));
  for (std::size_t index = 0; index < paths.size(); ++index)
    utf8(paths[index]).copy(places[index], max_path - 1);
}

// The probe is the first import, so it comes before any loader in the list.
bool has_loader_without_probe(DWORD id) {
  const Handle process{OpenProcess(PROCESS_QUERY_INFORMATION | PROCESS_VM_READ, FALSE, id)};
  HMODULE images[1024];
  DWORD size = 0;
  if (!process.value || !EnumProcessModules(process.value, images, sizeof images, &size)) return false;
  for (HMODULE image : std::span(images, std::min<std::size_t>(size / sizeof(HMODULE), std::size(images)))) {
    wchar_t name[MAX_PATH];
    if (GetModuleBaseNameW(process.value, image, name, MAX_PATH) == 0 ||
        std::wstring_view(name).starts_with(L"libclshutdown_probe"))
      return false;
    if (_wcsicmp(name, L"OpenCL.dll") == 0) return true;
  }
  return false;
}

}  // namespace

bool can_watch() { return true; }

Path find_program(const std::string& name) {
  wchar_t found[max_path];
  const DWORD length = SearchPathW(nullptr, widen(name).c_str(), L".exe", max_path, found, nullptr);
  if (length == 0 || length >= max_path) throw SubjectError(compose("{}: there is no such program", name));
  return std::wstring(found, length);
}

// The system looks in the folder that SetDllDirectory names right after the program's own, and a child
// inherits that.
void put_in_place(const StandIns& libraries, const Path& folder, WatchSettings& settings,
                  Variables& variables) {
  if (settings.provocation == Provocation::poison) throw InputError("--poison works on Linux only");
  std::vector<Path> drivers = libraries.drivers;
  if (drivers.empty() && !libraries.layers.empty())
    for (const std::string& driver : installed_drivers()) drivers.push_back(to_path(driver));
  copy_paths(drivers, settings.drivers);
  copy_paths(libraries.layers, settings.layers);
  if (libraries.loader.empty()) return;
  const Path copy = folder / "loader" / "OpenCL.dll";
  std::filesystem::create_directory(copy.parent_path());
  std::filesystem::copy_file(libraries.loader, copy);
  utf8(copy).copy(settings.loader, max_path - 1);
  SetDllDirectoryW(copy.parent_path().c_str());
  settle_loader_copy(libraries.loader, copy);
  // For the DLLs that it loads later.
  variables.emplace("PATH", environment()["PATH"] + ";" + utf8(libraries.loader.parent_path()));
}

WatchedProgram::WatchedProgram(const std::vector<std::string>& words, const Variables& changes,
                               const Path& probe, const Path& output) {
  const std::string import = as_import(probe);
  for (const auto& [name, value] : changes)
    SetEnvironmentVariableW(widen(name).c_str(), value.empty() ? nullptr : widen(value).c_str());
  STARTUPINFOW startup{};
  startup.cb = sizeof startup;
  SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
  Handle file;
  if (!output.empty()) {
    file.value =
        CreateFileW(output.c_str(), FILE_APPEND_DATA, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                    &inherited, CREATE_ALWAYS, 0, nullptr);
    startup.dwFlags = STARTF_USESTDHANDLES;
    startup.hStdOutput = startup.hStdError = file.value;
    // The program inherits this, and so shows no dialog when it crashes.
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
  }
  PROCESS_INFORMATION started{};
  if (!start_process(words, nullptr, CREATE_SUSPENDED, startup, started))
    throw SubjectError(failure("cannot start " + words[0]).what());
  const Handle thread{started.hThread};
  if (!add_probe_import(started.hProcess, import.c_str())) {
    const Handle process{started.hProcess};
    TerminateProcess(process.value, fixture_failure_status);
    throw SubjectError(
        compose("{} cannot be watched: it has the wrong architecture for this {}-bit clshutdown, is a "
                ".NET assembly, or is protected",
                words[0], 8 * sizeof(void*)));
  }
  pass_on_dll_folder(started.hProcess);
  HANDLE family = CreateJobObjectW(nullptr, nullptr);
  set_limits(family, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE);
  AssignProcessToJobObject(family, started.hProcess);
  job = reinterpret_cast<std::intptr_t>(family);
  id = started.dwProcessId;
  handle = reinterpret_cast<std::intptr_t>(started.hProcess);
  if (output.empty()) SetConsoleCtrlHandler(leave_to_the_program, TRUE);
  ResumeThread(thread.value);
}

WatchedProgram::~WatchedProgram() {
  SetConsoleCtrlHandler(leave_to_the_program, FALSE);
  SetDllDirectoryW(nullptr);
  // What the program has left running is its own affair.
  set_limits(reinterpret_cast<HANDLE>(job), 0);
  CloseHandle(reinterpret_cast<HANDLE>(job));
  CloseHandle(reinterpret_cast<HANDLE>(handle));
}

std::optional<Ending> WatchedProgram::wait(int milliseconds) const {
  auto* const process = reinterpret_cast<HANDLE>(handle);
  if (WaitForSingleObject(process, static_cast<DWORD>(milliseconds)) == WAIT_TIMEOUT) return std::nullopt;
  DWORD status = 0;
  GetExitCodeProcess(process, &status);
  return Ending{Ending::How::exited, status};
}

bool WatchedProgram::uses_opencl_unwatched() const {
  struct {
    JOBOBJECT_BASIC_PROCESS_ID_LIST list;
    ULONG_PTR more_ids[1024];
  } family{};
  QueryInformationJobObject(reinterpret_cast<HANDLE>(job), JobObjectBasicProcessIdList, &family,
                            sizeof family, nullptr);
  const ULONG_PTR* ids = family.list.ProcessIdList;
  return std::any_of(ids, ids + family.list.NumberOfProcessIdsInList, [&](ULONG_PTR one) {
    return one != id && has_loader_without_probe(static_cast<DWORD>(one));
  });
}

void WatchedProgram::kill() const {
  TerminateJobObject(reinterpret_cast<HANDLE>(job), fixture_failure_status);
}

void add_probe(Command& command, const Path& probe) { command.first_import = as_import(probe); }

bool shows_deadlocks() { return false; }

void send_output_to_errors() { _dup2(_fileno(stderr), _fileno(stdout)); }

}  // namespace clshutdown::os
