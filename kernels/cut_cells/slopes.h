// Each cut cell's state, and its slopes.
//
// Slopes are fitted by least squares to the centroids of the neighbours that a cell's gas joins.
// Each is scaled back until it stays within their range half way to them (after Barth and Jespersen
// 1989). What the gas carries has no slope here.
#ifndef FLOWINIT_CUT_CELLS_SLOPES_H
#define FLOWINIT_CUT_CELLS_SLOPES_H

#include "boundary/shared_faces.h"
#include "scheme/muscl_hancock.h"
#include "scheme/sources.h"

typedef struct {
  real x, y;
} gradient; // per cell

typedef struct {
  mixed_primitive state; // at the time of the fluxes
  primitive slope_x, slope_y;
  bool is_in_shock, is_at_fault;

  // For diffusion, at the step's start and not limited.
  real diffusing[3]; // the two velocities and the temperature
  gradient gradients[3];
  transport transport;
  real solenoidal; // twice its share, for scheme/low_mach.h; 0 where the flux does not do that

  // Of a small cell's neighbourhood.
  double merged[STATE_SIZE + MAX_SCALARS];
  conserved merged_x, merged_y;
} cut_cell_work;

typedef char cut_cell_work_fits[sizeof(cut_cell_work) <= CUT_CELL_WORK_BYTES ? 1 : -1];

INLINE cut_cell_work *work_of(const context *ctx, const cut_cell *c) {
  return (cut_cell_work *)((char *)ctx->patch.bodies.work +
                           (size_t)(c - ctx->patch.bodies.cells) * CUT_CELL_WORK_BYTES);
}

// Another rank's cells are worked on as far as this one's results depend on them.
INLINE int rows_beyond_patch(const context *ctx, const cut_cell *c) {
  return c->j < 0 ? -c->j : c->j - ctx->patch.rows + 1;
}

INLINE ptrdiff_t offset_of_neighbour(const context *ctx, const cut_cell *c, int n) {
  return cell_offset(ctx, column_inside(ctx, c->i + n % 3 - 1), row_inside(ctx, c->j + n / 3 - 1));
}

// As in march/reading.h, the step's start stands in for a stage that is not physical.
INLINE const planes *physical_planes(const context *ctx, ptrdiff_t at) {
  const planes *p = &ctx->patch.planes;
  const bool is_lost =
      ctx->substep.stage > 0 &&
      !(signal_speed(gas_in_cell(ctx, p, at), load_conserved(p, at)) < (real)INFINITY);
  return is_lost ? &ctx->patch.start : p;
}

INLINE mixed_primitive physical_state(const context *ctx, ptrdiff_t at) {
  const mixed_conserved u = load_mixed(mixture_at(ctx), physical_planes(ctx, at), at);
  return to_mixed_primitive(mixture_at(ctx), first_gas(ctx), &u);
}

INLINE gradient hydrostatic_increment(const context *ctx, ptrdiff_t at, real density) {
  const gradient none = {0, 0};
  if (!TERMS(ctx).gravity)
    return none;
  const gradient hydrostatic = {density * half_cell_gravity(ctx, 0, at),
                                density * half_cell_gravity(ctx, 1, at)};
  return hydrostatic;
}

INLINE real along_gradient(gradient g, const double offset[2]) {
  return g.x * (real)offset[0] + g.y * (real)offset[1];
}

enum { FITTED = 5 }; // the primitive variables and the temperature

typedef struct {
  gradient of[FITTED];
  real lowest[FITTED], highest[FITTED];
} fit;

