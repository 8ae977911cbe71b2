// The distance of a run's state from its exact solution, where one is known.
#ifndef FLOWINIT_ERRORS_H
#define FLOWINIT_ERRORS_H

#include "base/report.h"
#include "types.h"

typedef struct {
  double l1, l2, linf;
} norms;

typedef struct {
  unsigned known; // bit v stands for primitive_fields[v]
  norms norms[STATE_SIZE];
  const char *why_unknown; // for a shock tube whose solution does not apply
  bool wrote_profile;
} error_report;

// Collective. Fills run->errors, and writes a shock tube's profile.
bool measure_errors(flowinit_run *);

#endif
