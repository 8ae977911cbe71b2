// Any field of a cell, and its derivatives, from the conserved planes alone: the others hold a
// step's results while a batch runs. Derivatives are central differences,
//
//     df/dx = (f(i + 1) - f(i - 1)) / (2 dx),
//
// and one-sided beside a solid cell, or a side that is not periodic.
#ifndef FLOWINIT_FIELD_VALUES_H
#define FLOWINIT_FIELD_VALUES_H

#include "cells.h"
#include "grid.h"

// The flow that a quantity reads.
typedef struct {
  const subdomain *subdomain;
  const planes *planes;
  gas gas;
} flow_view;

// The same bits as derive_cell gives.
INLINE double field_value(const flow_view *flow, int which, int i, int j) {
  const ptrdiff_t at = cell_offset(flow->subdomain, i, j);
  const gas_mixture *m = &flow->subdomain->mixture;
  if (which == SOLID_SHARE)
    return 1 - gas_share(flow->subdomain, at);
  if (which >= FLOW_FIELDS && which % 2)
    return carried_per_mass(m, flow->planes, (which - FLOW_FIELDS) / 2, at);
  if (which < STATE_SIZE || which >= FLOW_FIELDS)
    return *value_at(flow->planes, which, at);
  const real specific_volume = reciprocal(*value_at(flow->planes, DENSITY, at));
  if (which == VELOCITY_X || which == VELOCITY_Y)
    return *value_at(flow->planes, which == VELOCITY_X ? MOMENTUM_X : MOMENTUM_Y, at) *
           specific_volume;
  const gas g = gas_in_cell(m, flow->gas, flow->planes, at);
  const real pressure = to_primitive(g, load_conserved(flow->planes, at), specific_volume).pressure;
  return which == PRESSURE ? pressure
                           : square_root(sound_speed_squared(g, pressure, specific_volume));
}

INLINE bool has_cells_beyond(side_kind kind) { return kind == SIDE_PERIODIC || kind == SIDE_RANK; }

INLINE bool is_solid_near(const subdomain *sub, int i, int j, bool along_y, int step) {
  return is_solid(sub, cell_offset(sub, along_y ? i : i + step, along_y ? j + step : j));
}

SHARED_ROUTINE double field_derivative(const flow_view *flow, int which, int i, int j,
                                       bool along_y) {
  const subdomain *sub = flow->subdomain;
  const int place = along_y ? j : i, last = (along_y ? sub->rows : sub->grid.nx) - 1;
  const int back =
      (place > 0 || has_cells_beyond(along_y ? sub->sides[BOTTOM] : sub->sides[LEFT])) &&
      !is_solid_near(sub, i, j, along_y, -1);
  const int ahead =
      (place < last || has_cells_beyond(along_y ? sub->sides[TOP] : sub->sides[RIGHT])) &&
      !is_solid_near(sub, i, j, along_y, +1);
  if (back + ahead == 0)
    return 0;
  const double rise = field_value(flow, which, along_y ? i : fold_column(sub, i + ahead),
                                  along_y ? fold_row(sub, j + ahead) : j) -
                      field_value(flow, which, along_y ? i : fold_column(sub, i - back),
                                  along_y ? fold_row(sub, j - back) : j);
  return rise / ((back + ahead) * (along_y ? sub->grid.dy : sub->grid.dx));
}

#endif
