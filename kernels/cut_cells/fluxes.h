// The cut cells' update: the fluxes through the open part of each face, and the wall's.
//
//     V U' = V U - dt (sum of A F over the faces + A_wall F_wall)
//
// The march has taken the faces that listed cells share with plain cells. Both cells of a face find
// the same flux through it, so nothing is scattered. A small cell's U' is only provisional: see
// redistribution.h. Fluxes here are per unit of dt / spacing.
#ifndef FLOWINIT_CUT_CELLS_FLUXES_H
#define FLOWINIT_CUT_CELLS_FLUXES_H

#include "cut_cells/slopes.h"
#include "scheme/runge_kutta.h"

// A listed cell with its slopes.
typedef struct {
  const cut_cell *cell;
  const cut_cell_work *work;
} cut_side;

INLINE real weight_along(const context *ctx, int axis) {
  return (real)(axis ? ctx->patch.weight_y : ctx->patch.weight_x);
}

INLINE void place_of_face(const cut_cell *c, int face, double place[2]) {
  const double edge = face % 2 ? 0.5 : -0.5;
  place[0] = face < BOTTOM ? edge : c->face_centre[face];
  place[1] = face < BOTTOM ? c->face_centre[face] : edge;
}

INLINE mixed_primitive state_on_face(cut_side s, int face) {
  double place[2];
  place_of_face(s.cell, face, place);
  mixed_primitive w = s.work->state;
  w.flow = state_in_cut_cell(s.cell, s.work, place);
  return w;
}

INLINE flux_kind flux_among_cut_cells(const context *ctx, const cut_cell_work *a,
                                      const cut_cell_work *b) {
  if (a->is_at_fault || b->is_at_fault ||
      (watches_for_shocks(ctx->model.flux) && (a->is_in_shock || b->is_in_shock)))
    return FLUX_HLL;
  return ctx->model.flux;
}

INLINE mixed_flux flux_between(const context *ctx, flux_kind kind, int axis,
                               const mixed_primitive *behind, const mixed_primitive *ahead) {
  const gas_mixture *m = mixture_at(ctx);
  const gas left_gas = gas_carrying(m, first_gas(ctx), behind->scalars),
            right_gas = gas_carrying(m, first_gas(ctx), ahead->scalars);
  const primitive left = rotated_state(axis, behind->flow),
                  right = rotated_state(axis, ahead->flow);
  const face_flux found = riemann_flux(
      kind, left_gas, left, right_gas, right,
      wave_speed_for(ctx->model.flux, left_gas.gamma > right_gas.gamma ? left_gas : right_gas, left,
                     right),
      weight_along(ctx, axis));
  return with_scalars(m, axis, found, behind, ahead);
}

INLINE real sound_speed_in(const context *ctx, const mixed_primitive *w) {
  return square_root(sound_speed_squared(gas_carrying(mixture_at(ctx), first_gas(ctx), w->scalars),
                                         w->flow.pressure, reciprocal(w->flow.density)));
}

// What the predictor has added to a cell's velocity along an axis.
INLINE real predicted_change(const cut_cell_work *work, int axis) {
  return rotated_state(axis, work->state.flow).velocity_x - work->diffusing[axis];
}

// As scheme/low_mach.h tells, but with no K, whose stencil a wall would cut. The wall itself
// keeps its damping, without which its pressure is noisier.
INLINE void relieve_slow_face(const context *ctx, int axis, const cut_cell_work *behind,
                              const cut_cell_work *ahead, const mixed_primitive *left_state,
                              const mixed_primitive *right_state, mixed_flux *flux) {
  const real share = lesser(behind->solenoidal, ahead->solenoidal);
  if (share == 0)
    return;
  const primitive left = rotated_state(axis, left_state->flow),
                  right = rotated_state(axis, right_state->flow);
  const real jump = (left.velocity_x - right.velocity_x) -
                    (predicted_change(behind, axis) - predicted_change(ahead, axis));
  const real sound = greater(sound_speed_in(ctx, left_state), sound_speed_in(ctx, right_state));
  relieve_flux(ctx->model.flux, left, right, sound, weight_along(ctx, axis) * share * jump,
               axis ? &flux->flow.momentum_y : &flux->flow.momentum_x, &flux->flow.energy);
}

// Per unit of length, from per cell.
INLINE gradient per_length(const context *ctx, gradient g) {
  const gradient scaled = {g.x * (real)(ctx->patch.weight_x * ctx->patch.per_spacing),
                           g.y * (real)(ctx->patch.weight_y * ctx->patch.per_spacing)};
  return scaled;
}

