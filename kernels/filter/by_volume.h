// A pass of the filter where cells differ in volume V: among bodies, about an axis, or on a
// stretched grid.
//
//     u' = u + sum over the neighbours of w min(1, V_k / V) (u_k - u)
//
// Two cells exchange as much as the smaller could, so symmetric weights keep the totals, and a
// solid cell takes no part. Nothing passes through a wall. A split cell's pieces share its weights
// by their volumes.
#ifndef FLOWINIT_FILTER_BY_VOLUME_H
#define FLOWINIT_FILTER_BY_VOLUME_H

#include "abi/tuned.h"
#include "grid/cells.h"
#include "grid/shapes.h"

INLINE double share_of_own_cell(const cut_piece *piece) {
  return is_split(piece) ? piece->volume / share_of_pieces(piece - piece->rank) : 1;
}

// Whether no wall comes near the cells from (i, j) to (i + a, j + b).
INLINE bool is_open_block(const context *ctx, int i, int j, int a, int b) {
  bool is_open = true;
  for (int up = least_int(b, 0); up <= b - least_int(b, 0); up++)
    for (int across = least_int(a, 0); across <= a - least_int(a, 0); across++) {
      const ptrdiff_t at =
          cell_offset(ctx, column_inside(ctx, i + across), any_row_inside(ctx, j + up));
      is_open &= piece_at(ctx, at) ? piece_at(ctx, at)->is_open : !is_solid(ctx, at);
    }
  return is_open;
}

// One end of an exchange.
typedef struct {
  const cut_piece *piece; // NULL for a plain cell
  int i, j;               // the row may be another rank's, and wrap round
  double value;
} filtered_gas;

INLINE double volume_of_gas(const context *ctx, filtered_gas one) {
  const int row = (ctx->patch.first_row + one.j + ctx->patch.grid.ny) % ctx->patch.grid.ny;
  return (one.piece ? one.piece->volume : 1) * volume_of_row(ctx, row - ctx->patch.first_row) *
         length_in_domain(&ctx->patch.grid, 0, one.i);
}

INLINE double exchanged(const context *ctx, filtered_gas own, filtered_gas other) {
  const double ratio = volume_of_gas(ctx, other) / volume_of_gas(ctx, own);
  return fmin(share_of_own_cell(other.piece), ratio * share_of_own_cell(own.piece)) *
         (other.value - own.value);
}

// With cell (i + a, j + b), or the one that it mirrors.
INLINE double exchanged_with_cell(const context *ctx, const real *from, filtered_gas own, int a,
                                  int b) {
  const int i = own.i, column = column_inside(ctx, i + a), row = any_row_inside(ctx, own.j + b);
  const int across = is_mirror(ctx, LEFT) ? column - i : a,
            up = is_mirror(ctx, b < 0 ? BOTTOM : TOP) ? row - own.j : b;
  const ptrdiff_t at = cell_offset(ctx, column, row);
  if (!own.piece || across * across > 1 || up * up > 1) {
    const filtered_gas other = {piece_at(ctx, at), column, row, from[at]};
    return !TERMS(ctx).has_bodies || is_open_block(ctx, i, own.j, across, up)
               ? exchanged(ctx, own, other)
               : 0;
  }
  const cut_neighbour *others = ctx->patch.bodies.neighbours + own.piece->neighbours.first;
  double sum = 0;
  for (const cut_neighbour *n = others; n < others + own.piece->neighbours.count; n++) {
    const filtered_gas other = {n->piece < 0 ? NULL : &ctx->patch.bodies.pieces[n->piece], column,
                                row, from[n->at]};
    sum += n->step[0] == across && n->step[1] == up ? exchanged(ctx, own, other) : 0;
  }
  return sum;
}

typedef filter_arguments filter_by_volume_arguments; // of one pass

INLINE void filter_by_volume(const context *ctx, const filter_arguments *sweep, int i, int j) {
  const filter_stencil *w = &sweep->stencil;
  const real *from = (const real *)sweep->from;
  const int radius = w->radius;
  const ptrdiff_t whole = cell_offset(ctx, i, j);
  const cut_piece *first = piece_at(ctx, whole);
  ((real *)sweep->to)[whole] = from[whole];
  for (int n = 0; n < count_in_cell(ctx, whole); n++) {
    const ptrdiff_t at = first ? first[n].at : whole;
    const filtered_gas own = {first ? first + n : NULL, i, j, from[at]};
    double change = 0;
    for (int b = -radius; b <= radius; b++)
      for (int a = -radius; a <= radius; a++)
        change += w->weights[(b + radius) * (2 * radius + 1) + a + radius] *
                  exchanged_with_cell(ctx, from, own, a, b);
    ((real *)sweep->to)[at] = (real)(own.value + change);
  }
}

#endif
