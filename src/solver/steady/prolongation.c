// Each cell takes the bilinear mean of the coarser cells round its centre that hold gas, or else
// the state of the nearest that does.
#include <math.h>
#include <stdlib.h>

#include "grid/grid.h"
#include "state/margins/margins.h"
#include "state/pieces/split_pieces.h"
#include "steady.h"

enum { FARTHEST_GAS = 3 }; // in coarse cells

// With the margins, and counted as the domain's cells are.
static block stepped_cells(const flow_state *state) {
  const context step = context_of_step(state);
  const block left = block_of_margin(&step, LEFT);
  return (block){left.i, left.j, step.patch.grid.nx, left.height};
}

// Among the coarse cells, row by row; or UNSET.
static ptrdiff_t nearest_gas(const flow_state *coarse, block all, int i, int j) {
  ptrdiff_t nearest = UNSET;
  for (int reach = 0; reach <= FARTHEST_GAS && nearest == UNSET; reach++)
    for (int b = -reach, least = 2 * reach * reach + 1; b <= reach; b++)
      for (int a = -reach; a <= reach; a++)
        if (a * a + b * b < least && i + a == clamped(i + a, all.width) &&
            j + b == clamped(j + b, all.height) &&
            !is_solid_cell(&coarse->geometry, all.i + i + a, all.j + j + b)) {
          least = a * a + b * b;
          nearest = (ptrdiff_t)(j + b) * all.width + i + a;
        }
  return nearest;
}

typedef struct {
  int before;   // the coarse cell whose centre comes before a fine one's
  double share; // of the way to the next
} place_between;

// From the domain's first edge.
static double first_centre(const mesh *whole, int axis) {
  double place = size_along(whole, axis, 0) / 2;
  for (int n = 0; n < whole->margins[axis ? BOTTOM : LEFT]; n++)
    place -= size_along(whole, axis, n);
  return place;
}

static double to_next_centre(const mesh *whole, int axis, int n) {
  return (size_along(whole, axis, n) + size_along(whole, axis, n + 1)) / 2;
}

static place_between *place_centres(const mesh *fine, const mesh *coarse, int axis, report *r) {
  place_between *all = allocate_or_fail(r, (size_t)count_along(fine, axis), sizeof *all);
  double own = first_centre(fine, axis), other = first_centre(coarse, axis);
  for (int n = 0, before = 0; n < count_along(fine, axis) && all;
       own += to_next_centre(fine, axis, n++)) {
    while (before + 1 < count_along(coarse, axis) &&
           other + to_next_centre(coarse, axis, before) <= own)
      other += to_next_centre(coarse, axis, before++);
    all[n] =
        (place_between){before, before + 1 < count_along(coarse, axis)
                                    ? fmax(own - other, 0) / to_next_centre(coarse, axis, before)
                                    : 0};
  }
  return all;
}

static void interpolate(const flow_state *coarse, block all, const double *source, place_between x,
                        place_between y, double *value) {
  double sum = 0, weights = 0;
  for (int corner = 0; corner < 4; corner++) {
    const int i = x.before + corner % 2, j = y.before + corner / 2;
    const double weight =
        (corner % 2 ? x.share : 1 - x.share) * (corner / 2 ? y.share : 1 - y.share);
    if (weight > 0 && !is_solid_cell(&coarse->geometry, all.i + i, all.j + j)) {
      sum += weight * source[(ptrdiff_t)j * all.width + i];
      weights += weight;
    }
  }
  const ptrdiff_t nearest = weights > 0 ? UNSET : nearest_gas(coarse, all, x.before, y.before);
  *value = weights > 0 ? sum / weights : nearest != UNSET ? source[nearest] : *value;
}

static void copy_fields(flow_state *state, flow_state *coarse, report *r) {
  const patch own = context_of_step(state).patch, other = context_of_step(coarse).patch;
  const block to = stepped_cells(state), from = stepped_cells(coarse);
  const int first_row = state->storage.context.patch.first_row + to.j;
  place_between *columns = place_centres(&own.grid, &other.grid, 0, r),
                *rows = place_centres(&own.grid, &other.grid, 1, r);
  double *source = allocate_or_fail(r, cells_in(from), sizeof *source),
         *values = allocate_or_fail(r, cells_in(to), sizeof *values);
  for (int v = 0; v < state->table.independent && columns && rows && source && values; v++) {
    copy_conserved(&coarse->storage, v, from, source, false);
    copy_conserved(&state->storage, v, to, values, false);
    for (int j = 0; j < to.height; j++)
      for (int i = 0; i < to.width; i++)
        if (!is_solid_cell(&state->geometry, to.i + i, first_row + j))
          interpolate(coarse, from, source, columns[i], rows[own.first_row + j],
                      &values[(ptrdiff_t)j * to.width + i]);
    copy_conserved(&state->storage, v, to, values, true);
  }
  free(columns);
  free(rows);
  free(source);
  free(values);
}

bool take_coarser_flow(flow_state *state, flow_state *coarse, report *r) {
  conserved_planes(state);
  conserved_planes(coarse);
  copy_fields(state, coarse, r);
  finish_device(&coarse->storage, r);
  margin_values margins;
  allocate_margins(&margins, state->problem, state->stepped_margins, r);
  if (all_agree(state->ranks, r))
    gather_margins(state, &margins);
  hold_margins(state, margins);
  note_changed(state, CONSERVED_VARIABLES);
  derive_stale_fields(state);
  send_pieces(&state->storage, &state->geometry, NULL, r);
  follow_split_cells(&state->storage, 0, false);
  return finish_and_agree(state, r) && check_physical(state, r);
}
