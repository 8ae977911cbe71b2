// What the gas does to the no-slip parts of a side, as the step's own fluxes have it.
#ifndef FLOWINIT_BOUNDARY_SIDE_LOADS_H
#define FLOWINIT_BOUNDARY_SIDE_LOADS_H

#include "grid/cells.h"
#include "grid/shapes.h"
#include "scheme/local_step.h"
#include "scheme/slope_limiter.h"
#include "scheme/time_step.h"

typedef struct {
  side which;
  int first;        // of the patch's faces along it
  wall_load *loads; // the force is not set, and the pressure is 0 where there is no such wall
} measure_side_arguments;

typedef struct {
  gas gas;
  primitive flow;
  real temperature;
  transport transport;
} gas_at_wall;

INLINE gas_at_wall gas_beside_wall(const context *ctx, ptrdiff_t at) {
  const gas_mixture *m = mixture_at(ctx);
  const mixed_conserved u = load_mixed(m, &ctx->patch.planes, at);
  const mixed_primitive w = to_mixed_primitive(m, first_gas(ctx), &u);
  const viscous_state viscous = viscous_state_of(ctx, &u, at);
  const gas_at_wall found = {gas_carrying(m, first_gas(ctx), w.scalars), w.flow,
                             temperature_of(m, &w), transport_of(ctx, &viscous)};
  return found;
}

// A whole step's rise in the temperature of cell (i, j), for a unit of heat per volume and time.
INLINE double warming_in_step(const context *ctx, const gas_at_wall *own, int i, int j) {
  double dt = longest_step(*ctx->patch.clock, ctx);
  if (ctx->model.has_local_steps)
    dt /= share_of_step_in_cell(ctx, own->gas, own->flow, i, j, (real)dt);
  return dt * own->gas.gamma_less_one * own->temperature / own->flow.pressure;
}

// MUSCL's fluxes are those of the middle of a step. By then friction has heated a cell and its
// ghost alike, by f for a unit of wall and time, but conduction has done so with opposite signs. In
// a steady layer whose steps have the diffusion number b, the cells' predicted gains c then obey
//
//     c[i] + b (c[i+1] - 2 c[i] + c[i-1]) / 2 = 0,    c[-1] + c[0] = 2 f,
//
// so the wall's heat flux at the start of a step exceeds the step's own by b f / sqrt(1 - 2 b).
INLINE double excess_at_start(double diffusion_number, double friction_heat) {
  const double b = fmin(diffusion_number, 0.45); // a half is the limit of stability
  return b * friction_heat / sqrt(1 - 2 * b);
}

// The ghost cells must have been filled. The signs are those of cut_cells/loads.h.
INLINE void measure_side(const context *ctx, const measure_side_arguments *a, int item) {
  const int axis = a->which / 2, outward = a->which % 2 ? 1 : -1, n = a->first + item,
            edge = outward < 0 ? 0 : (axis ? ctx->patch.rows : ctx->patch.grid.nx) - 1;
  const ptrdiff_t at = axis ? cell_offset(ctx, n, edge) : cell_offset(ctx, edge, n),
                  beyond = axis ? cell_offset(ctx, n, edge + outward)
                                : cell_offset(ctx, edge + outward, n);
  const wall_load none = {{0, 0}};
  a->loads[item] = none;
  if ((ctx->patch.walls[a->which][n] & (STOPS_GAS | STOPS_SHEAR)) != STOPS_GAS || is_solid(ctx, at))
    return;
  const gas_at_wall own = gas_beside_wall(ctx, at), ghost = gas_beside_wall(ctx, beyond);
  const primitive jump = difference(own.flow, ghost.flow);
  const double size = size_along(&ctx->patch.grid, axis, edge + axis * ctx->patch.first_row),
               friction = harmonic_mean(own.transport.viscosity, ghost.transport.viscosity) / size,
               conduction =
                   harmonic_mean(own.transport.conductivity, ghost.transport.conductivity) / size,
               slip = axis ? jump.velocity_x : jump.velocity_y;
  double heat = conduction * (own.temperature - ghost.temperature);
  if (ctx->model.scheme == SCHEME_MUSCL && ctx->patch.walls[a->which][n] & HOLDS_TEMPERATURE)
    heat -= excess_at_start(conduction / size *
                                warming_in_step(ctx, &own, axis ? n : edge, axis ? edge : n),
                            friction * slip * slip);
  const wall_load found = {{0, 0},
                           0.5 * ((double)own.flow.pressure + ghost.flow.pressure),
                           (axis ? -outward : outward) * friction * slip,
                           heat,
                           4.0 / 3 * outward * friction *
                               (axis ? jump.velocity_y : jump.velocity_x)};
  a->loads[item] = found;
}

#endif