// The mean of the two cells' gradients, corrected by the difference between their centroids. Two
// that are closer than half a cell get only a part of that, or the face would be too stiff.
INLINE void add_diffusion(const context *ctx, int axis, cut_side behind, cut_side ahead,
                          const double offset[2], mixed_flux *flux) {
  const cut_cell_work *one = behind.work, *other = ahead.work;
  const real per_square = (real)(1 / fmax(offset[0] * offset[0] + offset[1] * offset[1], 0.25)),
             weight = weight_along(ctx, axis);
  if (TERMS(ctx).tracers_diffuse) {
    const real through =
        2 * weight * weight * (real)(ctx->patch.per_spacing * offset[axis]) * per_square *
        reciprocal(reciprocal(one->state.flow.density) + reciprocal(other->state.flow.density));
    EACH_SCALAR_OF(mixture_at(ctx)) {
      flux->scalars[k] += (real)ctx->parameters.transport.diffusivity[k] * through *
                          (one->state.scalars[k] - other->state.scalars[k]);
    }
  }
  if (!TERMS(ctx).viscosity)
    return;
  gradient g[3];
  UNROLL for (int v = 0; v < 3; v++) {
    const gradient mean = {(real)0.5 * (one->gradients[v].x + other->gradients[v].x),
                           (real)0.5 * (one->gradients[v].y + other->gradients[v].y)};
    const real miss =
        per_square * ((other->diffusing[v] - one->diffusing[v]) - along_gradient(mean, offset));
    const gradient corrected = {fused(miss, (real)offset[0], mean.x),
                                fused(miss, (real)offset[1], mean.y)};
    g[v] = per_length(ctx, corrected);
  }
  const real u = (real)0.5 * (one->diffusing[0] + other->diffusing[0]),
             v = (real)0.5 * (one->diffusing[1] + other->diffusing[1]);
  const real spreading = (real)(ctx->patch.weight_y * ctx->patch.per_spacing) *
                         ((real)behind.cell->curvature * one->diffusing[1] +
                          (real)ahead.cell->curvature * other->diffusing[1]);
  const face_motion in_x = {u, v, g[0].x, g[1].x, g[2].x, g[0].y, g[1].y + spreading},
                    in_y = {v, u, g[1].y, g[0].y, g[2].y, g[1].x, g[0].x + spreading};
  const transport t = {harmonic_mean(one->transport.viscosity, other->transport.viscosity),
                       harmonic_mean(one->transport.conductivity, other->transport.conductivity)};
  const viscous_flux found = viscous_flux_in_x(t, axis ? in_y : in_x);
  const conserved turned = {0, found.normal, found.shear, found.energy};
  flux->flow = plus_share(flux->flow, weight, rotated_flux(axis, turned));
}

typedef struct {
  real pressure, friction[2], work, heat;
} wall_flux; // per area, into the wall

// The gas's pressure is that of HLLC between its state and the mirror image. Friction and heat come
// from the difference between the wall and a point at least half a cell from it.
INLINE wall_flux flux_into_wall(const context *ctx, cut_side s, const double place[2],
                                const double normal[2], wall_condition wall) {
  const cut_cell_work *work = s.work;
  const primitive w = state_in_cut_cell(s.cell, work, place);
  const gradient n = {(real)normal[0], (real)normal[1]};
  const real toward = w.velocity_x * n.x + w.velocity_y * n.y,
             along_wall = w.velocity_y * n.x - w.velocity_x * n.y;
  const primitive left = {w.density, toward, along_wall, w.pressure},
                  right = {w.density, -toward, along_wall, w.pressure};
  const real wave_speed = wave_speed_estimate(
      gas_carrying(mixture_at(ctx), first_gas(ctx), work->state.scalars), left, right);
  wall_flux flux = {greater(fused(w.density * wave_speed, toward, w.pressure), 0)};
  if (!TERMS(ctx).viscosity)
    return flux;

  const double depth = (place[0] - s.cell->centroid[0]) * ctx->patch.grid.dx * normal[0] +
                       (place[1] - s.cell->centroid[1]) * ctx->patch.grid.dy * normal[1];
  const double reach = fmax(depth, 0.5 * ctx->patch.spacing),
               own[3] = {wall.velocity[0], wall.velocity[1], wall.temperature};
  real fall[3]; // toward the wall, per length
  UNROLL for (int v = 0; v < 3; v++) {
    const real probe =
        fused((real)(depth - reach), along_gradient(per_length(ctx, work->gradients[v]), normal),
              work->diffusing[v]);
    fall[v] = (probe - (real)own[v]) * (real)(1 / reach);
  }
  const real squeeze = fall[0] * n.x + fall[1] * n.y, viscosity = work->transport.viscosity;
  flux.friction[0] = viscosity * (wall.slips ? (real)(4.0 / 3) * squeeze * n.x
                                             : fused((real)(1.0 / 3) * squeeze, n.x, fall[0]));
  flux.friction[1] = viscosity * (wall.slips ? (real)(4.0 / 3) * squeeze * n.y
                                             : fused((real)(1.0 / 3) * squeeze, n.y, fall[1]));
  flux.work = flux.friction[0] * (real)wall.velocity[0] + flux.friction[1] * (real)wall.velocity[1];
  flux.heat = wall.temperature > 0 ? work->transport.conductivity * fall[2] : 0;
  return flux;
}

