#include <dlfcn.h>
#include <elf.h>
#include <fcntl.h>
#include <link.h>
#include <poll.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <sstream>

#include "protocol/linux_calls.hpp"
#include "system/linux/elf.hpp"
#include "system/linux/processes.hpp"
#include "system/linux/starting.hpp"
#include "system/watching.hpp"
#include "text/compose.hpp"

namespace clshutdown::os {
namespace {

constexpr int requests_to_stop[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP};
struct sigaction actions_before_watching[NSIG];
std::atomic<pid_t> watched_process{0};
// A signal to the process group comes a second time through the supervisor, perhaps after the program's end.
std::atomic<int> requested_stop{0};

// What the terminal sends has reached the program already.
void pass_on(int signal, siginfo_t* info, void* /*context*/) {
  if (info->si_code == SI_KERNEL) return;
  requested_stop = signal;
  if (watched_process != 0) kill(watched_process, signal);
}

void require_auditing() {
  if (!can_watch()) throw SubjectError("judging a program or a library needs glibc 2.35 or later");
}

bool is_executable(const Path& file) {
  std::error_code is_missing;
  return access(file.c_str(), X_OK) == 0 && std::filesystem::is_regular_file(file, is_missing);
}

Path search_for_program(const std::string& name) {
  if (name.find('/') != std::string::npos) {
    if (is_executable(name)) return name;
    throw SubjectError(compose(
        "{}: {}", name, access(name.c_str(), F_OK) == 0 ? "it is not executable" : "there is no such file"));
  }
  const char* variable = std::getenv("PATH");
  std::istringstream folders(variable ? variable : "/bin:/usr/bin");
  for (std::string folder; std::getline(folders, folder, ':');)
    if (is_executable(Path(folder) / name)) return Path(folder) / name;
  throw SubjectError(compose("{}: there is no such program on the PATH", name));
}

bool has_interpreter(std::istream& file, const ElfW(Ehdr) & header) {
  file.seekg(static_cast<std::streamoff>(header.e_phoff));
  ElfW(Phdr) segment{};
  for (int left = header.e_phnum; left > 0 && file.read(reinterpret_cast<char*>(&segment), sizeof segment);
       --left)
    if (segment.p_type == PT_INTERP) return true;
  return false;
}

// Empty if nothing is known to stand in the way, as with a script.
std::string obstacle_in(const Path& program) {
  if (struct stat status{};
      stat(program.c_str(), &status) == 0 && (status.st_mode & (S_ISUID | S_ISGID)) != 0)
    return "it is set-uid or set-gid, and the dynamic linker lets no probe into such a program";
  std::ifstream file(program, std::ios::binary);
  ElfW(Ehdr) header{};
  file.read(reinterpret_cast<char*>(&header), sizeof header);
  const std::string_view start(reinterpret_cast<const char*>(header.e_ident), SELFMAG);
  if (start.starts_with("MZ")) return "it is a Windows program; watch it with clshutdown.exe";
  if (start != ELFMAG) return "";
  if (std::string mismatch = wrong_architecture(header); !mismatch.empty()) return mismatch;
  return has_interpreter(file, header)
             ? ""
             : "it is linked statically, and the probe comes with the dynamic linker";
}

// The order stays as it is. The probe takes its own two out again.
std::vector<std::string> environment_for(const Variables& changes, const Path& probe) {
  std::vector<std::string> entries{watch_tunable};
  for (char** entry = environ; *entry; ++entry)
    if (const std::string text = *entry; !changes.contains(text.substr(0, text.find('='))))
      entries.push_back(text);
  for (const auto& [name, value] : changes)
    if (!value.empty()) entries.push_back(compose("{}={}", name, value));
  entries.push_back("LD_AUDIT=" + probe.string());
  return entries;
}

}  // namespace

bool can_watch() { return dlsym(RTLD_DEFAULT, "_dl_find_object") != nullptr; }

Path find_program(const std::string& name) {
  require_auditing();
  Path program = search_for_program(name);
  if (const std::string obstacle = obstacle_in(program); !obstacle.empty())
    throw SubjectError(compose("{} cannot be watched: {}", name, obstacle));
  return program;
}

void put_in_place(const StandIns& libraries, const Path& folder, WatchSettings& settings,
                  Variables& variables) {
  libraries.loader.string().copy(settings.loader, max_path - 1);
  if (!libraries.drivers.empty()) {
    std::filesystem::create_directory(folder / "vendors");
    for (std::size_t index = 0; index < libraries.drivers.size(); ++index)
      write_file(folder / "vendors" / compose("{}.icd", index), libraries.drivers[index].string() + '\n');
    // NVIDIA's loader needs the slash.
    variables.insert({{"OCL_ICD_VENDORS", folder / "vendors/"}, {"OCL_ICD_FILENAMES", ""}});
  }
  if (!libraries.layers.empty())
    variables.insert(
        {{"OPENCL_LAYERS", join(libraries.layers, ":")}, {"OPENCL_LAYER_PATH", folder / "no-layers"}});
}

WatchedProgram::WatchedProgram(const std::vector<std::string>& words, const Variables& changes,
                               const Path& probe, const Path& output) {
  struct sigaction passing {};
  passing.sa_sigaction = pass_on;
  passing.sa_flags = SA_SIGINFO;
  for (const int signal : requests_to_stop) {
    sigaction(signal, nullptr, &actions_before_watching[signal]);
    if (output.empty() && actions_before_watching[signal].sa_handler != SIG_IGN)
      sigaction(signal, &passing, nullptr);
  }
  std::signal(SIGCHLD, SIG_DFL);
  posix_spawn_file_actions_t redirections;
  posix_spawn_file_actions_init(&redirections);
  if (!output.empty()) {
    posix_spawn_file_actions_addopen(&redirections, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&redirections, STDOUT_FILENO, output.c_str(),
                                     O_WRONLY | O_CREAT | O_APPEND, 0600);
    posix_spawn_file_actions_adddup2(&redirections, STDOUT_FILENO, STDERR_FILENO);
    rlimit core{};
    getrlimit(RLIMIT_CORE, &core);
    core.rlim_cur = std::min(core.rlim_max, limit_without_core_dumps());
    setrlimit(RLIMIT_CORE, &core);
  }
  pid_t child = 0;
  const int error = posix_spawnp(&child, words[0].c_str(), &redirections, nullptr, TextVector(words).data(),
                                 TextVector(environment_for(changes, probe)).data());
  posix_spawn_file_actions_destroy(&redirections);
  if (error != 0)
    throw SubjectError(compose("cannot start {}: {}", words[0], std::generic_category().message(error)));
  id = static_cast<std::uint32_t>(watched_process = child);
  handle = open_process(child);
  // The program may have run for a while before its id was known here.
  if (requested_stop != 0) ::kill(child, requested_stop);
}

WatchedProgram::~WatchedProgram() {
  for (const int signal : requests_to_stop)
    if (signal != requested_stop) sigaction(signal, &actions_before_watching[signal], nullptr);
  if (handle >= 0) close(static_cast<int>(handle));
}

std::optional<Ending> WatchedProgram::wait(int milliseconds) const {
  pollfd process{static_cast<int>(handle), POLLIN, 0};
  poll(&process, 1, milliseconds);
  int status = 0;
  if (waitpid(static_cast<pid_t>(id), &status, WNOHANG) <= 0) return std::nullopt;
  watched_process = 0;
  Ending ending;
  note_status(status, ending);
  return ending;
}

bool WatchedProgram::uses_opencl_unwatched() const {
  return has_loader_without_probe(static_cast<pid_t>(id));
}

void WatchedProgram::kill() const { ::kill(static_cast<pid_t>(id), SIGKILL); }

void add_probe(Command& command, const Path& probe) {
  require_auditing();
  command.variables["LD_AUDIT"] = probe.string();
  const std::string ours = watch_tunable;
  std::string& tunables = command.variables[ours.substr(0, ours.find('='))];
  tunables = ours.substr(ours.find('=') + 1) + (tunables.empty() ? "" : ":" + tunables);
}

bool shows_deadlocks() {
  std::string call;
  return static_cast<bool>(std::ifstream(compose("/proc/self/task/{}/syscall", kernel_thread_id())) >> call);
}

void send_output_to_errors() { dup2(STDERR_FILENO, STDOUT_FILENO); }

}  // namespace clshutdown::os
