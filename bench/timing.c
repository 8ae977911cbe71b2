// Samples a workload on the device's own clock until the spread is small.
#include <math.h>
#include <stdlib.h>

#include "bench.h"

enum { FEWEST_SAMPLES = 5, STEADY_SAMPLES = 15, MOST_SAMPLES = 201 };
static const double SAMPLE_SECONDS = 2e-3, WARM_UP_SECONDS = 0.02, PATIENCE_SECONDS = 0.25,
                    LONG_SECONDS = 1;
static const double SMALL_SPREAD = 0.01; // between the quartiles, as a share of the median

// The seconds that one run takes, among `runs` queued back to back.
static double take_sample(const workload *w, tile shape, bool plain, int runs) {
  storage *store = w->storage;
  if (!store->backend->is_host)
    run_workload(w, shape, plain); // keeps the GPU busy while the timed ones are being queued
  store->backend->start_timer(&store->device);
  for (int n = 0; n < runs; n++)
    run_workload(w, shape, plain);
  return store->backend->stop_timer(&store->device) / runs;
}

static int ascending(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

timing time_workload(const workload *w, tile shape, bool plain) {
  const device *d = &w->storage->device;
  int runs = 1;
  for (double spent = 0; spent < WARM_UP_SECONDS && !*d->failure;) {
    const double each = fmax(take_sample(w, shape, plain, runs), 1e-7);
    spent += each * runs;
    runs = (int)ceil(SAMPLE_SECONDS / each);
  }
  double samples[MOST_SAMPLES], spent = 0;
  timing t = {0};
  for (int count = 1; count <= MOST_SAMPLES && !*d->failure; count++) {
    samples[count - 1] = take_sample(w, shape, plain, runs);
    spent += samples[count - 1] * runs;
    qsort(samples, (size_t)count, sizeof *samples, ascending);
    t = (timing){(samples[count / 2] + samples[(count - 1) / 2]) / 2, samples[0],
                 samples[count / 4], samples[count - 1 - count / 4]};
    if ((count >= STEADY_SAMPLES && t.q3 - t.q1 < SMALL_SPREAD * t.median) ||
        (count >= FEWEST_SAMPLES && spent > PATIENCE_SECONDS) ||
        (count >= 3 && spent > LONG_SECONDS))
      break;
  }
  return t;
}

// The best of a few bursts, once the first have warmed the device up.
double measure_arithmetic(storage *store) {
  void *unused = device_array(store, NULL, sizeof(double));
  double best = 0, spent = 0;
  launch(store, JOB(multiply_add, items(0), unused)); // compiles it
  for (int n = 0; n < STEADY_SAMPLES && spent < PATIENCE_SECONDS && unused; n++) {
    store->backend->start_timer(&store->device);
    launch(store, JOB(multiply_add, items(4 * store->device.workers), unused));
    const double seconds = fmax(store->backend->stop_timer(&store->device), 1e-7);
    best = fmax(best, 4.0 * store->device.workers * MULTIPLY_ADDS / seconds);
    spent += seconds;
  }
  release_array(store, unused);
  return best;
}
