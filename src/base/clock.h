// Wall-clock time, what a phase of a simulation cost, and the pace of long work.
#ifndef FLOWINIT_BASE_CLOCK_H
#define FLOWINIT_BASE_CLOCK_H

#include <math.h>
#include <omp.h>
#include <time.h>

// From some fixed moment.
static inline double seconds_now(void) { return omp_get_wtime(); }

typedef struct {
  double seconds, bytes;
} phase_cost;

// Long work goes to the device in pieces, sized by the clock so that a signal is soon answered.
// The size of the next piece, if one of size `last` took `seconds`. It grows slowly, since the
// first pieces may be the cheap ones.
static inline double paced(double last, double seconds) {
  const double aim = 0.1; // seconds
  return last * fmin(4, aim / seconds);
}

// For less than a second. A signal only shortens it.
static inline void nap(double seconds) {
  (void)nanosleep(&(struct timespec){0, (long)(1e9 * seconds)}, NULL);
}

#endif
