// The small pieces: weighted state redistribution (Berger and Giuliani 2021; Giuliani, Almgren,
// Bell, Berger, Henry de Frahan and Rangarajan 2022), which lets a piece of any size take the full
// time step.
//
// A small piece's *pool* takes a share w of each member's gas, and of what a step brings it. It
// finds their means Q and D, and gives the same shares back, each at its member's centroid x:
//
//     U' = U + sum over the pools of w (D + m (Q + grad Q . (x - x_Q) - U)).
//
// Sharing out D is what keeps the step stable. The published method has m = 1, which holds a smooth
// flow to a plane in each pool, however short the steps. Here the *mixing* m is 1 only at a jump.
// Tracers are always mixed whole, which keeps them within their range.
//
// That conserves whatever the gradient is. Here it is the mean of the members' own limited slopes,
// so no further kernel is needed. Nothing is divided by a small piece's size. Sums are in double
// precision, and of departures, so that a uniform state keeps its bits.
#ifndef FLOWINIT_CUT_CELLS_REDISTRIBUTION_H
#define FLOWINIT_CUT_CELLS_REDISTRIBUTION_H

#include "cut_cells/limiting.h"

typedef struct {
  double mixing;
  struct {
    double mean, gain; // a tracer's mean is per mass, and has its gain in it
    gradient slope;
  } of[CONSERVED_VALUES];
} pool_work;

typedef char pool_work_fits[sizeof(pool_work) <= POOL_WORK_BYTES ? 1 : -1];

INLINE pool_work *work_of_pool(const context *ctx, int pool) {
  return (pool_work *)((char *)ctx->patch.bodies.pool_work + (size_t)pool * POOL_WORK_BYTES);
}

// What a stage's result would be with no fluxes, as scheme/runge_kutta.h has it.
INLINE cell_values unmoved_values(const context *ctx, ptrdiff_t at) {
  const cell_values now = values_of_cell(ctx, &ctx->patch.planes, at),
                    start = values_of_cell(ctx, &ctx->patch.start, at);
  cell_values unmoved = {{0}};
  EACH_CONSERVED(mixture_at(ctx)) {
    unmoved.value[v] = fused((real)share_of_stage(ctx->substep.stage),
                             now.value[v] - start.value[v], start.value[v]);
  }
  return unmoved;
}

// From the nth on, RECEIPTS_AT_ONCE at most.
INLINE void add_some_receipts(const context *ctx, span receipts, int first, double scale,
                              double *sums) {
  UNROLL for (int n = first; n < first + RECEIPTS_AT_ONCE; n++) {
    const double *receipt = receipt_at(ctx, receipts.first + least_int(n, receipts.count - 1));
    EACH_CONSERVED(mixture_at(ctx)) {
      sums[v] = fma(n < receipts.count ? scale : 0, receipt[v], sums[v]);
    }
  }
}

// Few pieces have more than one such set.
INLINE void add_further_receipts(const context *ctx, span receipts, double scale, double *sums) {
  for (int n = RECEIPTS_AT_ONCE; n < receipts.count; n += RECEIPTS_AT_ONCE)
    add_some_receipts(ctx, receipts, n, scale, sums);
}

// The change in the conserved variables for a small one, `d`, in those of molar_values().
INLINE cell_values conserved_change(const context *ctx, const cell_values *w,
                                    const cell_values *d) {
  const gas_mixture *m = mixture_at(ctx);
  const primitive flow = molar_flow_of(w), change = molar_flow_of(d);
  const real molar_mass = mean_molar_mass(ctx, w), density = flow.density * molar_mass;
  real denser = change.density * molar_mass;
  EACH_OTHER_GAS(m) {
    denser += flow.density * d->value[STATE_SIZE + k] * (molar_mass_of(ctx, STATE_SIZE + k) - 1);
  }
  const real work =
      density * (flow.velocity_x * change.velocity_x + flow.velocity_y * change.velocity_y) +
      (has_gases(m) ? flow.pressure * d->value[STATE_SIZE] : 0);
  cell_values u = {{denser, fused(density, change.velocity_x, flow.velocity_x * denser),
                    fused(density, change.velocity_y, flow.velocity_y * denser),
                    fused(gas_of_values(ctx, w).energy_per_pressure, change.pressure,
                          fused((real)0.5 * squared_speed(flow), denser, work))}};
  EACH_SCALAR_OF(m) {
    const int v = STATE_SIZE + k;
    u.value[v] = is_tracer(m, v) ? density * d->value[v]
                 : k == 0        ? d->value[v]
                                 : molar_mass_of(ctx, v) *
                                fused(flow.density, d->value[v], w->value[v] * change.density);
  }
  return u;
}

