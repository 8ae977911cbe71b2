// What passes from a piece's gas into a wall.
#ifndef FLOWINIT_CUT_CELLS_WALLS_H
#define FLOWINIT_CUT_CELLS_WALLS_H

#include "cut_cells/reconstruction.h"

// In the frame whose x runs along a normal.
INLINE primitive facing(const double normal[2], primitive w) {
  const real x = (real)normal[0], y = (real)normal[1];
  const primitive turned = {w.density, w.velocity_x * x + w.velocity_y * y,
                            w.velocity_y * x - w.velocity_x * y, w.pressure};
  return turned;
}

INLINE conserved turned_back(const double normal[2], conserved f) {
  const real x = (real)normal[0], y = (real)normal[1];
  const conserved turned = {f.density, f.momentum_x * x - f.momentum_y * y,
                            f.momentum_x * y + f.momentum_y * x, f.energy};
  return turned;
}

typedef struct {
  real pressure, friction[2], work, heat;
} wall_flux; // per area

// How fast a value rises away from a wall that holds it at `imposed`. With the piece's gradient g,
// and the miss m between the wall and what g would give there, that is
//
//     -g . n + 2 m / depth,
//
// which is exact for a parabola. `firmness` is 2 / depth, or less where that is too stiff.
INLINE real rise_from_wall(const cut_face *face, const piece_work *work, int n, real imposed,
                           real firmness) {
  const gradient g = work->gradients[n];
  return fused(firmness, (work->diffusing[n] - imposed) + along_gradient(g, face->arms[1]),
               -along_gradient(g, face->normal));
}

// A side's wall was no part of the fit, so it takes the plain difference.
INLINE real firmness_of_wall(const cut_face *face) {
  return (real)(face->kind == ON_WALL ? 2 : 1) * reciprocal((real)face->thickness);
}

// Where a wall bends within a few cells, no plane of velocities can follow it. A Riemann solver
// would take what is left across the wall for sound, and turn it into pressure and entropy. So
// there, flow that is not dilatation keeps only a quarter of that term, from Mach 0.06 to 0.7 (see
// scheme/low_mach.h). A straight wall keeps all, or noise would grow in a channel two cells wide.
INLINE real share_of_wall_damping(const cut_face *face, const piece_work *work, gas g,
                                  primitive w) {
  if (face->bend == 0)
    return 1;
  const real mach_squared = squared_speed(w) * w.density * reciprocal(g.gamma * w.pressure),
             slowness = greater(
                 lesser(lesser(2 - 2 * mach_squared, fused(400, mach_squared, (real)-0.5)), 1), 0);
  return fused((real)-0.375 * work->solenoidal, (real)face->bend * slowness, 1);
}

// The pressure is that of HLLC between the gas and its mirror image. In a tight place, no wall may
// take more from the gas in a step than it has. A slot's friction and heat count only in a load.
INLINE wall_flux flux_into_wall(const context *ctx, const cut_face *face, wall_condition wall,
                                bool is_load) {
  const piece_work *work = work_of(ctx, face->piece);
  const mixed_primitive state = state_in_piece(ctx, work, face->arms[0]);
  const gas g = gas_carrying(mixture_at(ctx), first_gas(ctx), state.scalars);
  const primitive w = facing(face->normal, state.flow),
                  image = {w.density, -w.velocity_x, w.velocity_y, w.pressure};
  const real wave_speed = lesser(wave_speed_estimate(g, w, image), work->wall_speed) *
                          share_of_wall_damping(face, work, g, w);
  wall_flux flux = {greater(fused(w.density * wave_speed, w.velocity_x, w.pressure), 0)};
  if (!TERMS(ctx).viscosity || (face->lines_slot && !is_load))
    return flux;

  const cut_piece *p = &ctx->patch.bodies.pieces[face->piece];
  const double gap = p->gap,
               imposed[DIFFUSING] = {wall.velocity[0], wall.velocity[1], wall.temperature};
  const real viscosity = work->transport.viscosity * (real)ctx->patch.per_spacing,
             conductivity = work->transport.conductivity * (real)ctx->patch.per_spacing,
             heat_capacity = g.energy_per_pressure * work->of[W_DENSITY].centre;
  real rises[DIFFUSING];
  UNROLL for (int n = 0; n < DIFFUSING; n++) {
    real firmness = firmness_of_wall(face);
    if (gap > 0)
      firmness *= n < TEMPERATURE_DIFFUSING
                      ? share_within((real)0.5 * w.density * work->wall_speed, viscosity * firmness)
                      : share_within(heat_capacity * work->wall_speed, conductivity * firmness);
    rises[n] = face->lines_slot ? rise_in_slot(p, work, n, (real)imposed[n])
                                : rise_from_wall(face, work, n, (real)imposed[n], firmness);
  }
  const gradient rise = {rises[0], rises[1]};
  const real squeeze = along_gradient(rise, face->normal);
  UNROLL for (int axis = 0; axis < 2; axis++) {
    const real normal = squeeze * (real)face->normal[axis];
    flux.friction[axis] = viscosity * (wall.slips ? (real)(4.0 / 3) * normal
                                                  : fused((real)(1.0 / 3), normal, rises[axis]));
    flux.work += flux.friction[axis] * (real)wall.velocity[axis];
  }
  flux.heat = wall.temperature > 0 ? conductivity * rises[TEMPERATURE_DIFFUSING] : 0;
  return flux;
}

INLINE conserved flow_into_wall(const cut_face *face, wall_flux flux) {
  const conserved flow = {0, flux.pressure * (real)face->normal[0] + flux.friction[0],
                          flux.pressure * (real)face->normal[1] + flux.friction[1],
                          flux.work + flux.heat};
  return flow;
}

#endif