// A neighbour's density counts as if it were of this cell's gas, and its pressure less the
// hydrostatic part, as in the march.
INLINE fit fit_slopes(const context *ctx, const cut_cell *c, const mixed_primitive *own,
                      gradient hydrostatic) {
  const gas_mixture *m = mixture_at(ctx);
  const real per_mole = reciprocal(relative_moles(m, own)), temperature = temperature_of(m, own);
  fit sums = {{{0, 0}}};
  for (int n = 0; n < NEIGHBOURS; n++) {
    if (!(c->stencil >> n & 1))
      continue;
    const ptrdiff_t at = offset_of_neighbour(ctx, c, n);
    const mixed_primitive w = physical_state(ctx, at);
    const gradient other = hydrostatic_increment(ctx, at, w.flow.density),
                   both = {hydrostatic.x + other.x, hydrostatic.y + other.y};
    const real changes[FITTED] = {
        w.flow.density * (relative_moles(m, &w) * per_mole) - own->flow.density,
        w.flow.velocity_x - own->flow.velocity_x, w.flow.velocity_y - own->flow.velocity_y,
        (w.flow.pressure - own->flow.pressure) - along_gradient(both, c->offset[n]),
        temperature_of(m, &w) - temperature};
    UNROLL for (int v = 0; v < FITTED; v++) {
      sums.of[v].x += (real)c->offset[n][0] * changes[v];
      sums.of[v].y += (real)c->offset[n][1] * changes[v];
      sums.lowest[v] = lesser(sums.lowest[v], changes[v]);
      sums.highest[v] = greater(sums.highest[v], changes[v]);
    }
  }
  UNROLL for (int v = 0; v < FITTED; v++) {
    const gradient g = {along_gradient(sums.of[v], c->inverse),
                        along_gradient(sums.of[v], c->inverse + 1)};
    sums.of[v] = g;
  }
  return sums;
}

INLINE gradient limited_gradient(const cut_cell *c, gradient g, real lowest, real highest) {
  real fall = 0, rise = 0;
  for (int n = 0; n < NEIGHBOURS; n++) {
    const real change = c->stencil >> n & 1 ? (real)0.5 * along_gradient(g, c->offset[n]) : 0;
    fall = lesser(fall, change);
    rise = greater(rise, change);
  }
  const real scale = lesser(rise > highest ? highest / rise : 1, fall < lowest ? lowest / fall : 1);
  const gradient limited = {scale * g.x, scale * g.y};
  return limited;
}

INLINE bool is_near_a_mark(const context *ctx, const cut_cell *c) {
  bool is_near = false;
  for (int n = 0; n < NEIGHBOURS && ctx->substep.is_correction; n++)
    is_near |=
        (n == ITSELF || c->stencil >> n & 1) && ctx->substep.marks[offset_of_neighbour(ctx, c, n)];
  return is_near;
}

// Whether slopes leave a quarter of the density and pressure within that many cells of the
// centroid.
INLINE bool stays_positive(primitive w, primitive x, primitive y, real reach_x, real reach_y) {
  return reach_x * magnitude(x.density) + reach_y * magnitude(y.density) < (real)0.75 * w.density &&
         reach_x * magnitude(x.pressure) + reach_y * magnitude(y.pressure) <
             (real)0.75 * w.pressure;
}

INLINE primitive predicted_centre(const context *ctx, const cut_cell *c, const cut_cell_work *work,
                                  gradient hydrostatic, step_plan plan) {
  const primitive w = work->state.flow, zero = {0, 0, 0, 0};
  const gas g = gas_carrying(mixture_at(ctx), first_gas(ctx), work->state.scalars);
  const real specific_volume = reciprocal(w.density), over_dx = (real)plan.dt_over_dx,
             over_dy = (real)plan.dt_over_dy;
  cell_values increments = {{0}};
  if (TERMS(ctx).sourced) {
    const ptrdiff_t at = cell_offset(ctx, c->i, c->j);
    const cell_values u = values_of_cell(ctx, &ctx->patch.planes, at);
    run_on_cell(ctx, SOURCE_ROUTINE, at, plan.dt, &u, &u, &increments);
  }
  const conserved increment = flow_of(&increments);
  primitive source = spread_about_axis(g, w, (real)c->curvature, over_dy,
                                       predictor_source_of(g, w, specific_volume, increment));
  source.velocity_x += over_dx * specific_volume * hydrostatic.x;
  source.velocity_y += over_dy * specific_volume * hydrostatic.y;
  return predict_faces(g, w, specific_volume, along(zero, (real)0.5, work->slope_x),
                       along(zero, (real)0.5, work->slope_y), over_dx, over_dy, &source)
      .centre;
}

