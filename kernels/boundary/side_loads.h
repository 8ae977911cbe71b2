// What the gas does to the no-slip parts of a side, as the step's own fluxes have it.
#ifndef FLOWINIT_BOUNDARY_SIDE_LOADS_H
#define FLOWINIT_BOUNDARY_SIDE_LOADS_H

#include "grid/cells.h"
#include "grid/shapes.h"

typedef struct {
  side which;
  int first;        // of the patch's faces along it
  wall_load *loads; // the force is not set, and the pressure is 0 where there is no such wall
} measure_side_arguments;

typedef struct {
  real velocity[2], pressure, temperature;
  transport transport;
} gas_at_wall;

INLINE gas_at_wall gas_beside_wall(const context *ctx, ptrdiff_t at) {
  const mixed_conserved u = load_mixed(mixture_at(ctx), &ctx->patch.planes, at);
  const mixed_primitive w = to_mixed_primitive(mixture_at(ctx), first_gas(ctx), &u);
  const viscous_state viscous = viscous_state_of(ctx, &u, at);
  const gas_at_wall found = {{w.flow.velocity_x, w.flow.velocity_y},
                             w.flow.pressure,
                             temperature_of(mixture_at(ctx), &w),
                             transport_of(ctx, &viscous)};
  return found;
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
  const double size = size_along(&ctx->patch.grid, axis, edge + axis * ctx->patch.first_row),
               friction = harmonic_mean(own.transport.viscosity, ghost.transport.viscosity) / size,
               conduction =
                   harmonic_mean(own.transport.conductivity, ghost.transport.conductivity) / size;
  const wall_load found = {
      {0, 0},
      0.5 * ((double)own.pressure + ghost.pressure),
      (axis ? -outward : outward) * friction * (own.velocity[!axis] - ghost.velocity[!axis]),
      conduction * (own.temperature - ghost.temperature),
      4.0 / 3 * outward * friction * (own.velocity[axis] - ghost.velocity[axis])};
  a->loads[item] = found;
}

#endif
