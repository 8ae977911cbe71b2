// Wall-clock time, and what a stage of a run cost.
#ifndef FLOWINIT_CLOCK_H
#define FLOWINIT_CLOCK_H

#include <omp.h>

// From some fixed moment.
static inline double seconds_now(void) { return omp_get_wtime(); }

typedef struct {
  double seconds, bytes;
} stage_cost;

#endif