// With a plan of no length, the state stays as it is.
SHARED_ROUTINE void reconstruct_cut_cell(const context *ctx, const cut_cell *c, step_plan plan,
                                         cut_cell_work *work) {
  const ptrdiff_t at = cell_offset(ctx, c->i, c->j);
  const mixed_primitive own = physical_state(ctx, at);
  const gradient hydrostatic = hydrostatic_increment(ctx, at, own.flow.density);
  const fit found = fit_slopes(ctx, c, &own, hydrostatic);
  work->state = own;
  work->is_at_fault = is_near_a_mark(ctx, c);
  work->is_in_shock = is_in_shock(own.flow.pressure, found.highest[3] - found.lowest[3],
                                  (real)ctx->patch.weight_x * found.of[1].x +
                                      (real)ctx->patch.weight_y * found.of[2].y);
  work->diffusing[0] = own.flow.velocity_x;
  work->diffusing[1] = own.flow.velocity_y;
  work->diffusing[2] = temperature_of(mixture_at(ctx), &own);
  work->gradients[0] = found.of[1];
  work->gradients[1] = found.of[2];
  work->gradients[2] = found.of[4];
  const real weight_x = (real)ctx->patch.weight_x, weight_y = (real)ctx->patch.weight_y;
  const real u_y = weight_y * found.of[W_VELOCITY_X].y, v_x = weight_x * found.of[W_VELOCITY_Y].x;
  const block inland = ctx->patch.inland;
  const bool is_inland = c->i >= inland.i && c->i < inland.i + inland.width && c->j >= inland.j &&
                         c->j < inland.j + inland.height;
  work->solenoidal =
      !ctx->model.keeps_eddies || !is_inland || work->is_in_shock || work->is_at_fault
          ? 0
          : twice_solenoidal_share(weight_x * found.of[W_VELOCITY_X].x,
                                   weight_y * (found.of[W_VELOCITY_Y].y +
                                               2 * (real)c->curvature * own.flow.velocity_y),
                                   u_y * u_y + v_x * v_x);
  if (TERMS(ctx).viscosity) {
    const mixed_conserved u = load_mixed(mixture_at(ctx), physical_planes(ctx, at), at);
    const viscous_state viscous = viscous_state_of(ctx, &u, at);
    work->transport = transport_of(ctx, &viscous);
  }

  const bool is_flat = work->is_at_fault || ctx->model.limiter == LIMITER_FIRST_ORDER;
  gradient g[STATE_SIZE];
  UNROLL for (int v = 0; v < STATE_SIZE; v++) g[v] = limited_gradient(
      c, found.of[v], is_flat ? 0 : found.lowest[v], is_flat ? 0 : found.highest[v]);
  const primitive x = {g[0].x, g[1].x, g[2].x, fused(2, hydrostatic.x, g[3].x)},
                  y = {g[0].y, g[1].y, g[2].y, fused(2, hydrostatic.y, g[3].y)},
                  zero = {0, 0, 0, 0};
  work->slope_x = x;
  work->slope_y = y;
  const primitive centre =
      plan.dt > 0 ? predicted_centre(ctx, c, work, hydrostatic, plan) : own.flow;
  if (stays_positive(centre, x, y, (real)(0.5 + fabs(c->centroid[0])),
                     (real)(0.5 + fabs(c->centroid[1]))))
    work->state.flow = centre;
  else
    work->slope_x = work->slope_y = zero;
}

// At a place in the cell.
INLINE primitive state_in_cut_cell(const cut_cell *c, const cut_cell_work *work,
                                   const double place[2]) {
  return along(along(work->state.flow, (real)(place[0] - c->centroid[0]), work->slope_x),
               (real)(place[1] - c->centroid[1]), work->slope_y);
}

#endif