// `wall` is its area along x and along y, and `area` the whole, as in cut_cell.
INLINE conserved outflow_into_wall(const context *ctx, wall_flux flux, const double wall[2],
                                   double area) {
  const conserved out = {
      0, fused(flux.pressure, (real)(wall[0] * ctx->patch.weight_x), (real)area * flux.friction[0]),
      fused(flux.pressure, (real)(wall[1] * ctx->patch.weight_y), (real)area * flux.friction[1]),
      (real)area * (flux.work + flux.heat)};
  return out;
}

SHARED_ROUTINE conserved outflow_into_body(const context *ctx, cut_side s, wall_flux *flux) {
  *flux = flux_into_wall(ctx, s, s.cell->wall_centre, s.cell->normal, s.cell->condition);
  return outflow_into_wall(ctx, *flux, s.cell->wall, s.cell->wall_area);
}

// Through a side of the grid, toward greater x or y. Its formulas are taken on the face itself.
SHARED_ROUTINE void find_flux_at_side(const context *ctx, cut_side s, int face, double time,
                                      mixed_flux *flux) {
  const int axis = face / 2, sign = face % 2 ? 1 : -1;
  double place[2];
  place_of_face(s.cell, face, place);
  const cut_cell *c = s.cell;
  const side_face at = {(side)face,
                        c->i,
                        c->j,
                        {c->centroid[0], c->centroid[1]},
                        c->face_centre[face],
                        state_on_face(s, face)};
  const mixed_flux none = {{0, 0, 0, 0}};
  mixed_primitive given = {{0, 0, 0, 0}};
  side_kind kind = ctx->patch.sides[face];
  bool has_own_flux = false;
  *flux = none;
  if (kind == SIDE_SEGMENTS) { // the largest part decides what diffuses
    face_parts parts;
    find_parts(ctx, at.which, axis ? c->i : c->j, at.centre, time, false, &parts);
    kind = segments_at(ctx, at.which, axis ? c->i : c->j, parts.part[0].middle, ON_SIDE, time,
                       &given, NULL);
    has_own_flux = needs_own_flux(ctx, &at, &parts, time);
    if (has_own_flux) {
      mixed_flux shared;
      find_shared_flux(ctx, &at, &parts, time, &shared);
      add_flux(mixture_at(ctx), weight_along(ctx, axis), &shared, flux);
    }
  }
  if (is_wall(kind)) {
    const double normal[2] = {axis ? 0.0 : sign, axis ? sign : 0.0};
    const wall_condition slip = {true}, no_slip = {false,
                                                   given.flow.density,
                                                   {given.flow.velocity_x, given.flow.velocity_y}};
    wall_flux into = flux_into_wall(ctx, s, place, normal, kind == SIDE_WALL ? slip : no_slip);
    into.pressure = has_own_flux ? 0 : into.pressure;
    flux->flow = plus_share(flux->flow, (real)sign,
                            outflow_into_wall(ctx, into, normal, weight_along(ctx, axis)));
    return;
  }
  if (!has_own_flux) {
    mixed_primitive outside = at.inside;
    // An outflow is level with the centroid, so that what flows in has no slope to feed on.
    const double level[2] = {axis ? place[0] : c->centroid[0], axis ? c->centroid[1] : place[1]};
    if (kind == SIDE_OUTFLOW)
      outside.flow = state_in_cut_cell(c, s.work, level);
    else
      state_beyond_face(ctx, &at, kind, at.centre, 1, &given, &outside);
    const mixed_primitive behind = sign > 0 ? at.inside : outside,
                          ahead = sign > 0 ? outside : at.inside;
    *flux = flux_between(ctx, flux_among_cut_cells(ctx, s.work, s.work), axis, &behind, &ahead);
  }
  // As if a copy lay beyond. The cell's own slope across the side would feed what made it.
  const double beyond[2] = {1.0 - axis, 1.0 * axis};
  add_diffusion(ctx, axis, s, s, beyond, flux);
}

