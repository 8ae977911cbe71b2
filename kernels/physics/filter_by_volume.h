// A pass of the filter where cells differ in volume V: among bodies, or about an axis.
//
//     u' = u + sum over the neighbours of w min(1, V_k / V) (u_k - u)
//
// Two cells exchange as much as the smaller could, so symmetric weights keep the totals, and a
// solid cell takes no part.
#ifndef FLOWINIT_FILTER_BY_VOLUME_H
#define FLOWINIT_FILTER_BY_VOLUME_H

#include "cells.h"
#include "grid.h"

INLINE double volume_of_cell(const subdomain *sub, int i, int j) {
  const int row =
      (sub->first_row + j + sub->grid.ny) % sub->grid.ny; // another rank's may wrap round
  return gas_share(sub, cell_offset(sub, i, j)) * depth_of_row(sub, row - sub->first_row);
}

INLINE real smoothed_by_volume(const subdomain *sub, const filter_stencil *w, const real *from,
                               int i, int j) {
  const int radius = w->radius;
  const real own = from[cell_offset(sub, i, j)];
  const band_cell *c = band_cell_at(sub, cell_offset(sub, i, j));
  const double volume = volume_of_cell(sub, i, j);
  double change = 0;
  for (int b = -radius; b <= radius && volume > 0; b++)
    for (int a = -radius; a <= radius; a++) {
      const int column = fold_column(sub, i + a), row = fold_any_row(sub, j + b);
      const bool is_next = column == i + a && row == j + b && a * a <= 1 && b * b <= 1;
      const double share = is_next && c && !(c->stencil >> (ITSELF + 3 * b + a) & 1)
                               ? 0
                               : fmin(1.0, volume_of_cell(sub, column, row) / volume);
      if (share > 0)
        change += w->weights[(b + radius) * (2 * radius + 1) + a + radius] * share *
                  ((double)from[cell_offset(sub, column, row)] - own);
    }
  return (real)(own + change);
}

#endif