// The members' slopes, and how far they reach and may go.
typedef struct {
  cell_values x, y;
  real floor[MAX_SCALARS], ceiling[MAX_SCALARS];
  gradient reach;
  real mixing;
} pool_slopes;

INLINE void add_member_slopes(const context *ctx, const cut_loan *member, bool is_first,
                              pool_slopes *s) {
  const piece_work *work = work_of(ctx, member->piece);
  EACH_CONSERVED(mixture_at(ctx)) {
    s->x.value[v] = fused((real)member->weight, work->of[v].slope.x, s->x.value[v]);
    s->y.value[v] = fused((real)member->weight, work->of[v].slope.y, s->y.value[v]);
  }
  EACH_SCALAR_OF(mixture_at(ctx)) {
    s->floor[k] = is_first ? work->of[STATE_SIZE + k].floor
                           : lesser(s->floor[k], work->of[STATE_SIZE + k].floor);
    s->ceiling[k] = is_first ? work->of[STATE_SIZE + k].ceiling
                             : greater(s->ceiling[k], work->of[STATE_SIZE + k].ceiling);
  }
  s->mixing = greater(s->mixing, work->mixing);
  s->reach.x = greater(s->reach.x, magnitude((real)member->offset[0]));
  s->reach.y = greater(s->reach.y, magnitude((real)member->offset[1]));
}

// A member may get as little as half the mean density, which doubles a scalar's departure.
INLINE real scale_in_pool(const pool_slopes *s, real x, real y, real room) {
  return share_within(greater(room, 0),
                      2 * (s->reach.x * magnitude(x) + s->reach.y * magnitude(y)));
}

INLINE void limit_pooled_scalars(const context *ctx, const cell_values *w, pool_slopes *s) {
  const gas_mixture *m = mixture_at(ctx);
  real scales[MAX_SCALARS],
      of_gases = has_third_gas(m)
                     ? scale_in_pool(s, share_of_other_gases(m, &s->x),
                                     share_of_other_gases(m, &s->y), 1 - share_of_other_gases(m, w))
                     : 1;
  EACH_SCALAR_OF(m) {
    const int v = STATE_SIZE + k;
    scales[k] = scale_in_pool(s, s->x.value[v], s->y.value[v],
                              lesser(w->value[v] - s->floor[k], s->ceiling[k] - w->value[v]));
    of_gases = is_gas_fraction(m, v) ? lesser(of_gases, scales[k]) : of_gases;
  }
  EACH_SCALAR_OF(m) {
    const int v = STATE_SIZE + k;
    s->x.value[v] *= is_tracer(m, v) ? scales[k] : of_gases;
    s->y.value[v] *= is_tracer(m, v) ? scales[k] : of_gases;
  }
}

// A viscous pool may hardly mix, as in a slot. But a member that has less than the rest bears the
// same loss, and would be drained unless mixing kept pace with that.
INLINE real least_mixing(const context *ctx, const double *means, const double *gains) {
  if (!TERMS(ctx).viscosity)
    return 0;
  const real strain =
      greater(magnitude((real)gains[DENSITY]) * reciprocal((real)means[DENSITY]),
              magnitude((real)gains[TOTAL_ENERGY]) * reciprocal((real)means[TOTAL_ENERGY]));
  return lesser(8 * strain, 1);
}

