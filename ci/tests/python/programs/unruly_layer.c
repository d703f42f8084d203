/* A layer that misbehaves as it starts or ends, in the way that UNRULY names. */
#include <CL/cl_icd.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <threads.h>
#include <unistd.h>

static const cl_icd_dispatch* below;
static cl_icd_dispatch own;

static int is(const char* mischief) {
  const char* chosen = getenv("UNRULY");
  return chosen && strcmp(chosen, mischief) == 0;
}

static void do_nothing(void) {}
static void ignore(void* unused) {}

static int idle(void* unused) {
  for (;;) pause();
}

static char* page;
static volatile int has_crashed;

/* Mends a write to the page, and holds any other thread that faults. */
static void on_fault(int number, siginfo_t* about, void* context) {
  if (about->si_addr == page) {
    mprotect(page, 1, PROT_READ | PROT_WRITE);
    return;
  }
  has_crashed = 1;
  idle(NULL);
}

static int crash(void* unused) { return *(volatile int*)8; }

static void hide_a_crash_among_faults(void) {
  const struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO};
  sigaction(SIGSEGV, &action, NULL);
  page = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  for (int round = 0; round < 40; ++round) {
    mprotect(page, 1, PROT_NONE);
    *(volatile char*)page = 1;
  }
  thrd_t thread;
  thrd_create(&thread, crash, NULL);
  while (!has_crashed) thrd_yield();
}

static cl_int refuse(cl_context context) { return CL_INVALID_CONTEXT; }

static void start(void) {
  thrd_t thread;
  tss_t key;
  if (is("leaves-a-c11-thread") && thrd_create(&thread, idle, NULL) == thrd_success) usleep(50000);
  if (is("leaves-a-c11-key")) tss_create(&key, ignore);
  if (is("refuses-releases")) own.clReleaseContext = refuse;
  if (is("uses-atexit")) atexit(do_nothing);
  for (int count = 0; is("fills-the-probes-table") && count < 5000; ++count)
    on_exit((void (*)(int, void*))do_nothing, NULL);
  if (is("hides-a-crash-among-faults")) hide_a_crash_among_faults();
}

cl_int clGetLayerInfo(cl_uint name, size_t capacity, void* out, size_t* size) {
  *(cl_uint*)out = 100;
  return CL_SUCCESS;
}

cl_int clInitLayerWithProperties(cl_uint entries, const cl_icd_dispatch* target, cl_uint* entries_out,
                                 const cl_icd_dispatch** table_out, const cl_ulong* properties) {
  start();
  below = target;
  *entries_out = sizeof own / sizeof(void*);
  *table_out = &own;
  return CL_SUCCESS;
}

cl_int clDeinitLayer(void) {
  size_t size = 0;
  for (int line = 0; is("floods-output") && line < 1000000; ++line) puts("\033[2J<&\xff");
  while (is("prints-for-ever")) puts("more");
  for (int call = 0; is("floods-journal") && call < 50000; ++call)
    below->clGetPlatformInfo(NULL, CL_PLATFORM_NAME, 0, NULL, &size);
  for (int descriptor = 0; is("closes-descriptors") && descriptor < 1024; ++descriptor) close(descriptor);
  if ((is("forks-away") || is("forks-away-and-sleeps")) && fork() == 0) {
    setsid();
    execlp("sleep", "sleep", "600", NULL);
  }
  if (is("forks-away")) usleep(100000);
  if (is("forks-away-and-sleeps")) sleep(600);
  for (int number = 1; is("ignores-signals") && number < NSIG; ++number) signal(number, SIG_IGN);
  while (is("ignores-signals")) pause();
  for (int line = 0; is("talks-and-reads-freed-memory") && line < 10000; ++line)
    fputs("some more words\n", stderr);
  if (is("aborts")) abort();
  if (is("reads-freed-memory") || is("talks-and-reads-freed-memory")) {
    unsigned char* volatile block = malloc(8);
    free(block);
    size = block[1];
  }
  if (is("writes-freed-memory")) {
    unsigned char* volatile block = malloc(8);
    free(block);
    block[1] = 0;
  }
  return size == 1;
}
