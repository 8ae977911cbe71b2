// Finds which of the domain's edges a caller has changed, since only their margins start anew.
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "grid/grid.h"
#include "margins.h"
#include "problem/axes.h"

double *copy_of_edge(flow_state *state, side which, report *r) {
  double *values = allocate_or_fail(r,
                                    (size_t)count_along(&state->problem->mesh, which < BOTTOM) *
                                        (size_t)state->table.independent,
                                    sizeof *values);
  conserved_planes(state);
  if (all_agree(state->ranks, r)) {
    gather_edge(&state->storage, &state->table, which, 0, state->ranks, values);
    return values;
  }
  free(values);
  return NULL;
}

edge_record record_edges(flow_state *state, report *r) {
  edge_record record = {state->changed_edges};
  for (side s = LEFT; s < SIDE_COUNT; s++)
    if (has_own_margins(state) && state->stepped_margins >> s / 2 & 1 &&
        has_margin(state->problem, s))
      record.of[s] = copy_of_edge(state, s, r);
  return record;
}

// Beyond what a trip through the primitive variables rounds.
static bool differ(const double *before, const double *after, size_t length, int fields,
                   double rounding) {
  bool differs = false;
  for (size_t n = 0; n < length * (size_t)fields; n++) {
    const size_t v = n / length, place = n % length;
    const double size = v == MOMENTUM_X || v == MOMENTUM_Y
                            ? sqrt(before[place] * before[TOTAL_ENERGY * length + place])
                        : v < STATE_SIZE ? before[n]
                                         : fmax(fabs(before[n]), before[place]);
    differs |= !(fabs(after[n] - before[n]) <= 64 * rounding * size);
  }
  return differs;
}

void note_changed_edges(flow_state *state, edge_record before, report *r) {
  const edge_record after = record_edges(state, r);
  state->changed_edges = before.changed;
  for (side s = LEFT; s < SIDE_COUNT; s++) {
    if (!before.of[s] || !after.of[s] ||
        differ(before.of[s], after.of[s], (size_t)count_along(&state->problem->mesh, s < BOTTOM),
               state->table.independent,
               state->storage.value_size == sizeof(float) ? FLT_EPSILON : DBL_EPSILON))
      start_margin_anew(state, s);
    free(before.of[s]);
    free(after.of[s]);
  }
}
