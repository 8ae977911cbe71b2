// Where the margins lie in the planes, and taking their gas to and from the host.
#include "margins.h"

#include <stdlib.h>

#include "gas/mixture.h"
#include "problem/axes.h"
#include "state/context.h"

context context_of_step(const flow_state *state) {
  return with_margins(state->storage.context, state->stepped_margins);
}

block block_of_margin(const context *step, side which) {
  const patch *local = &step->patch;
  const int *margins = local->grid.margins, nx = local->grid.nx - margins[LEFT] - margins[RIGHT],
            below = local->first_row == 0 ? margins[BOTTOM] : 0,
            above = local->first_row + local->rows == local->grid.ny ? margins[TOP] : 0;
  const block all[SIDE_COUNT] = {{-margins[LEFT], -below, margins[LEFT], local->rows},
                                 {nx, -below, margins[RIGHT], local->rows},
                                 {0, -below, nx, below},
                                 {0, local->rows - below - above, nx, above}};
  return all[which];
}

tile shape_of_margin(const mesh *whole, side which) {
  return which < BOTTOM ? (tile){whole->margins[which], whole->ny}
                        : (tile){whole->nx - whole->margins[LEFT] - whole->margins[RIGHT],
                                 whole->margins[which]};
}

void copy_conserved(storage *store, int v, block cells, double *values, bool to_device) {
  for (block at = {0}; cells_in(cells) > 0 && next_block_within((tile){cells.width, cells.height},
                                                                STAGING_BYTES, sizeof(double), &at);
       values += cells_in(at)) {
    const block part = {cells.i + at.i, cells.j + at.j, at.width, at.height};
    if (to_device)
      store_doubles(store, conserved_field(v), part, values);
    else
      fetch_doubles(store, conserved_field(v), part, values);
  }
}

static size_t cells_in_margin(const margin_values *all, side which) {
  const tile shape = shape_of_margin(&all->grid, which);
  return (size_t)shape.width * (size_t)shape.height;
}

bool allocate_margins(margin_values *all, const problem *p, unsigned axes, report *r) {
  *all = (margin_values){mesh_with_margins(p->mesh, axes), axes,
                         STATE_SIZE + scalar_count(&p->mixture)};
  for (side s = LEFT; s < SIDE_COUNT; s++)
    if (cells_in_margin(all, s) > 0)
      all->of[s] =
          allocate_or_fail(r, cells_in_margin(all, s) * (size_t)all->fields, sizeof(double));
  return is_clean(r);
}

void free_margins(margin_values *all) {
  for (side s = LEFT; s < SIDE_COUNT; s++)
    free(all->of[s]);
  *all = (margin_values){0};
}

static void copy_margin(flow_state *state, const margin_values *all, side which, bool to_device) {
  const context step = context_of_step(state);
  const block own = block_of_margin(&step, which);
  const size_t first = which < BOTTOM ? (size_t)step.patch.first_row * (size_t)own.width : 0;
  for (int v = 0; v < all->fields; v++)
    copy_conserved(&state->storage, v, own,
                   all->of[which] + (size_t)v * cells_in_margin(all, which) + first, to_device);
}

void gather_margins(flow_state *state, margin_values *all) {
  for (side s = LEFT; s < SIDE_COUNT; s++) {
    const size_t count = cells_in_margin(all, s) * (size_t)all->fields;
    if (!all->of[s])
      continue;
    for (size_t n = 0; n < count; n++)
      all->of[s][n] = -0.0; // which changes no bit of a sum
    copy_margin(state, all, s, false);
    share_sum(state->ranks, all->of[s], count);
  }
}

void restore_margins(flow_state *state, const margin_values *all) {
  state->stepped_margins = all->axes;
  for (side s = LEFT; s < SIDE_COUNT; s++) {
    if (!all->of[s])
      continue;
    copy_margin(state, all, s, true);
    state->changed_edges &= ~(1U << s);
  }
}

void hold_margins(flow_state *state, margin_values all) {
  free_margins(&state->held_margins);
  state->held_margins = all;
}

bool has_own_margins(const flow_state *state) {
  return state->step > 0 || state->held_margins.axes;
}
