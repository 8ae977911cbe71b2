// All that the faces and the pools need of a piece: its `piece_work`.
#ifndef FLOWINIT_CUT_CELLS_RECONSTRUCTION_H
#define FLOWINIT_CUT_CELLS_RECONSTRUCTION_H

#include "cut_cells/prediction.h"
#include "cut_cells/slots.h"

// Of its velocity, that the walls of a tight place may take from the gas in a step. The faces' own
// damping has most of what is stable.
#define WALL_SHARE 0.25

#define MIXING_PER_COURANT ((real)0.3125)

INLINE real solenoidal_share_of(const context *ctx, const cut_piece *p, const fits *found,
                                const cell_values *own) {
  const gradient u = found->of[W_VELOCITY_X].slope, v = found->of[W_VELOCITY_Y].slope;
  const block inland = ctx->patch.inland;
  const bool is_inland = p->i >= inland.i && p->i < inland.i + inland.width && p->j >= inland.j &&
                         p->j < inland.j + inland.height;
  return !may_keep_eddies(&ctx->model, false) || !is_inland || p->gap > 0
             ? 0
             : twice_solenoidal_share(u.x,
                                      fused((real)p->per_radius, own->value[W_VELOCITY_Y], v.y),
                                      u.y * u.y + v.x * v.x);
}

// All the way at a jump, between gases, and in a tight place that has no slopes. Elsewhere it goes
// by the step's Courant number, so that a shorter step does not smooth more in the same time.
INLINE real mixing_for(const context *ctx, const cut_piece *p, const fits *found,
                       const cell_values *own, real courant) {
  const fit *of = found->of;
  real roughness = 4 * greater((of[W_DENSITY].highest - of[W_DENSITY].lowest) *
                                   reciprocal(own->value[W_DENSITY]),
                               (of[W_PRESSURE].highest - of[W_PRESSURE].lowest) *
                                   reciprocal(own->value[W_PRESSURE])) -
                   1;
  EACH_OTHER_GAS(mixture_at(ctx)) {
    roughness =
        greater(roughness, 0x1p20f * (of[STATE_SIZE + k].highest - of[STATE_SIZE + k].lowest));
  }
  return (p->gap > 0 && !p->has_slopes) || found->is_near_mark
             ? 1
             : lesser(greater(roughness, MIXING_PER_COURANT * courant), 1);
}

INLINE void prepare_diffusion(const context *ctx, const cut_piece *p, const cell_values *u,
                              const fits *found, piece_work *work) {
  UNROLL for (int n = 0; n < DIFFUSING; n++) {
    work->gradients[n] = found->diffusing[n];
    add_to_gradient(&work->gradients[n], -work->diffusing[n], p->wall_weight[fit_for(n)]);
  }
  add_to_gradient(&work->gradients[TEMPERATURE_DIFFUSING], 1, p->wall_sum);
  const mixed_conserved whole = mixed_values(ctx, u);
  const viscous_state viscous = viscous_state_of(ctx, &whole, p->at);
  work->transport = transport_of(ctx, &viscous);
}

// With a step of no length, the state stays as it is.
INLINE void reconstruct_piece(const context *ctx, const cut_piece *p, const piece_survey *near,
                              double time, double step, piece_work *work) {
  const double dt = ctx->model.scheme == SCHEME_MUSCL ? step : 0; // of the predictor
  const cell_values u = near->u, own = near->own;
  const gradient gravity = near->gravity, weight = scaled_gradient(u.value[DENSITY], gravity);
  const fits *found = &near->found;
  const fit *of = found->of;
  const bool is_shocked =
      is_in_shock(own.value[W_PRESSURE], of[W_PRESSURE].highest - of[W_PRESSURE].lowest,
                  of[W_VELOCITY_X].slope.x + of[W_VELOCITY_Y].slope.y);
  work->is_at_fault = found->is_near_mark;
  work->is_in_shock = is_shocked;
  work->solenoidal =
      is_shocked || found->is_near_mark ? 0 : solenoidal_share_of(ctx, p, found, &own);
  work->mixing = mixing_for(ctx, p, found, &own,
                            (real)(step * ctx->patch.per_spacing) *
                                signal_speed(gas_of_values(ctx, &u), flow_of(&u)));
  work->gravity = gravity;
  work->earlier_g = own.value[STATE_SIZE];
  UNROLL for (int n = 0; n < DIFFUSING; n++) {
    work->diffusing[n] =
        n < TEMPERATURE_DIFFUSING || TERMS(ctx).viscosity ? diffusing_value(&own, n) : 0;
  }
  if (TERMS(ctx).viscosity)
    prepare_diffusion(ctx, p, &u, found, work);
  prepare_slot(ctx, p, near, time, (real)(step * ctx->patch.per_spacing), work);
  const mixed_conserved whole = mixed_values(ctx, &u);
  work->wall_speed = p->gap > 0 ? (real)(WALL_SHARE * p->gap) * limiting_speed(ctx, &whole, p->at)
                                : (real)INFINITY;

  const real keep = found->is_near_mark || ctx->model.limiter == LIMITER_FIRST_ORDER ? 0 : 1,
             ratio = (real)(dt * ctx->patch.per_spacing);
  gradient g[STATE_SIZE];
  UNROLL for (int v = 0; v < STATE_SIZE; v++) {
    g[v] = scaled_gradient(keep * scale_of_slope(&of[v]), of[v].slope);
  }
  const primitive x = {g[0].x, g[1].x, g[2].x, g[3].x + weight.x},
                  y = {g[0].y, g[1].y, g[2].y, g[3].y + weight.y}, start = molar_flow_of(&own);
  cell_values increments = {{0}};
  if (TERMS(ctx).sourced && dt > 0)
    run_on_cell(ctx, SOURCE_ROUTINE, p->at, dt, &u, &u, &increments);
  const primitive later =
      dt > 0 ? predicted_flow(ctx, p, &u, start, x, y, gravity, ratio, &increments) : start;
  const bool is_safe = stays_positive(p, later, x, y);
  const primitive w = either_state(is_safe, later, start);
  const real centres[STATE_SIZE] = {w.density, w.velocity_x, w.velocity_y, w.pressure};
  const gradient pressure_slope = {x.pressure, y.pressure}, flat = {0, 0};
  UNROLL for (int v = 0; v < STATE_SIZE; v++) {
    work->of[v].centre = work->of[v].floor = work->of[v].ceiling = centres[v];
    work->of[v].slope = !is_safe ? flat : v == W_PRESSURE ? pressure_slope : g[v];
  }
  work->density = w.density * mean_molar_mass(ctx, &own);
  const gradient reach = {fused((real)0.5 * ratio, magnitude(start.velocity_x), (real)p->reach[0]),
                          fused((real)0.5 * ratio, magnitude(start.velocity_y), (real)p->reach[1])};
  limit_scalars(ctx, found, &own, reach, keep, work);
  predict_scalars(ctx, p, &u, &own, ratio, &increments, work);
}

#endif
