#include "clocks.h"

#include <math.h>

#include "scheme/time_step.h"

static void gather_maxima(flow_state *state, step_clock *to, const step_clock *from, int count,
                          double *repaired) {
  copy_bytes(&state->storage, to, from, (size_t)count * sizeof *to);
  for (int n = 0; n < count; n++) {
    to[n] = *state->storage.device.failure ? (step_clock){NOT_REACHED, INFINITY} : to[n];
    repaired[n] = to[n].repaired_cells;
  }
  share_maximum(state->ranks, &to->time, (size_t)count * (sizeof *to / sizeof(double)));
}

void gather_clocks(flow_state *state, step_clock *to, const step_clock *from, int count) {
  double repaired[MAX_BATCH + 1];
  gather_maxima(state, to, from, count, repaired);
  share_sum(state->ranks, repaired, (size_t)count);
  for (int n = 0; n < count; n++)
    to[n].repaired_cells = repaired[n];
}

step_clock share_clock(flow_state *state, step_clock *clock) {
  step_clock now;
  double own_repairs;
  gather_maxima(state, &now, clock, 1, &own_repairs);
  now.repaired_cells = own_repairs;
  copy_bytes(&state->storage, clock, &now, sizeof now);
  return now;
}