// Returns false for a face that is closed, or that the march has taken.
INLINE bool find_cut_flux(const context *ctx, cut_side own, int face, double time,
                          mixed_flux *flux) {
  const int axis = face / 2, step = (face % 2 ? 1 : -1) * (axis ? 3 : 1);
  if (own.cell->aperture[face] == 0)
    return false;
  if (!(own.cell->stencil >> (ITSELF + step) & 1)) {
    find_flux_at_side(ctx, own, face, time, flux);
    return true;
  }
  const cut_cell *next = cut_cell_at(ctx, offset_of_neighbour(ctx, own.cell, ITSELF + step));
  if (!next)
    return false;
  const cut_side other = {next, work_of(ctx, next)}, behind = step > 0 ? own : other,
                 ahead = step > 0 ? other : own;
  const mixed_primitive left = state_on_face(behind, 2 * axis + 1),
                        right = state_on_face(ahead, 2 * axis);
  *flux =
      flux_between(ctx, flux_among_cut_cells(ctx, behind.work, ahead.work), axis, &left, &right);
  relieve_slow_face(ctx, axis, behind.work, ahead.work, &left, &right, flux);
  if (diffuses(ctx))
    add_diffusion(ctx, axis, behind, ahead, behind.cell->offset[ITSELF + abs(step)], flux);
  return true;
}

// What gravity and the hoop's pressure give to the momentum.
INLINE conserved body_forces(const context *ctx, cut_side s, gradient fall) {
  const cut_cell_work *work = s.work;
  real hoop = work->state.flow.pressure;
  if (TERMS(ctx).viscosity)
    hoop += hoop_pressure(
        work->transport.viscosity,
        (real)(2 * s.cell->curvature * ctx->patch.weight_y * ctx->patch.per_spacing) *
            work->diffusing[1],
        per_length(ctx, work->gradients[0]).x + per_length(ctx, work->gradients[1]).y);
  const real mass = (real)(2 * s.cell->volume) * work->state.flow.density;
  const conserved increment = {
      0, weight_along(ctx, 0) * mass * fall.x,
      weight_along(ctx, 1) *
          fused(mass, fall.y, (real)(2 * s.cell->curvature * s.cell->volume) * hoop),
      0};
  return increment;
}

SHARED_ROUTINE void update_cut_cell(const context *ctx, const cut_cell *c, double time,
                                    step_plan plan) {
  const gas_mixture *m = mixture_at(ctx);
  const cut_side own = {c, work_of(ctx, c)};
  const ptrdiff_t at = cell_offset(ctx, c->i, c->j);
  const gradient fall = hydrostatic_increment(ctx, at, 1);
  mixed_flux increment = {body_forces(ctx, own, fall)}, flux;
  for (int face = LEFT; face < SIDE_COUNT; face++) {
    if (!find_cut_flux(ctx, own, face, time, &flux))
      continue;
    const real inward = (real)(face % 2 ? -c->aperture[face] : c->aperture[face]);
    double place[2];
    place_of_face(c, face, place);
    const double travelled[2] = {c->centroid[0] - place[0], c->centroid[1] - place[1]};
    flux.flow.energy =
        fused(2 * flux.flow.density, along_gradient(fall, travelled), flux.flow.energy);
    increment.flow = plus_share(increment.flow, inward, flux.flow);
    EACH_SCALAR_OF(m) {
      increment.scalars[k] += inward * (is_per_mass(m, k) ? flux.scalars[k]
                                                          : fused(-own.work->state.scalars[k],
                                                                  flux.volume, flux.scalars[k]));
    }
  }
  wall_flux into_wall;
  if (c->body >= 0)
    increment.flow = plus_share(increment.flow, -1, outflow_into_body(ctx, own, &into_wall));

  const real scale =
      (real)(share_of_stage(ctx->substep.stage) * plan.dt * ctx->patch.per_spacing / c->volume);
  mixed_conserved u = load_mixed(m, &ctx->patch.results, at);
  u.flow = plus_share(u.flow, scale, increment.flow);
  EACH_SCALAR_OF(m) { u.scalars[k] = fused(scale, increment.scalars[k], u.scalars[k]); }
  store_mixed(m, &ctx->patch.results, at, &u);
}

#endif
