/* A fault in a driver, mostly as it is finalised, and what its handler does about it. Link it with a driver.
 * FAULT_HANDLER names the handler, and FAULT_THREAD the thread that faults. SIGPIPE_HANDLER sets one for
 * that. */
#define _GNU_SOURCE
#include <pthread.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

static char* page;
static sigjmp_buf before_fault;
static ucontext_t saved_context;
static volatile int has_faulted;
static sem_t done;

static int is(const char* variable, const char* value) {
  return getenv(variable) && strcmp(getenv(variable), value) == 0;
}
static int handler(const char* name) { return is("FAULT_HANDLER", name); }
static int thread(const char* name) { return is("FAULT_THREAD", name); }

static int is_blocked(int signal) {
  sigset_t blocked;
  pthread_sigmask(SIG_BLOCK, NULL, &blocked);
  return sigismember(&blocked, signal);
}

static void on_fault(int number) {
  has_faulted = 1;
  if (handler("jumps")) siglongjmp(before_fault, 1);
  if (handler("jumps-with-mask")) longjmp(before_fault, 1);
  if (handler("sets-context")) setcontext(&saved_context);
  if (handler("checks-mask") && (!is_blocked(SIGUSR1) || is_blocked(SIGSEGV))) abort();
  if (handler("mends") || handler("mends-once") || handler("checks-mask")) mprotect(page, 1, PROT_WRITE);

  if (handler("exits")) exit(0);
  if (handler("exits-at-once")) _exit(0);
  if (handler("aborts")) abort();
  if (handler("steps-aside") || handler("raises")) signal(number, SIG_DFL);
  if (handler("raises")) raise(number);
  if (handler("waits") || handler("spins")) sem_post(&done);
  while (handler("waits")) pause();
  while (handler("spins")) continue;
  static int returns;
  if (handler("returns") && ++returns == 1000) sem_post(&done);
}

static void touch_page(void) {
  struct sigaction action = {.sa_handler = on_fault};
  if (handler("mends-once")) action.sa_flags = SA_RESETHAND;
  if (handler("checks-mask")) action.sa_flags = SA_NODEFER, sigaddset(&action.sa_mask, SIGUSR1);
  sigaction(SIGSEGV, &action, NULL);
  mprotect(page, 1, PROT_NONE);
  has_faulted = 0;
  getcontext(&saved_context);
  if (sigsetjmp(before_fault, !handler("jumps-with-mask")) == 0 && !has_faulted)
    *(volatile char*)(handler("returns") ? (char*)8 : page) = 1;
}

static void* work(void* unused) {
  sigset_t others;
  sigfillset(&others);
  sigdelset(&others, SIGSEGV);
  if (thread("deaf")) pthread_sigmask(SIG_SETMASK, &others, NULL);
  for (int round = 0; round < (thread("busy") ? 40 : 1); ++round) touch_page();
  sem_post(&done);
  while (thread("busy")) touch_page();
  while (!thread("joined")) pause();
  return NULL;
}

static void on_closed_pipe(int number) {
  if (is("SIGPIPE_HANDLER", "raises")) signal(number, SIG_DFL), raise(number);
}

__attribute__((constructor)) static void start(void) {
  page = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (thread("loading")) touch_page();
  if (getenv("SIGPIPE_HANDLER")) sigaction(SIGPIPE, &(struct sigaction){.sa_handler = on_closed_pipe}, NULL);
}

__attribute__((destructor)) static void end(void) {
  if (!getenv("FAULT_THREAD") || thread("loading")) return;
  sem_init(&done, 0, 0);
  if (thread("own")) return touch_page();
  if (thread("child")) {
    if (fork() == 0) __builtin_trap();
    wait(NULL);
    return;
  }
  pthread_t worker;
  pthread_create(&worker, NULL, work, NULL);
  while (sem_wait(&done) != 0) continue;
  if (thread("joined")) pthread_join(worker, NULL);
  if (getenv("FAULT_THEN_ABORT")) abort();
}
