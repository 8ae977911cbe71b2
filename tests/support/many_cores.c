// Preloaded into flowinit, to make it look free to run on as many cores as CORES says, up to 64.
// As each thread starts, the file that THREAD_LOG names gains the number started and not joined.
#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

static atomic_int running;

int sched_getaffinity(pid_t process, size_t size, cpu_set_t *cores) {
  (void)process;
  const char *count = getenv("CORES");
  CPU_ZERO_S(size, cores);
  for (long n = count ? strtol(count, NULL, 10) : 1; n > 0; n--)
    CPU_SET_S(n - 1, size, cores);
  return 0;
}

int pthread_getaffinity_np(pthread_t thread, size_t size, cpu_set_t *cores) {
  (void)thread;
  return sched_getaffinity(0, size, cores);
}

int pthread_create(pthread_t *thread, const pthread_attr_t *how, void *(*work)(void *), void *job) {
  const char *path = getenv("THREAD_LOG");
  FILE *log = path ? fopen(path, "a") : NULL;
  if (path && (!log || fprintf(log, "%d\n", ++running) < 0 || fclose(log) != 0))
    abort();
  return ((__typeof__(&pthread_create))dlsym(RTLD_NEXT, "pthread_create"))(thread, how, work, job);
}

int pthread_join(pthread_t thread, void **result) {
  running--;
  return ((__typeof__(&pthread_join))dlsym(RTLD_NEXT, "pthread_join"))(thread, result);
}
