// A pass of the filter where cells differ in volume V: among bodies, or about an axis.
//
//     u' = u + sum over the neighbours of w min(1, V_k / V) (u_k - u)
//
// Two cells exchange as much as the smaller could, so symmetric weights keep the totals, and a
// solid cell takes no part. Nothing passes through a wall.
#ifndef FLOWINIT_FILTER_BY_VOLUME_H
#define FLOWINIT_FILTER_BY_VOLUME_H

#include "cells.h"
#include "grid.h"

INLINE double volume_of_cell(const subdomain *sub, int i, int j) {
  const int row =
      (sub->first_row + j + sub->grid.ny) % sub->grid.ny; // another rank's may wrap round
  return gas_share(sub, cell_offset(sub, i, j)) * depth_of_row(sub, row - sub->first_row);
}

INLINE bool is_open_cell(const subdomain *sub, ptrdiff_t at) {
  const band_cell *c = band_cell_at(sub, at);
  return c ? c->area == 1 && c->aperture[LEFT] > 0 && c->aperture[RIGHT] > 0 &&
                 c->aperture[BOTTOM] > 0 && c->aperture[TOP] > 0
           : !is_solid(sub, at);
}

// Whether no wall parts cell (i, j) from cell (i + a, j + b), which no mirror lies between.
INLINE bool is_joined(const subdomain *sub, int i, int j, int a, int b) {
  const band_cell *c = band_cell_at(sub, cell_offset(sub, i, j));
  if (a * a <= 1 && b * b <= 1)
    return !c || c->stencil >> (ITSELF + 3 * b + a) & 1;
  bool is_open = true;
  for (int up = least_int(b, 0); up <= b - least_int(b, 0); up++)
    for (int across = least_int(a, 0); across <= a - least_int(a, 0); across++)
      is_open &= is_open_cell(
          sub, cell_offset(sub, fold_column(sub, i + across), fold_any_row(sub, j + up)));
  return is_open;
}

INLINE real smoothed_by_volume(const subdomain *sub, const filter_stencil *w, const real *from,
                               int i, int j) {
  const int radius = w->radius;
  const real own = from[cell_offset(sub, i, j)];
  const double volume = volume_of_cell(sub, i, j);
  double change = 0;
  for (int b = -radius; b <= radius && volume > 0; b++)
    for (int a = -radius; a <= radius; a++) {
      const int column = fold_column(sub, i + a), row = fold_any_row(sub, j + b);
      const bool is_parted =
          sub->bodies.map && !is_joined(sub, i, j, is_mirror(sub, LEFT) ? column - i : a,
                                        is_mirror(sub, b < 0 ? BOTTOM : TOP) ? row - j : b);
      const double share = is_parted ? 0 : fmin(1.0, volume_of_cell(sub, column, row) / volume);
      if (share > 0)
        change += w->weights[(b + radius) * (2 * radius + 1) + a + radius] * share *
                  ((double)from[cell_offset(sub, column, row)] - own);
    }
  return (real)(own + change);
}

#endif
