// Any field of a cell, and its derivatives, from the conserved planes alone: the others hold a
// step's results while a batch runs. Derivatives are central differences,
//
//     df/dx = (f(i + 1) - f(i - 1)) / (2 dx),
//
// and one-sided beside a solid cell, or a side that is not periodic.
#ifndef FLOWINIT_GRID_FIELD_VALUES_H
#define FLOWINIT_GRID_FIELD_VALUES_H

#include "grid/cells.h"
#include "grid/grid.h"

// The same bits as derive_cell gives.
INLINE double field_value(const context *ctx, int which, int i, int j) {
  const ptrdiff_t at = cell_offset(ctx, i, j);
  const gas_mixture *m = mixture_at(ctx);
  if (which == SOLID_SHARE)
    return 1 - gas_share(ctx, at);
  if (which >= FLOW_FIELDS && which % 2)
    return scalar_per_mass(m, &ctx->patch.planes, (which - FLOW_FIELDS) / 2, at);
  if (which < STATE_SIZE || which >= FLOW_FIELDS)
    return *value_at(&ctx->patch.planes, which, at);
  const real specific_volume = reciprocal(*value_at(&ctx->patch.planes, DENSITY, at));
  if (which == VELOCITY_X || which == VELOCITY_Y)
    return *value_at(&ctx->patch.planes, which == VELOCITY_X ? MOMENTUM_X : MOMENTUM_Y, at) *
           specific_volume;
  const gas g = gas_in_cell(ctx, &ctx->patch.planes, at);
  const real pressure =
      to_primitive(g, load_conserved(&ctx->patch.planes, at), specific_volume).pressure;
  return which == PRESSURE ? pressure
                           : square_root(sound_speed_squared(g, pressure, specific_volume));
}

INLINE bool has_cells_beyond(side_kind kind) { return kind == SIDE_PERIODIC || kind == SIDE_RANK; }

INLINE bool is_solid_near(const context *ctx, int i, int j, bool along_y, int step) {
  return is_solid(ctx, cell_offset(ctx, along_y ? i : i + step, along_y ? j + step : j));
}

SHARED_ROUTINE double field_derivative(const context *ctx, int which, int i, int j, bool along_y) {
  const int place = along_y ? j : i, last = (along_y ? ctx->patch.rows : ctx->patch.grid.nx) - 1;
  const int back = (place > 0 || has_cells_beyond(along_y ? ctx->patch.sides[BOTTOM]
                                                          : ctx->patch.sides[LEFT])) &&
                   !is_solid_near(ctx, i, j, along_y, -1);
  const int ahead = (place < last ||
                     has_cells_beyond(along_y ? ctx->patch.sides[TOP] : ctx->patch.sides[RIGHT])) &&
                    !is_solid_near(ctx, i, j, along_y, +1);
  if (back + ahead == 0)
    return 0;
  const double rise = field_value(ctx, which, along_y ? i : column_inside(ctx, i + ahead),
                                  along_y ? row_inside(ctx, j + ahead) : j) -
                      field_value(ctx, which, along_y ? i : column_inside(ctx, i - back),
                                  along_y ? row_inside(ctx, j - back) : j);
  return rise / ((back + ahead) * (along_y ? ctx->patch.grid.dy : ctx->patch.grid.dx));
}

#endif
