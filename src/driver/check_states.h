// The initial and boundary states, made on the host a band of rows at a time and then dropped.
#ifndef FLOWINIT_CHECK_STATES_H
#define FLOWINIT_CHECK_STATES_H

#include "base/progress.h"
#include "base/ranks.h"
#include "config/config.h"

typedef struct {
  const char *file; // of fields, or NULL
  bool is_restart;  // the file is then the whole state
  double time;
} starting_point;

// Collective. Refuses the first fault as a run would. `cells` gets how many were looked at: all of
// them, unless that would take more than a few seconds.
bool check_states(const config *, const starting_point *, const ranks *, const progress *,
                  double *cells, report *);

#endif
