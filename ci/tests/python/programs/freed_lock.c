/* Part of a driver. An exit handler frees the lock that its destructor function then takes. */
#include <pthread.h>
#include <stdlib.h>

static pthread_mutex_t* lock;

static void destroy_lock(void) { free(lock); }

__attribute__((constructor)) static void make_lock(void) {
  lock = calloc(1, sizeof *lock);
  atexit(destroy_lock);
}

__attribute__((destructor)) static void shut_down(void) {
  pthread_mutex_lock(lock);
  pthread_mutex_unlock(lock);
}