// `ratio` is the stage's share of the step, over the spacing.
INLINE void mix_pool(const context *ctx, int pool, double ratio) {
  const gas_mixture *m = mixture_at(ctx);
  const cut_cell_list *list = &ctx->patch.bodies;
  const cut_loan *first = list->members + list->pools[pool].first,
                 *end = first + list->pools[pool].count;
  double sums[CONSERVED_VALUES] = {0}, gains[CONSERVED_VALUES] = {0};
  cell_values mean = unmoved_values(ctx, first->at);
  pool_slopes slopes = {{{0}}};
  for (const cut_loan *some = first; some < end; some += MEMBERS_AT_ONCE)
    UNROLL for (int n = 0; n < MEMBERS_AT_ONCE; n++) {
      const cell_values own = unmoved_values(ctx, some[n].at);
      EACH_CONSERVED(m) {
        sums[v] = fma(some[n].weight, (double)own.value[v] - mean.value[v], sums[v]);
      }
    }
  await_earlier_kernel();
  for (const cut_loan *some = first; some < end; some += MEMBERS_AT_ONCE) {
    UNROLL for (int n = 0; n < MEMBERS_AT_ONCE; n++) {
      add_some_receipts(ctx, some[n].receipts, 0, ratio * some[n].gain, gains);
      add_member_slopes(ctx, some + n, some + n == first, &slopes);
    }
    for (int n = 0; n < MEMBERS_AT_ONCE; n++)
      add_further_receipts(ctx, some[n].receipts, ratio * some[n].gain, gains);
  }
  EACH_CONSERVED(m) { mean.value[v] = (real)((sums[v] += mean.value[v]) + gains[v]); }

  const cell_values w = molar_values(ctx, &mean);
  limit_pooled_scalars(ctx, &w, &slopes);
  const cell_values x = conserved_change(ctx, &w, &slopes.x),
                    y = conserved_change(ctx, &w, &slopes.y);
  bool is_safe = true;
  UNROLL for (int corner = 0; corner < 4; corner++) { // twice as far must still be gas
    is_safe &= is_gas(
        plus_share(plus_share(flow_of(&mean), (corner % 2 ? 2 : -2) * slopes.reach.x, flow_of(&x)),
                   (corner / 2 ? 2 : -2) * slopes.reach.y, flow_of(&y)));
  }
  pool_work *work = work_of_pool(ctx, pool);
  EACH_CONSERVED(m) {
    const bool is_kept = is_safe || is_tracer(m, v);
    const gradient slope = {is_kept ? x.value[v] : 0, is_kept ? y.value[v] : 0};
    work->of[v].mean =
        is_tracer(m, v) ? (sums[v] + gains[v]) / (sums[DENSITY] + gains[DENSITY]) : sums[v];
    work->of[v].gain = gains[v];
    work->of[v].slope = slope;
  }
  work->mixing = is_safe ? greater(slopes.mixing, least_mixing(ctx, sums, gains)) : 1;
}

// The march has begun the result of a piece on the rim.
INLINE cell_values redistributed(const context *ctx, const cut_piece *p, double ratio) {
  const gas_mixture *m = mixture_at(ctx);
  const planes *results = &ctx->patch.results;
  const cell_values unmoved = unmoved_values(ctx, p->at);
  await_earlier_kernel();
  const cell_values marched = values_of_cell(ctx, results, p->at);
  double base[CONSERVED_VALUES], sums[CONSERVED_VALUES] = {0};
  EACH_CONSERVED(m) { base[v] = p->is_on_rim ? marched.value[v] : unmoved.value[v]; }
  add_some_receipts(ctx, p->receipts, 0, ratio * p->gain, sums);
  add_further_receipts(ctx, p->receipts, ratio * p->gain, sums);
  for (int n = p->loans.first; n < p->loans.first + p->loans.count; n++) {
    const cut_loan *loan = &ctx->patch.bodies.loans[n];
    const pool_work *pool = work_of_pool(ctx, loan->pool);
    double density = 0;
    EACH_CONSERVED(m) {
      const double tilt = pool->of[v].slope.x * loan->offset[0] +
                          pool->of[v].slope.y * loan->offset[1],
                   change = is_tracer(m, v) ? (density * pool->of[v].mean - base[v]) + tilt
                                            : fma(pool->mixing, (pool->of[v].mean - base[v]) + tilt,
                                                  pool->of[v].gain);
      density = v == DENSITY ? base[v] + change : density;
      sums[v] += loan->share * change;
    }
  }
  // At rest, the push of the march's faces cancels but for its rounding, which would stir the gas.
  cell_values u = {{0}};
  EACH_CONSERVED(m) {
    const double sum = base[v] + sums[v];
    u.value[v] = p->is_on_rim && fabs(sum) < 2 * REAL_EPSILON * fabs(sums[v]) ? 0 : (real)sum;
  }
  return u;
}

#endif
