// Any field of a cell, and its derivatives, from the conserved planes alone: the others hold a
// step's results while a batch runs. Derivatives are central differences,
//
//     df/dx = (f(i + 1) - f(i - 1)) / (2 dx),
//
// and one-sided beside a wall, or a side that is not periodic. In and beside a cut cell they are
// fitted to the centroids of the pieces that its gas joins.
#ifndef FLOWINIT_GRID_FIELD_VALUES_H
#define FLOWINIT_GRID_FIELD_VALUES_H

#include "grid/cells.h"
#include "grid/grid.h"

// Of a cell or a piece, with the same bits as derive_cell gives. `at_cell` is its cell's offset.
INLINE double field_value_at(const context *ctx, int which, ptrdiff_t at, ptrdiff_t at_cell) {
  const gas_mixture *m = mixture_at(ctx);
  if (which == SOLID_SHARE)
    return 1 - gas_share(ctx, at_cell);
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

INLINE double field_value(const context *ctx, int which, int i, int j) {
  return field_value_at(ctx, which, cell_offset(ctx, i, j), cell_offset(ctx, i, j));
}

INLINE bool has_cells_beyond(side_kind kind) { return kind == SIDE_PERIODIC || kind == SIDE_RANK; }

INLINE bool joins_cell(const context *ctx, const cut_piece *piece, bool along_y, int step) {
  const cut_neighbour *others = ctx->patch.bodies.neighbours + piece->neighbours.first;
  bool joins = false;
  for (int n = 0; n < piece->neighbours.count; n++)
    joins |= others[n].step[along_y] == step && others[n].step[!along_y] == 0;
  return joins;
}

INLINE double derivative_in_piece(const context *ctx, int which, const cut_piece *piece,
                                  bool along_y) {
  const cut_neighbour *others = ctx->patch.bodies.neighbours + piece->neighbours.first;
  const double own = field_value_at(ctx, which, piece->at, piece->cell);
  double sum = 0;
  for (int n = 0; n < piece->neighbours.count; n++)
    sum += others[n].weight[along_y] *
           (field_value_at(ctx, which, others[n].at, others[n].cell) - own);
  return sum * ctx->patch.per_spacing;
}

// In one piece of the cell; or for NULL, the mean over all.
SHARED_ROUTINE double field_derivative(const context *ctx, int which, int i, int j,
                                       const cut_piece *only, bool along_y) {
  const cut_piece *first = piece_at(ctx, cell_offset(ctx, i, j));
  if (first && first->is_near_cut) {
    double sum = 0;
    EACH_PIECE(piece, first) {
      if (!only || piece == only)
        sum += derivative_in_piece(ctx, which, piece, along_y) *
               (only ? 1 : piece->volume / share_of_pieces(first));
    }
    return sum;
  }
  const int place = along_y ? j : i, last = (along_y ? ctx->patch.rows : ctx->patch.grid.nx) - 1;
  const side_kind *sides = ctx->patch.sides + (along_y ? BOTTOM : LEFT);
  const bool is_gas = !is_solid(ctx, cell_offset(ctx, i, j));
  const int back = (place > 0 || has_cells_beyond(sides[0])) &&
                   (first ? joins_cell(ctx, first, along_y, -1) : is_gas),
            ahead = (place < last || has_cells_beyond(sides[1])) &&
                    (first ? joins_cell(ctx, first, along_y, +1) : is_gas);
  if (back + ahead == 0)
    return 0;
  const double rise = field_value(ctx, which, along_y ? i : column_inside(ctx, i + ahead),
                                  along_y ? row_inside(ctx, j + ahead) : j) -
                      field_value(ctx, which, along_y ? i : column_inside(ctx, i - back),
                                  along_y ? row_inside(ctx, j - back) : j);
  const mesh *grid = &ctx->patch.grid;
  const int n = place + along_y * ctx->patch.first_row;
  const double own = length_in_domain(grid, along_y, n),
               run = back * (own + length_in_domain(grid, along_y, n - 1)) +
                     ahead * (own + length_in_domain(grid, along_y, n + 1));
  return rise / (0.5 * run * spacing_along(grid, along_y));
}

#endif
