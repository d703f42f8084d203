/* A library with one worker. Link it with bare_driver.c for a driver. WORKER and AT_END choose what each side
 * does. */
#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#ifndef WORKER
#define WORKER works_once
#define AT_END joins
#endif

static pthread_t thread;
static sem_t is_done, never;
static atomic_int has_worked, has_ended;
static int ends[2];

static void works_once(void) {
  free(malloc(1));
  has_worked = 1;
  sem_post(&is_done);
  write(ends[1], "", 1);
}
static void waits_for_work(void) { sem_wait(&never); }
static void idles_for_a_while(void) { usleep(100000); }
static void idles_for_long(void) { sleep(1000); }
static void spins_for_work(void) {
  while (!has_ended) continue;
}
static void needs_its_library(void) {
  while (!has_ended) usleep(300000);
  abort();
}

static void goes_on(void) {}
static void joins(void) { pthread_join(thread, NULL); }
static void spins(void) {
  while (!has_worked) continue;
}
static void yields(void) {
  while (!has_worked) sched_yield();
}
static void polls(void) {
  while (!has_worked) usleep(100);
}
static void reads(void) { read(ends[0], &(char){0}, 1); }
static void waits_with_a_limit(void) {
  if (sem_timedwait(&is_done, &(struct timespec){time(NULL) + 20}) != 0) abort();
}

static void* run(void* unused) {
  WORKER();
  return NULL;
}

__attribute__((constructor)) static void start(void) {
  sem_init(&is_done, 0, 0);
  sem_init(&never, 0, 0);
  pipe(ends);
  pthread_create(&thread, NULL, run, NULL);
}

__attribute__((destructor)) static void end(void) {
  has_ended = 1;
  AT_END();
}
