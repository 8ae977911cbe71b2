// The small cut cells: weighted state redistribution (Berger and Giuliani 2021; Giuliani,
// Almgren, Bell, Berger, Henry de Frahan and Rangarajan 2022), which lets a cut cell of any size
// take the full time step.
//
// A small cell's neighbourhood takes a share w of each member's provisional gas, and finds its mean
// Q. It gives the same shares back, each at its member's centroid x:
//
//     U = sum over the neighbourhoods of w (Q + grad Q . (x - x_Q)).
//
// That conserves whatever the gradient is. Here it is the mean of the members' own limited slopes,
// so no further kernel is needed. Sums are in double precision, and of departures from the cell's
// state before the stage, so that a uniform state keeps its bits.
#ifndef FLOWINIT_CUT_CELLS_REDISTRIBUTION_H
#define FLOWINIT_CUT_CELLS_REDISTRIBUTION_H

#include "cut_cells/slopes.h"

// The change in the conserved variables for a small one in the primitive ones.
INLINE conserved conserved_change(gas g, primitive w, primitive d) {
  const real work = w.density * (w.velocity_x * d.velocity_x + w.velocity_y * d.velocity_y);
  const real kinetic = (real)0.5 * (w.velocity_x * w.velocity_x + w.velocity_y * w.velocity_y);
  const conserved change = {
      d.density, fused(w.density, d.velocity_x, w.velocity_x * d.density),
      fused(w.density, d.velocity_y, w.velocity_y * d.density),
      fused(g.energy_per_pressure, d.pressure, fused(kinetic, d.density, work))};
  return change;
}

INLINE real *result_at(const context *ctx, int v, ptrdiff_t at) {
  return value_at(&ctx->patch.results, conserved_field(v), at);
}

INLINE double earlier_value(const context *ctx, int v, ptrdiff_t at) {
  return *value_at(&ctx->patch.planes, conserved_field(v), at);
}

INLINE conserved delivered_flow(const cut_cell *small, const cut_cell_work *work,
                                const double offset[2]) {
  const conserved none = {0, 0, 0, 0};
  return plus_share(plus_share(none, (real)(offset[0] - small->merged_centroid[0]), work->merged_x),
                    (real)(offset[1] - small->merged_centroid[1]), work->merged_y);
}

SHARED_ROUTINE void merge_neighbourhood(const context *ctx, const cut_cell *c) {
  const gas_mixture *m = mixture_at(ctx);
  cut_cell_work *work = work_of(ctx, c);
  const ptrdiff_t own = cell_offset(ctx, c->i, c->j);
  double sums[STATE_SIZE + MAX_SCALARS] = {0};
  primitive x = {0, 0, 0, 0}, y = x;
  for (int n = 0; n < NEIGHBOURS; n++) {
    if (c->share[n] == 0)
      continue;
    const ptrdiff_t at = offset_of_neighbour(ctx, c, n);
    const cut_cell_work *member = work_of(ctx, cut_cell_at(ctx, at));
    EACH_CONSERVED(m) {
      sums[v] += c->merged_volume[n] * (*result_at(ctx, v, at) - earlier_value(ctx, v, own));
    }
    x = along(x, (real)c->merged_volume[n], member->slope_x);
    y = along(y, (real)c->merged_volume[n], member->slope_y);
  }
  EACH_CONSERVED(m) { work->merged[v] = sums[v] += earlier_value(ctx, v, own); }

  const gas g = has_gases(m) ? gas_with(first_gas(ctx), (real)sums[STATE_SIZE]) : first_gas(ctx);
  const conserved mean = {(real)sums[0], (real)sums[1], (real)sums[2], (real)sums[3]},
                  none = {0, 0, 0, 0};
  const primitive w = to_primitive(g, mean, reciprocal(mean.density));
  work->merged_x = conserved_change(g, w, x);
  work->merged_y = conserved_change(g, w, y);
  bool is_safe = signal_speed(g, mean) < (real)INFINITY;
  for (int n = 0; n < NEIGHBOURS && is_safe; n++) // twice as far must still be physical
    is_safe = c->share[n] == 0 ||
              signal_speed(g, plus_share(mean, 2, delivered_flow(c, work, c->offset[n]))) <
                  (real)INFINITY;
  if (!is_safe)
    work->merged_x = work->merged_y = none;
}

SHARED_ROUTINE void redistribute_to_cell(const context *ctx, const cut_cell *c) {
  const gas_mixture *m = mixture_at(ctx);
  const ptrdiff_t at = cell_offset(ctx, c->i, c->j);
  double sums[STATE_SIZE + MAX_SCALARS] = {0};
  EACH_CONSERVED(m) {
    sums[v] =
        c->is_small ? 0 : c->share[ITSELF] * (*result_at(ctx, v, at) - earlier_value(ctx, v, at));
  }
  for (int n = 0; n < NEIGHBOURS && (c->is_small || c->share[ITSELF] < 1); n++) {
    const cut_cell *small = n == ITSELF || c->stencil >> n & 1
                                ? cut_cell_at(ctx, offset_of_neighbour(ctx, c, n))
                                : NULL;
    const int place = NEIGHBOURS - 1 - n; // of this cell, as that one sees it
    if (!small || !small->is_small || small->share[place] == 0)
      continue;
    const cut_cell_work *work = work_of(ctx, small);
    const conserved change = delivered_flow(small, work, small->offset[place]);
    const double flow[STATE_SIZE] = {change.density, change.momentum_x, change.momentum_y,
                                     change.energy};
    const double denser = change.density == 0 ? 0 : change.density / work->merged[0];
    EACH_CONSERVED(m) {
      sums[v] += small->share[place] * ((work->merged[v] - earlier_value(ctx, v, at)) +
                                        (v < STATE_SIZE                   ? flow[v % STATE_SIZE]
                                         : is_per_mass(m, v - STATE_SIZE) ? denser * work->merged[v]
                                                                          : 0));
    }
  }
  if (c->share[ITSELF] < 1 || c->is_small)
    EACH_CONSERVED(m) { *result_at(ctx, v, at) = (real)(earlier_value(ctx, v, at) + sums[v]); }
}

#endif
