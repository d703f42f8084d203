/* Preloaded, it holds a process that has started another until a signal comes, as a busy machine may. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <signal.h>
#include <spawn.h>
#include <stddef.h>

int posix_spawnp(pid_t* pid, const char* file, const posix_spawn_file_actions_t* actions,
                 const posix_spawnattr_t* attributes, char* const argv[], char* const envp[]) {
  __typeof__(posix_spawnp)* spawn = dlsym(RTLD_NEXT, "posix_spawnp");
  /* The signal waits for sigsuspend, and the new process does not inherit that. */
  sigset_t all;
  sigset_t given;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &given);
  posix_spawnattr_t unblocked;
  posix_spawnattr_init(&unblocked);
  posix_spawnattr_setsigmask(&unblocked, &given);
  posix_spawnattr_setflags(&unblocked, POSIX_SPAWN_SETSIGMASK);
  const int error = spawn(pid, file, actions, attributes ? attributes : &unblocked, argv, envp);
  sigsuspend(&given);
  sigprocmask(SIG_SETMASK, &given, NULL);
  return error;
}
