// The slope of density in a cell beside a mirror, under gravity.
//
// The cell's image has its density, so the limiter would leave it no slope, while its pressure has
// the hydrostatic one. That is a top-heavy cell, which convects in any atmosphere: most readily on
// an axis, where its upper face counts double. So the image counts as if it lay on the cell's
// adiabat, with a difference of density of (difference of pressure) / c^2.
#ifndef FLOWINIT_MARCH_STRATIFIED_H
#define FLOWINIT_MARCH_STRATIFIED_H

#include "march/slopes.h"

// A side of segments may be one, which shows in a difference of 0.
INLINE bool may_be_mirror(const context *ctx, int which) {
  const side_kind kind = ctx->patch.sides[which];
  return kind == SIDE_SEGMENTS || (copies_cells(kind) && kind != SIDE_PERIODIC);
}

VECTOR_ROUTINE void stratify_edge_cells(march_view m, march_features f, const reconstruction *r,
                                        int axis, lanes slopes) {
  const context *ctx = m->ctx;
  const int nowhere = -(1 << 30), first = may_be_mirror(ctx, 2 * axis) ? 0 : nowhere,
            last = !may_be_mirror(ctx, 2 * axis + 1) ? nowhere
                   : axis                            ? ctx->patch.rows - 1
                                                     : ctx->patch.grid.nx - 1;
  if ((axis && m->j != first && m->j != last) ||
      (f.gravity == UNIFORM && half_cell_gravity(ctx, axis, 0) == 0))
    return;
  const cell_row *row = r->cells;
  const differences d = r->along[axis][W_DENSITY];
  EACH_RARE_CELL(m->cells, 1, 1) {
    const int place = axis ? m->j : m->i + n - FIRST_LANE;
    const bool is_behind = place == first && d.behind.value[n] == 0;
    if (!is_behind && !(place == last && d.ahead.value[n] == 0))
      continue;
    const primitive w = primitive_at(&row->values.flow, n);
    const real gamma = gas_in_lane(m, f.gases, row->values.scalars[0], n).gamma;
    slopes[n] = half_slope(
        f.limiter, 2 * row->hydrostatic[axis][n] * w.density * reciprocal(gamma * w.pressure),
        is_behind ? d.ahead.value[n] : d.behind.value[n]);
  }
}

#endif
