/* What a driver does to the process around it. Link it with bare_driver.c; each macro gives one habit. */
#define _GNU_SOURCE
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#ifdef CHAINS
static struct sigaction earlier;
static void pass_on(int signal) {
  if (earlier.sa_handler != SIG_DFL) earlier.sa_handler(signal);
}
#endif

#ifdef REPORTS_CRASHES
static struct sigaction earlier;
static void step_aside(int signal) { sigaction(signal, &earlier, NULL); }
#endif

#ifdef AWAITS_ALARM
static void wake(int signal) {}
#endif

#ifdef DEPENDENCY
void set_variable(void) {
  static char setting[] = "BARE_DEPENDENCY=1";
  putenv(setting);
}
#else
void set_variable(void);

static pid_t first_process;

__attribute__((constructor)) static void start(void) {
  first_process = getpid();
#ifdef REGISTERS_A_NAME
  if (getenv("BARE_NAME_IS_TAKEN")) abort();
  setenv("BARE_NAME_IS_TAKEN", "1", 1);
#endif
#ifdef HAS_DEPENDENCY
  set_variable();
#endif
#ifdef CHAINS
  sigaction(SIGTERM, &(struct sigaction){.sa_handler = pass_on}, &earlier);
#endif
#ifdef REPORTS_CRASHES
  sigaction(REPORTS_CRASHES, &(struct sigaction){.sa_handler = step_aside}, &earlier);
#endif
}

__attribute__((destructor)) static void end(void) {
#ifdef COMPUTES_FOR
  const clock_t began = clock();
  while (clock() - began < COMPUTES_FOR * CLOCKS_PER_SEC) continue;
#endif
#ifdef SLEEPS
  usleep(SLEEPS);
#endif
#ifdef WAITS_WITH_A_LIMIT
  pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&mutex);
  pthread_mutex_timedlock(&mutex, &(struct timespec){time(NULL) + 2});
#endif
#ifdef AWAITS_ALARM
  signal(SIGALRM, wake);
  ualarm(200000, 0);
  pause();
#endif
#ifdef AWAITS_CHILD
  if (fork() == 0) usleep(200000), _exit(0);
  wait(NULL);
#endif
#ifdef HANGS_IN_CHILD
  while (getpid() != first_process) pause();
#endif
#ifdef DEADLOCKS
  pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&mutex);
  pthread_mutex_lock(&mutex);
#endif
}
#endif
