// The volumes of abi/transfer.h, as a kernel over a step's cells sees them.
#ifndef FLOWINIT_MULTIGRID_VOLUMES_H
#define FLOWINIT_MULTIGRID_VOLUMES_H

#include "abi/transfer.h"
#include "grid/shapes.h"
#include "scheme/local_step.h"
#include "scheme/sources.h"

// The gas of one cell.
typedef struct {
  int count;
  const cut_piece *pieces; // or NULL
  ptrdiff_t at, number;
} cell_gas;

INLINE cell_gas gas_of_cell(const context *ctx, int i, int j) {
  const ptrdiff_t at = cell_offset(ctx, i, j);
  const cell_gas c = {count_in_cell(ctx, at), piece_at(ctx, at), at,
                      (ptrdiff_t)(ctx->patch.first_row + j) * ctx->patch.grid.nx + i};
  return c;
}

// NOLINTBEGIN(clang-analyzer-core.NullDereference): a count above 1 comes from the pieces
INLINE ptrdiff_t offset_of_volume(cell_gas c, int n) { return c.count > 1 ? c.pieces[n].at : c.at; }

INLINE ptrdiff_t number_of_volume(const context *ctx, cell_gas c, int n) {
  return c.count > 1 ? (ptrdiff_t)ctx->patch.grid.nx * ctx->patch.grid.ny + c.pieces[n].stored
                     : c.number;
}
// NOLINTEND(clang-analyzer-core.NullDereference)

// A split cell holds the mean of its pieces.
INLINE void follow_pieces(const context *ctx, const planes *p, cell_gas c) {
  if (c.count < 2)
    return;
  const mixed_conserved mean = mean_of_pieces(mixture_at(ctx), p, c.pieces);
  store_mixed(mixture_at(ctx), p, c.at, &mean);
}

// The time by which a common step of `dt` advances gas in this state.
INLINE real own_step(const context *ctx, cell_gas c, int i, int j, conserved u, real dt) {
  if (c.pieces)
    return dt;
  const gas g = first_gas(ctx);
  const primitive w = to_primitive(g, u, reciprocal(u.density));
  return dt * reciprocal(share_of_step_in_cell(ctx, g, w, i, j, dt));
}

// The weighted means of `count` values that each volume has. They are sums of departures from the
// first term, so that a uniform state keeps its bits. Returns false if there is no term.
INLINE bool take_means(transfer t, ptrdiff_t volume, const double *packed, int count, int most,
                       double *means) {
  const transfer_term *first = t.terms + t.starts[volume], *end = t.terms + t.starts[volume + 1];
  if (first == end)
    return false;
  const double *base = packed + (ptrdiff_t)first->volume * count;
  UNROLL for (int v = 0; v < most; v++) means[v] = 0;
  for (const transfer_term *term = first + 1; term < end; term++)
    UNROLL for (int v = 0; v < most; v++) {
      if (v < count)
        means[v] = fma((double)term->weight, packed[(ptrdiff_t)term->volume * count + v] - base[v],
                       means[v]);
    }
  UNROLL for (int v = 0; v < most; v++) {
    if (v < count)
      means[v] += base[v];
  }
  return true;
}

INLINE conserved unpacked(const double *values) {
  const conserved u = {(real)values[0], (real)values[1], (real)values[2], (real)values[3]};
  return u;
}

INLINE void put_packed(conserved u, double *values) {
  values[0] = u.density;
  values[1] = u.momentum_x;
  values[2] = u.momentum_y;
  values[3] = u.energy;
}

#endif
