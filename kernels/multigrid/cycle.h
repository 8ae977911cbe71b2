// Multigrid by full approximation storage (Brandt 1977; for the Euler equations, Jameson 1983).
//
// A fine grid has the state u, which its steps change at the rate r(u). The next coarser one starts
// from U_0 = R u, where R takes means, and takes steps that are twice as long:
//
//     U' = U + D(U) + f,     f = dt R r(u) - D(U_0).
//
// D is what its own step would bring, so the *forcing* f leaves only the fine grid's rate to drive
// it, and nothing moves once that is 0. The fine grid then gains P (U - U_0), where P interpolates.
#ifndef FLOWINIT_MULTIGRID_CYCLE_H
#define FLOWINIT_MULTIGRID_CYCLE_H

#include "multigrid/volumes.h"
#include "scheme/time_step.h"

enum { STATE_AND_RATE = 2 * STATE_SIZE };

// The patch's `results` are one common step of `dt` later than its planes, which may be negative.
typedef struct {
  double *packed; // u and r
  double dt;
} pack_rates_arguments;

INLINE void pack_rates(const context *ctx, const pack_rates_arguments *a, int i, int j) {
  const cell_gas c = gas_of_cell(ctx, i, j);
  for (int n = 0; n < c.count; n++) {
    const conserved u = load_conserved(&ctx->patch.planes, offset_of_volume(c, n)),
                    none = {0, 0, 0, 0},
                    change = plus_share(load_conserved(&ctx->patch.results, offset_of_volume(c, n)),
                                        -1, u);
    const real step = own_step(ctx, c, i, j, u, magnitude((real)a->dt));
    double *own = a->packed + number_of_volume(ctx, c, n) * STATE_AND_RATE;
    put_packed(u, own);
    put_packed(plus_share(none, with_sign_of(reciprocal(step), (real)a->dt), change),
               own + STATE_SIZE);
  }
}

typedef struct {
  transfer weights;
  const double *packed;
  double *starts, *rates; // U_0 and R r
  double *fastest;
} restrict_rates_arguments;

INLINE void restrict_rates(const context *ctx, const restrict_rates_arguments *a, int i, int j) {
  const cell_gas c = gas_of_cell(ctx, i, j);
  for (int n = 0; n < c.count; n++) {
    const ptrdiff_t at = offset_of_volume(c, n), volume = number_of_volume(ctx, c, n);
    double means[STATE_AND_RATE] = {0};
    if (take_means(a->weights, volume, a->packed, STATE_AND_RATE, STATE_AND_RATE, means))
      store_conserved(&ctx->patch.planes, at, unpacked(means));
    put_packed(load_conserved(&ctx->patch.planes, at), a->starts + volume * STATE_SIZE);
    put_packed(unpacked(means + STATE_SIZE), a->rates + volume * STATE_SIZE);
    raise_to(a->fastest, limiting_speed_of_values(ctx, &ctx->patch.planes, at));
  }
  follow_pieces(ctx, &ctx->patch.planes, c);
}

// Follows each step. The one from time 0 turns R r into f, which holds for one length of step
// only, so the clock keeps its speed.
typedef struct {
  double *forcing;
} add_forcing_arguments;

INLINE void add_forcing(const context *ctx, const add_forcing_arguments *a, int i, int j) {
  const cell_gas c = gas_of_cell(ctx, i, j);
  step_clock *clock = ctx->patch.clock;
  if (i == 0 && j == 0 && clock[1].speed < (double)INFINITY)
    clock[1].speed = clock->speed;
  for (int n = 0; n < c.count; n++) {
    const ptrdiff_t at = offset_of_volume(c, n);
    const conserved stepped = load_conserved(&ctx->patch.results, at);
    double *forcing = a->forcing + number_of_volume(ctx, c, n) * STATE_SIZE;
    if (clock->time == 0) {
      const conserved start = load_conserved(&ctx->patch.planes, at);
      const real step = own_step(ctx, c, i, j, start, (real)plan_step(*clock, ctx).dt);
      put_packed(plus_share(plus_share(start, -1, stepped), step, unpacked(forcing)), forcing);
    }
    store_conserved(&ctx->patch.results, at, plus_share(stepped, 1, unpacked(forcing)));
  }
  follow_pieces(ctx, &ctx->patch.results, c);
}

// Of the density and of the pressure, in one correction.
#define GREATEST_CORRECTION ((real)0.1)

INLINE real pressure_of(gas g, conserved u) {
  return to_primitive(g, u, reciprocal(u.density)).pressure;
}

INLINE real bearable_share(real value, real change) {
  return GREATEST_CORRECTION * value *
         reciprocal(greater(magnitude(change), GREATEST_CORRECTION * value));
}

// The pressure is concave, so a part of the way loses no more than that part of it.
INLINE conserved corrected(gas g, conserved u, conserved change) {
  const real pressure = pressure_of(g, u);
  real share = bearable_share(u.density, change.density);
  share *= bearable_share(pressure, pressure_of(g, plus_share(u, share, change)) - pressure);
  return plus_share(u, share, change);
}

typedef struct {
  transfer weights;
  const double *packed; // U - U_0
  double *fastest;
} prolong_correction_arguments;

INLINE void prolong_correction(const context *ctx, const prolong_correction_arguments *a, int i,
                               int j) {
  const cell_gas c = gas_of_cell(ctx, i, j);
  const planes *p = &ctx->patch.planes;
  for (int n = 0; n < c.count; n++) {
    const ptrdiff_t at = offset_of_volume(c, n);
    double means[STATE_SIZE] = {0};
    take_means(a->weights, number_of_volume(ctx, c, n), a->packed, STATE_SIZE, STATE_SIZE, means);
    const conserved u = corrected(first_gas(ctx), load_conserved(p, at), unpacked(means));
    if (is_gas(u))
      store_conserved(p, at, u);
    raise_to(a->fastest, limiting_speed_of_values(ctx, p, at));
  }
  follow_pieces(ctx, p, c);
}

#endif
