// Splits the program into three processes, each the child of the one before.
//
// The first is the one that was started. It may have children already, as after "helper & exec clshutdown",
// so it adopts no orphans, and only passes signals on. The supervisor stands outside its process group, so it
// outlives a SIGKILL to either of the others or to that group. The worker is the program proper. Whatever
// descends from these two is the suite's own.
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "system/linux/processes.hpp"

namespace clshutdown::os {
namespace {

pid_t fork_or_throw() {
  const pid_t child = fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
  return child;
}

// The terminal sends these to the whole process group, which the worker is in.
bool has_reached_worker(const siginfo_t& signal) {
  return signal.si_code == SI_KERNEL &&
         (signal.si_signo == SIGINT || signal.si_signo == SIGQUIT || signal.si_signo == SIGWINCH);
}

void pass_on_next_signal(const sigset_t& signals, pid_t child) {
  siginfo_t signal{};
  if (sigwaitinfo(&signals, &signal) > 0 && signal.si_signo != SIGCHLD && !has_reached_worker(signal))
    kill(child, signal.si_signo);
}

[[noreturn]] void end_like(int status) {
  if (WIFEXITED(status)) _exit(WEXITSTATUS(status));
  // A core dump would replace the worker's.
  prctl(PR_SET_DUMPABLE, 0);
  std::signal(WTERMSIG(status), SIG_DFL);
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, WTERMSIG(status));
  sigprocmask(SIG_UNBLOCK, &only, nullptr);
  std::raise(WTERMSIG(status));
  _exit(128 + WTERMSIG(status));
}

[[noreturn]] void wait_for_supervisor(pid_t supervisor, const sigset_t& signals) {
  int status = 0;
  while (waitpid(supervisor, &status, WNOHANG) == 0) pass_on_next_signal(signals, supervisor);
  end_like(status);
}

// Also collects the orphans that have ended.
int wait_for_worker(pid_t worker, pid_t first, const sigset_t& signals) {
  for (;;) {
    if (getppid() != first) kill(worker, SIGKILL);
    int status = 0;
    const pid_t ended = waitpid(-1, &status, WNOHANG);
    if (ended == worker) return status;
    if (ended == 0) pass_on_next_signal(signals, worker);
  }
}

}  // namespace

void supervise(void (*clear_up)()) {
  // The signals of job control keep their effect.
  sigset_t signals;
  sigfillset(&signals);
  for (const int signal : {SIGTSTP, SIGTTIN, SIGTTOU, SIGCONT}) sigdelset(&signals, signal);
  sigset_t given;
  sigprocmask(SIG_BLOCK, &signals, &given);
  std::signal(SIGCHLD, SIG_DFL);

  const pid_t first = getpid();
  if (const pid_t supervisor = fork_or_throw()) wait_for_supervisor(supervisor, signals);
  prctl(PR_SET_PDEATHSIG, SIGCHLD);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  if (const pid_t worker = fork_or_throw()) {
    setpgid(0, 0);
    const int status = wait_for_worker(worker, first, signals);
    if (WIFSIGNALED(status)) {
      // A reader that has had enough is no reason to end what a watched program has left running.
      if (WTERMSIG(status) != SIGPIPE) end_descendants();
      clear_up();
    }
    end_like(status);
  }
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  sigprocmask(SIG_SETMASK, &given, nullptr);
}

}  // namespace clshutdown::os
