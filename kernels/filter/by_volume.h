// A pass of the filter where cells differ in volume V: among bodies, or about an axis.
//
//     u' = u + sum over the neighbours of w min(1, V_k / V) (u_k - u)
//
// Two cells exchange as much as the smaller could, so symmetric weights keep the totals, and a
// solid cell takes no part. Nothing passes through a wall.
#ifndef FLOWINIT_FILTER_BY_VOLUME_H
#define FLOWINIT_FILTER_BY_VOLUME_H

#include "abi/tuned.h"
#include "grid/cells.h"
#include "grid/shapes.h"

INLINE double volume_of_cell(const context *ctx, int i, int j) {
  const int row = (ctx->patch.first_row + j + ctx->patch.grid.ny) %
                  ctx->patch.grid.ny; // another rank's may wrap round
  return gas_share(ctx, cell_offset(ctx, i, j)) * depth_of_row(ctx, row - ctx->patch.first_row);
}

INLINE bool is_open_cell(const context *ctx, ptrdiff_t at) {
  const cut_cell *c = cut_cell_at(ctx, at);
  return c ? c->area == 1 && c->aperture[LEFT] > 0 && c->aperture[RIGHT] > 0 &&
                 c->aperture[BOTTOM] > 0 && c->aperture[TOP] > 0
           : !is_solid(ctx, at);
}

// Whether no wall parts cell (i, j) from cell (i + a, j + b), which no mirror lies between.
INLINE bool is_joined(const context *ctx, int i, int j, int a, int b) {
  const cut_cell *c = cut_cell_at(ctx, cell_offset(ctx, i, j));
  if (a * a <= 1 && b * b <= 1)
    return !c || c->stencil >> (ITSELF + 3 * b + a) & 1;
  bool is_open = true;
  for (int up = least_int(b, 0); up <= b - least_int(b, 0); up++)
    for (int across = least_int(a, 0); across <= a - least_int(a, 0); across++)
      is_open &= is_open_cell(
          ctx, cell_offset(ctx, column_inside(ctx, i + across), any_row_inside(ctx, j + up)));
  return is_open;
}

typedef filter_arguments filter_by_volume_arguments; // of one pass

INLINE void filter_by_volume(const context *ctx, const filter_arguments *sweep, int i, int j) {
  const filter_stencil *w = &sweep->stencil;
  const real *from = (const real *)sweep->from;
  const int radius = w->radius;
  const real own = from[cell_offset(ctx, i, j)];
  const double volume = volume_of_cell(ctx, i, j);
  double change = 0;
  for (int b = -radius; b <= radius && volume > 0; b++)
    for (int a = -radius; a <= radius; a++) {
      const int column = column_inside(ctx, i + a), row = any_row_inside(ctx, j + b);
      const bool is_parted =
          TERMS(ctx).has_bodies && !is_joined(ctx, i, j, is_mirror(ctx, LEFT) ? column - i : a,
                                              is_mirror(ctx, b < 0 ? BOTTOM : TOP) ? row - j : b);
      const double share = is_parted ? 0 : fmin(1.0, volume_of_cell(ctx, column, row) / volume);
      if (share > 0)
        change += w->weights[(b + radius) * (2 * radius + 1) + a + radius] * share *
                  ((double)from[cell_offset(ctx, column, row)] - own);
    }
  ((real *)sweep->to)[cell_offset(ctx, i, j)] = (real)(own + change);
}

#endif
