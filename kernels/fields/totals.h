// A row's totals, fastest signal and first bad cell.
#ifndef FLOWINIT_FIELDS_TOTALS_H
#define FLOWINIT_FIELDS_TOTALS_H

#include "grid/cells.h"
#include "grid/shapes.h"
#include "scheme/low_mach.h"

// A step leaves a fraction only slightly below 0, so one further down was given so.
#define LEAST_FRACTION (-0.01)

// Over the totals that a mixture has. Unrolled, they stay in a GPU's registers.
#define EACH_TOTAL(m)                                                                              \
  UNROLL for (int v = 0; v < STATE_SIZE + MAX_SCALARS; v++) if (v < STATE_SIZE + scalar_count(m))

INLINE void merge_extremes(row_reduction *into, double speed, double diffusive, double cancellation,
                           int64_t first_bad) {
  into->speed = into->speed > speed ? into->speed : speed;
  into->diffusive_speed = into->diffusive_speed > diffusive ? into->diffusive_speed : diffusive;
  into->cancellation = into->cancellation > cancellation ? into->cancellation : cancellation;
  into->first_bad = into->first_bad < first_bad ? into->first_bad : first_bad;
}

// A cell or a piece in column i, which has that share of a cell whose width is dx.
INLINE void reduce_gas(const context *ctx, ptrdiff_t at, double share, int i, row_reduction *into) {
  const gas_mixture *m = mixture_at(ctx);
  const planes *p = &ctx->patch.planes;
  const gas g = gas_in_cell(ctx, p, at);
  const conserved u = load_conserved(p, at);
  const real speed = limiting_speed_of_values(ctx, p, at);
  bool is_good = speed < (real)INFINITY;
  EACH_TOTAL(m) {
    const real value =
        v < STATE_SIZE ? *value_at(p, v, at) : scalar_density(m, p, v - STATE_SIZE, at);
    into->total[v] += share * value;
    if (v >= STATE_SIZE)
      is_good &= magnitude(value) < (real)INFINITY &&
                 (v - STATE_SIZE >= first_tracer_of(m) || value > (real)LEAST_FRACTION * u.density);
  }
  const primitive w = to_primitive(g, u, reciprocal(u.density));
  const real internal = g.energy_per_pressure * w.pressure;
  into->gas_cells += 1;
  into->fast_cells +=
      is_fast(FLUX_HYBRID, w, sound_speed_squared(g, w.pressure, reciprocal(u.density)));
  merge_extremes(into, speed, is_good && diffuses(ctx) ? speed - signal_speed(g, u) : 0,
                 is_good ? u.energy * reciprocal(internal) : 0, is_good ? ctx->patch.grid.nx : i);
}

INLINE void reduce_cell(const context *ctx, int i, int j, row_reduction *into) {
  const ptrdiff_t at = cell_offset(ctx, i, j);
  const cut_piece *first = piece_at(ctx, at);
  for (int n = 0; n < count_in_cell(ctx, at); n++)
    reduce_gas(ctx, first ? first[n].at : at,
               length_in_domain(&ctx->patch.grid, 0, i) *
                   (is_split(first) ? first[n].volume : gas_share(ctx, at)),
               i, into);
}

typedef row_reduction sum_totals_part;
typedef struct {
  row_reduction *results;
} sum_totals_arguments;

INLINE void sum_totals(const context *ctx, const sum_totals_arguments *a, int n, int first, int j,
                       row_reduction *parts) {
  (void)a, (void)n;
  const row_reduction none = {{0}, 0, 0, 0, 0, 0, ctx->patch.grid.nx};
  for (int part = 0; part < OWN_PARTS; part++)
    parts[part] = none;
  for (int i = first; i < ctx->patch.grid.nx; i += COLUMN_STEP)
    reduce_cell(ctx, i, j, &parts[i % OWN_PARTS]);
}

INLINE void sum_totals_merge(const context *ctx, const sum_totals_arguments *a, int n,
                             row_reduction *into, const row_reduction *other) {
  (void)a, (void)n;
  EACH_TOTAL(mixture_at(ctx)) { into->total[v] += other->total[v]; }
  into->gas_cells += other->gas_cells;
  into->fast_cells += other->fast_cells;
  merge_extremes(into, other->speed, other->diffusive_speed, other->cancellation, other->first_bad);
}

#endif
