#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <thread>

#include "protocol/linux_calls.hpp"
#include "system/linux/hang_watch.hpp"
#include "system/linux/starting.hpp"
#include "text/compose.hpp"

namespace clshutdown::os {
namespace {

struct Descriptor {
  int number = -1;
  ~Descriptor() {
    if (number >= 0) close(number);
  }
};

struct Vectors {
  TextVector words;
  TextVector variables;
};

Vectors vectors_of(Command command, const std::string& family) {
  if (!family.empty()) command.variables[family_variable] = family;
  std::vector<std::string> settings;
  for (const auto& [name, value] : command.variables) settings.push_back(compose("{}={}", name, value));
  return {TextVector(command.words), TextVector(settings)};
}

// Runs between vfork and exec, so it makes system calls and nothing else.
[[noreturn]] void become_child(const Vectors& command, int output, int session, const rlimit& no_core,
                               volatile int& error) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  setrlimit(RLIMIT_CORE, &no_core);
  const int high_session = fcntl(session, F_DUPFD, session_descriptor + 1);
  dup2(output, STDOUT_FILENO);
  dup2(STDOUT_FILENO, STDERR_FILENO);
  dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
  dup2(high_session, session_descriptor);
  syscall(SYS_close_range, session_descriptor + 1, ~0U, 0);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  execvpe(*command.words.data(), command.words.data(), command.variables.data());
  error = errno;
  _exit(fixture_failure_status);
}

// Returns -1 and sets errno if the program could not be started.
[[gnu::noinline]] pid_t start_once(const Vectors& command, int output, int session) {
  const rlimit no_core{limit_without_core_dumps(), limit_without_core_dumps()};
  volatile int error = 0;
  // posix_spawn cannot set the parent-death signal.
  const pid_t child = vfork();
  if (child == 0) become_child(command, output, session, no_core, error);
  if (child < 0 || error == 0) return child;
  waitpid(child, nullptr, 0);
  errno = error;
  return -1;
}

// Another thread's child may, for a moment, hold the descriptor through which the host was just staged.
pid_t start(const Vectors& command, int output, int session) {
  for (int attempt = 0;; ++attempt) {
    const pid_t child = start_once(command, output, session);
    if (child >= 0 || errno != ETXTBSY || attempt == 5000) return child;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

// Returns false at the end of the output.
bool drain(int pipe, Ending& ending) {
  char block[65536];
  const ssize_t length = read(pipe, block, sizeof block);
  if (length <= 0) return length < 0;
  ending.add_output({block, static_cast<std::size_t>(length)});
  return true;
}

bool has_ended(pid_t child) {
  siginfo_t info{};
  return waitid(P_PID, static_cast<id_t>(child), &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

}  // namespace

Ending run_child(const Command& command, const SharedSession& session, double seconds) {
  [[maybe_unused]] static const bool adopts_orphans = [] {
    std::signal(SIGCHLD, SIG_DFL);
    return prctl(PR_SET_CHILD_SUBREAPER, 1) == 0;
  }();
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
  const Descriptor output{ends[0]};
  fcntl(output.number, F_SETFL, O_NONBLOCK);
  const std::string family = compose("{}.{}", getpid(), session.handle);
  const pid_t child = start(vectors_of(command, family), ends[1], static_cast<int>(session.handle));
  const int error = errno;
  close(ends[1]);
  if (child < 0)
    return {.output =
                compose("cannot start {}: {}", command.words[0], std::generic_category().message(error))};

  Ending ending;
  const Descriptor process{open_process(child)};
  pollfd watched[] = {{output.number, POLLIN, 0}, {process.number, POLLIN, 0}};
  HangWatch watch(child, session, seconds);
  bool hung = false;
  do {
    poll(watched, 2, process.number < 0 ? 1 : watch.milliseconds_to_wait());
    if (watched[0].revents != 0 && !drain(output.number, ending)) watched[0].fd = -1;
  } while (!has_ended(child) && !interrupted() && !(hung = watch.has_hung()));

  if (hung) collect_stacks(child, *session.memory);
  if (!has_ended(child)) kill(-child, SIGKILL), kill(child, SIGKILL);
  int status = 0;
  waitpid(child, &status, 0);
  ending.strays = end_orphans(family, session);
  if (interrupted()) throw Interrupted{};
  if (watched[0].fd >= 0) drain(output.number, ending);
  ending.how = Ending::How::hung;
  if (!hung) note_status(status, ending);
  return ending;
}

int run_attached(const Command& command) {
  const Vectors vectors = vectors_of(command, "");
  pid_t child = 0;
  if (const int error = posix_spawnp(&child, command.words[0].c_str(), nullptr, nullptr, vectors.words.data(),
                                     vectors.variables.data()))
    throw std::system_error(error, std::generic_category(), "cannot start " + command.words[0]);
  // Ctrl-C belongs to the program on the terminal, a debugger above all.
  const auto handler = std::signal(SIGINT, SIG_IGN);
  int status = 0;
  waitpid(child, &status, 0);
  std::signal(SIGINT, handler);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace clshutdown::os
