// A quantity's sum, least or greatest along a row, and a field's error there. A NaN, once met,
// stays.
#ifndef FLOWINIT_FIELDS_REDUCTIONS_H
#define FLOWINIT_FIELDS_REDUCTIONS_H

#include "fields/quantity.h"

INLINE double identity_of(reduction_kind kind) {
  return kind == REDUCE_SUM ? 0 : kind == REDUCE_MIN ? (double)INFINITY : -(double)INFINITY;
}

INLINE double reduced(reduction_kind kind, double so_far, double value) {
  if (kind == REDUCE_SUM)
    return so_far + value;
  return (kind == REDUCE_MIN ? value < so_far : value > so_far) || isnan(value) ? value : so_far;
}

OUT_OF_LINE double reduced_pieces(const context *ctx, quantity_reduction wanted, double time,
                                  double so_far, const cut_piece *first, double length) {
  double values[FORMULA_LANES];
  EACH_PIECE(piece, first) {
    evaluate_quantity(ctx, wanted.code, time, column_of_piece(ctx, piece), row_of_piece(ctx, piece),
                      piece, values);
    so_far = reduced(wanted.kind, so_far,
                     (wanted.kind == REDUCE_SUM ? length * piece->volume : 1) * values[0]);
  }
  return so_far;
}

// A sum counts a cell by its length and its share of gas, and an extreme leaves out the solid ones.
INLINE double reduced_cell(const context *ctx, quantity_reduction wanted, double time,
                           double so_far, double value, int i, int j) {
  const double length = length_in_domain(&ctx->patch.grid, 0, i),
               share =
                   i >= ctx->patch.grid.nx ? 0 : length * gas_share(ctx, cell_offset(ctx, i, j));
  if (share > 0 && is_split(piece_at(ctx, cell_offset(ctx, i, j))))
    return reduced_pieces(ctx, wanted, time, so_far, piece_at(ctx, cell_offset(ctx, i, j)), length);
  return share > 0 ? reduced(wanted.kind, so_far, wanted.kind == REDUCE_SUM ? share * value : value)
                   : so_far;
}

#ifdef __CUDACC__
// Of some cells of a row, one at a time.
OUT_OF_LINE double sum_among_bodies(const context *ctx, const real *plane, ptrdiff_t first,
                                    ptrdiff_t end, double sum) {
  for (ptrdiff_t at = first; at < end; at += COLUMN_STEP) {
    const cut_piece *pieces = piece_at(ctx, at);
    for (int n = 0; n < count_in_cell(ctx, at); n++)
      sum += is_split(pieces) ? pieces[n].volume * plane[pieces[n].at]
                              : gas_share(ctx, at) * plane[at];
  }
  return sum;
}

// One part of a row's total, up to column `end`. Many loads are in flight together.
INLINE double sum_of_field(const context *ctx, const real *plane, int first, int end, int j) {
  enum { AT_ONCE = 16 };
  const ptrdiff_t row = cell_offset(ctx, 0, j);
  double sum = 0;
  if (!TERMS(ctx).has_bodies ||
      !__any_sync(~0U, is_near_bodies(ctx, {0, j, ctx->patch.grid.nx, 1}, first, COLUMN_STEP))) {
#pragma unroll AT_ONCE
    for (int i = first; i < end; i += COLUMN_STEP)
      sum += plane[row + i];
    return sum;
  }
  for (int i = first; i < end; i += AT_ONCE / 2 * COLUMN_STEP) {
    double quick = sum;
    body_mark highest = SOLID_CELL;
    UNROLL for (int n = 0; n < AT_ONCE / 2; n++) {
      const int column = least_int(i + n * COLUMN_STEP, end - 1);
      const body_mark mark = ctx->patch.bodies.map[row + column];
      const double more = quick + plane[row + column];
      highest = max(highest, mark);
      quick = mark == PLAIN_CELL && column == i + n * COLUMN_STEP ? more : quick;
    }
    sum = highest <= PLAIN_CELL
              ? quick
              : sum_among_bodies(ctx, plane, row + i,
                                 row + least_int(i + AT_ONCE / 2 * COLUMN_STEP, end), sum);
  }
  return sum;
}
#endif

typedef double reduce_quantities_part;
typedef struct {
  evaluation when;
  const quantity_reduction *reductions;
  double *results;
} reduce_quantities_arguments;

INLINE void reduce_quantities(const context *ctx, const reduce_quantities_arguments *a, int n,
                              int first, int j, double *parts) {
  const quantity_reduction wanted = a->reductions[n];
  const double time = time_of(&a->when);
  const int nx = time == NOT_REACHED ? 0 : ctx->patch.grid.nx;
  for (int part = 0; part < OWN_PARTS; part++)
    parts[part] = identity_of(wanted.kind);
#ifdef __CUDACC__
  // A total needs no interpreter.
  const instruction only = ctx->parameters.formulas.code[wanted.code.first];
  if (wanted.kind == REDUCE_SUM && wanted.code.count == 1 && only.operand == OPERAND_FIELD &&
      only.constant < STATE_SIZE && !ctx->patch.grid.axes[0].is_stretched) {
    parts[0] =
        sum_of_field(ctx, (const real *)ctx->patch.planes.field[(int)only.constant], first, nx, j);
    return;
  }
#endif
  double values[FORMULA_LANES];
  for (int i = first; i < nx; i += FORMULA_LANES * LANE_STRIDE) {
    evaluate_quantity(ctx, wanted.code, time, i, j, NULL, values);
    if (TERMS(ctx).has_bodies || ctx->patch.grid.axes[0].is_stretched)
      EACH_LANE parts[lane % OWN_PARTS] = reduced_cell(ctx, wanted, time, parts[lane % OWN_PARTS],
                                                       values[lane], i + lane * LANE_STRIDE, j);
    else
      EACH_LANE parts[lane % OWN_PARTS] =
          i + lane * LANE_STRIDE < nx ? reduced(wanted.kind, parts[lane % OWN_PARTS], values[lane])
                                      : parts[lane % OWN_PARTS];
  }
}

