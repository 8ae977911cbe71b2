// HDF5 may have no lock of its own, so only one thread at a time may be under a guard.
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "hdf5/guard.h"
#include "unit.h"

enum { THREADS = 4, VISITS = 200 };
static atomic_int inside, overlaps;

static void *visit(void *unused) {
  for (int n = 0; n < VISITS; n++) {
    hdf5_guard outer, nested;
    begin_guard(&outer);
    overlaps += ++inside > 1;
    begin_guard(&nested);
    end_guard(&nested);
    sched_yield();
    inside--;
    end_guard(&outer);
  }
  return unused;
}

static void guards_nest_and_keep_other_threads_out(void **state) {
  (void)state;
  pthread_t threads[THREADS];
  for (int n = 0; n < THREADS; n++)
    assert_int_equal(pthread_create(&threads[n], NULL, visit, NULL), 0);
  for (int n = 0; n < THREADS; n++)
    assert_int_equal(pthread_join(threads[n], NULL), 0);
  assert_int_equal(overlaps, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(guards_nest_and_keep_other_threads_out)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
