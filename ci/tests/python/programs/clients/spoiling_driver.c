/* The null device, which NULL_DEVICE names, behind a driver that harms its host without being on the stack.
 * SPOILS says how. It is built for both systems, and on Windows can only end the process. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef NULL_DEVICE
#define NULL_DEVICE "null-device.so"
#endif

static int spoils(const char* what) {
  const char* wanted = getenv("SPOILS");
  return wanted && strcmp(wanted, what) == 0;
}

#ifdef _WIN32
#include <windows.h>

__attribute__((destructor)) static void end(void) {
  if (spoils("status")) TerminateProcess(GetCurrentProcess(), 5);
}

static void* start(void) {
  return GetProcAddress(LoadLibraryA(NULL_DEVICE), "clGetExtensionFunctionAddress");
}
#else
#include <dlfcn.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/mman.h>
#include <unistd.h>

static sem_t has_started, has_ended;
static char* variable;

static void* work(void* unused) {
  const int exits = spoils("status-later"), prints = spoils("output");
  if (spoils("stream")) flockfile(stdout);
  sem_post(&has_started);
  if (exits || prints) sem_wait(&has_ended), usleep(300000);
  if (exits) _exit(5);
  if (prints) fputs("the device is lost\n", stderr);
  for (;;) pause();
}

static void end(void) {
  if (spoils("status")) _exit(5);
  if (spoils("status-by-exit")) exit(5);
  if (variable) munmap(variable, 1);
  sem_post(&has_ended);
}

static void* start(void) {
  pthread_t thread;
  sem_init(&has_started, 0, 0);
  sem_init(&has_ended, 0, 0);
  pthread_create(&thread, NULL, work, NULL);
  sem_wait(&has_started);
  if (spoils("environment")) {
    variable = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    putenv(memcpy(variable, "SPOILT=1", sizeof "SPOILT=1"));
  }
  atexit(end);
  return dlsym(dlopen(NULL_DEVICE, RTLD_NOW), "clGetExtensionFunctionAddress");
}
#endif

void* clGetExtensionFunctionAddress(const char* name) {
  static void* (*look_up)(const char*);
  if (!look_up) look_up = start();
  return look_up(name);
}