INLINE void reduce_quantities_merge(const context *ctx, const reduce_quantities_arguments *a, int n,
                                    double *into, const double *other) {
  (void)ctx;
  *into = reduced(a->reductions[n].kind, *into, *other);
}

INLINE norms merged_norms(norms a, norms b) {
  const norms both = {a.l1 + b.l1, a.l2 + b.l2, reduced(REDUCE_MAX, a.linf, b.linf),
                      a.cells + b.cells};
  return both;
}

// `l2` is still squared.
INLINE norms norms_of(const context *ctx, double error, int i, int j) {
  const mesh *grid = &ctx->patch.grid;
  const double area = length_in_domain(grid, 0, i) *
                      length_in_domain(grid, 1, ctx->patch.first_row + j),
               share = i >= grid->nx ? 0 : area * gas_share(ctx, cell_offset(ctx, i, j)),
               size = share > 0 ? fabs(error) : 0;
  const norms one = {share * size, share * (size * size), size, share};
  return one;
}

// The cell means of a formula, by Gauss-Legendre quadrature at 3 x 3 points, which is exact to
// degree 5: at 0 and +-sqrt(3/5) / 2 of a cell from its centre, with weights 8/18 and 5/18.
// Point values take the centre alone.
INLINE void gauss_means(const mesh *grid, const program *formulas, span code, bool is_pointwise,
                        points *at, double mean[FORMULA_LANES]) {
  const double node = 0.3872983346207417;
  double value[FORMULA_LANES];
  EACH_LANE mean[lane] = 0;
  for (int n = is_pointwise ? 4 : 0; n < (is_pointwise ? 5 : 9); n++) {
    const int across = n % 3 - 1, up = n / 3 - 1;
    EACH_LANE at->x[lane] = cell_x(grid, at->i + lane * at->i_stride, across * node);
    at->y = cell_y(grid, at->j, up * node);
    evaluate(formulas, code, at, value);
    EACH_LANE mean[lane] +=
        (is_pointwise ? 1 : (across ? 5.0 / 18 : 8.0 / 18) * (up ? 5.0 / 18 : 8.0 / 18)) *
        value[lane];
  }
}

// A piece's value is that at its centroid, and a split cell has their mean.
INLINE void take_centroids(const context *ctx, const program *formulas, span code, points *at,
                           int j, double exact[FORMULA_LANES]) {
  double value[FORMULA_LANES];
  for (int n = 0, i = at->i; n < FORMULA_LANES && i < ctx->patch.grid.nx; n++, i += at->i_stride) {
    const cut_piece *first = piece_at(ctx, cell_offset(ctx, i, j));
    if (!is_cut(first))
      continue;
    double mean = 0, share = 0;
    EACH_PIECE(piece, first) {
      EACH_LANE at->x[lane] = cell_x(&ctx->patch.grid, i, piece->centroid[0]);
      at->y = cell_y(&ctx->patch.grid, at->j, piece->centroid[1]);
      evaluate(formulas, code, at, value);
      share += piece->volume;
      mean += (value[0] - mean) * (piece->volume / share);
    }
    EACH_LANE exact[lane] = lane == n ? mean : exact[lane];
  }
}

// Computed less exact, in cells i, i + LANE_STRIDE, ... of the patch's row j.
INLINE void errors_in_cells(const context *ctx, const evaluation *e, const exact_field *exact,
                            int i, int j, double error[FORMULA_LANES]) {
  points at = {{0}, 0, e->time, i, LANE_STRIDE, ctx->patch.first_row + j, ctx};
  const double *table = exact->table;
  if (!table)
    gauss_means(&ctx->patch.grid, &ctx->parameters.formulas, exact->code, exact->is_pointwise, &at,
                error);
  if (!table && TERMS(ctx).has_bodies)
    take_centroids(ctx, &ctx->parameters.formulas, exact->code, &at, j, error);
  EACH_LANE {
    const int column = least_int(i + lane * LANE_STRIDE, ctx->patch.grid.nx - 1);
    const double mean =
        table
            ? table[(ptrdiff_t)column * exact->column_stride + (ptrdiff_t)at.j * exact->row_stride]
            : error[lane];
    error[lane] = field_value(ctx, exact->field, column, j) - mean;
  }
}

typedef norms sum_errors_part;
typedef struct {
  evaluation when;
  exact_field exact;
  norms *results;
} sum_errors_arguments;

INLINE void sum_errors(const context *ctx, const sum_errors_arguments *a, int n, int first, int j,
                       norms *parts) {
  (void)n;
  const norms none = {0, 0, 0, 0};
  for (int part = 0; part < OWN_PARTS; part++)
    parts[part] = none;
  double errors[FORMULA_LANES];
  for (int i = first; i < ctx->patch.grid.nx; i += FORMULA_LANES * LANE_STRIDE) {
    errors_in_cells(ctx, &a->when, &a->exact, i, j, errors);
    EACH_LANE parts[lane % OWN_PARTS] = merged_norms(
        parts[lane % OWN_PARTS], norms_of(ctx, errors[lane], i + lane * LANE_STRIDE, j));
  }
}

INLINE void sum_errors_merge(const context *ctx, const sum_errors_arguments *a, int n, norms *into,
                             const norms *other) {
  (void)ctx, (void)a, (void)n;
  *into = merged_norms(*into, *other);
}

#endif
