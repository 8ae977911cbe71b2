// Reading and writing single cells of the planes.
#ifndef FLOWINIT_GRID_CELLS_H
#define FLOWINIT_GRID_CELLS_H

#include "gas/transport.h"
#include "grid/geometry.h"

INLINE ptrdiff_t cell_offset(const context *ctx, int i, int j) {
  return ctx->patch.origin + (j * (ptrdiff_t)(ctx->patch.pitch / sizeof(real)) + i);
}

// Pieces count their columns and rows as a step does.
INLINE int column_of_piece(const context *ctx, const cut_piece *p) {
  return p->i - ctx->patch.hidden[LEFT];
}
INLINE int row_of_piece(const context *ctx, const cut_piece *p) {
  return p->j - ctx->patch.hidden[BOTTOM];
}

// Of a cell's piece of that rank.
INLINE ptrdiff_t offset_of_piece(const context *ctx, int i, int j, int rank) {
  const cut_piece *first = piece_at(ctx, cell_offset(ctx, i, j));
  return first ? first[rank].at : cell_offset(ctx, i, j);
}

INLINE real *value_at(const planes *p, int which, ptrdiff_t offset) {
  return (real *)p->field[which] + offset;
}

INLINE conserved load_conserved(const planes *p, ptrdiff_t at) {
  const conserved u = {*value_at(p, DENSITY, at), *value_at(p, MOMENTUM_X, at),
                       *value_at(p, MOMENTUM_Y, at), *value_at(p, TOTAL_ENERGY, at)};
  return u;
}

INLINE primitive load_primitive(const planes *p, ptrdiff_t at) {
  const primitive w = {*value_at(p, DENSITY, at), *value_at(p, VELOCITY_X, at),
                       *value_at(p, VELOCITY_Y, at), *value_at(p, PRESSURE, at)};
  return w;
}

INLINE void store_conserved(const planes *p, ptrdiff_t at, conserved u) {
  *value_at(p, DENSITY, at) = u.density;
  *value_at(p, MOMENTUM_X, at) = u.momentum_x;
  *value_at(p, MOMENTUM_Y, at) = u.momentum_y;
  *value_at(p, TOTAL_ENERGY, at) = u.energy;
}

INLINE void store_cell(const planes *p, ptrdiff_t at, cell c) {
  UNROLL for (int f = 0; f < FLOW_FIELDS; f++) * value_at(p, f, at) = c.value[f];
}

INLINE gas gas_in_cell(const context *ctx, const planes *p, ptrdiff_t at) {
  return has_gases(mixture_at(ctx))
             ? gas_with(first_gas(ctx), *value_at(p, ENERGY_PER_PRESSURE, at))
             : first_gas(ctx);
}

INLINE mixed_conserved load_mixed(const gas_mixture *m, const planes *p, ptrdiff_t at) {
  mixed_conserved u = {load_conserved(p, at)};
  EACH_SCALAR_OF(m)
  u.scalars[k] = *value_at(p, scalar_field(k), at);
  return u;
}

INLINE void store_mixed(const gas_mixture *m, const planes *p, ptrdiff_t at,
                        const mixed_conserved *u) {
  store_conserved(p, at, u->flow);
  EACH_SCALAR_OF(m)
  *value_at(p, scalar_field(k), at) = u->scalars[k];
}

// By volume. Exact if the pieces agree.
INLINE mixed_conserved mean_of_pieces(const gas_mixture *m, const planes *p,
                                      const cut_piece *first) {
  const mixed_conserved own = load_mixed(m, p, first->at);
  const double per_share = 1 / share_of_pieces(first);
  mixed_conserved mean = own;
  for (const cut_piece *piece = first + 1; piece < first + first->count; piece++) {
    const mixed_conserved u = load_mixed(m, p, piece->at);
    const real share = (real)(piece->volume * per_share);
    mean.flow.density += share * (u.flow.density - own.flow.density);
    mean.flow.momentum_x += share * (u.flow.momentum_x - own.flow.momentum_x);
    mean.flow.momentum_y += share * (u.flow.momentum_y - own.flow.momentum_y);
    mean.flow.energy += share * (u.flow.energy - own.flow.energy);
    EACH_SCALAR_OF(m) { mean.scalars[k] += share * (u.scalars[k] - own.scalars[k]); }
  }
  return mean;
}

// Of a cell or a piece.
INLINE real limiting_speed_of_values(const context *ctx, const planes *p, ptrdiff_t at) {
  if (!diffuses(ctx))
    return signal_speed(gas_in_cell(ctx, p, at), load_conserved(p, at));
  const mixed_conserved u = load_mixed(mixture_at(ctx), p, at);
  return limiting_speed(ctx, &u, at);
}

// The greatest of a cell's pieces'.
INLINE real limiting_speed_at(const context *ctx, const planes *p, ptrdiff_t at) {
  const cut_piece *first = piece_at(ctx, at);
  real fastest = 0;
  for (int n = 0; n < count_in_cell(ctx, at); n++)
    fastest = greater(fastest, limiting_speed_of_values(ctx, p, first ? first[n].at : at));
  return fastest;
}

// The mass of a gas or a tracer in a cell, per volume.
INLINE real scalar_density(const gas_mixture *m, const planes *p, int k, ptrdiff_t at) {
  if (is_per_mass(m, k))
    return *value_at(p, scalar_field(k), at);
  real rest = *value_at(p, DENSITY, at);
  for (int other = 1; other < first_tracer_of(m); other++)
    rest -= *value_at(p, scalar_field(other), at);
  return rest;
}

INLINE real scalar_per_mass(const gas_mixture *m, const planes *p, int k, ptrdiff_t at) {
  return scalar_density(m, p, k, at) / *value_at(p, DENSITY, at);
}

#endif
