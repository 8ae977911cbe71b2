// The distance of a flow from its exact solution, where one is known.
#ifndef FLOWINIT_ERRORS_H
#define FLOWINIT_ERRORS_H

#include "state/state.h"
#include "tube.h"

typedef struct {
  unsigned known; // bit v stands for primitive_fields[v]
  norms norms[STATE_SIZE];
  const char *why_unknown;  // for a shock tube whose solution does not apply
  tube_profile tube;        // without cells unless the flow is a shock tube along an axis
  double *computed_profile; // each primitive field along the tube, in turn
  uint64_t revision;        // of the state that all this describes
} error_report;

// Collective. Brings the report up to date with the state.
bool measure_errors(flow_state *, const problem *, error_report *, report *);
void free_errors(error_report *);

// Collective. A field's exact solution in the bins of a grid one cell high or wide. Returns whether
// it has one.
bool exact_in_bins(flow_state *, const problem *, const evaluation *, int which, binning,
                   double *values, report *);

#endif
