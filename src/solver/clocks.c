// Brings the steps' clocks to the host, agreed among the ranks.
#include "step.h"

#include <math.h>

#include "scheme/time_step.h"

static void gather_maxima(flow_state *state, step_clock *to, const step_clock *from, int count,
                          double *corrected) {
  copy_bytes(&state->storage, to, from, (size_t)count * sizeof *to);
  for (int n = 0; n < count; n++) {
    to[n] = *state->storage.device.failure ? (step_clock){NOT_REACHED, INFINITY} : to[n];
    corrected[n] = to[n].corrected_cells;
  }
  share_maximum(state->ranks, &to->time, (size_t)count * (sizeof *to / sizeof(double)));
}

void gather_clocks(flow_state *state, step_clock *to, const step_clock *from, int count) {
  double corrected[MAX_BATCH + 1];
  gather_maxima(state, to, from, count, corrected);
  share_sum(state->ranks, corrected, (size_t)count);
  for (int n = 0; n < count; n++)
    to[n].corrected_cells = corrected[n];
}

step_clock share_clock(flow_state *state, step_clock *clock) {
  step_clock now;
  double own_corrections;
  gather_maxima(state, &now, clock, 1, &own_corrections);
  now.corrected_cells = own_corrections;
  copy_bytes(&state->storage, clock, &now, sizeof now);
  return now;
}
