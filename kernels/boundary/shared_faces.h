// The flux through a face of a side that several segments share: the sum of theirs, each times its
// share s of the face's area.
//
//     F = sum of s F(inside, segment)
//
// A face is small beside a wave of sound, so the gas inside meets all the parts with one pressure:
// that on a piston which moves at their mean velocity. A wall's part takes just that pressure.
//
// The faces of an inlet take their fluxes from here too, as do those with knots, and those where a
// side drives a shock.
#ifndef FLOWINIT_BOUNDARY_SHARED_FACES_H
#define FLOWINIT_BOUNDARY_SHARED_FACES_H

#include "boundary/side_states.h"
#include "scheme/mixed_flux.h"

// The share of a face that is no wall.
INLINE double open_share(const context *ctx, side which, const face_parts *parts) {
  double open = 0;
  bool has_wall = false;
  for (int k = 0; k < parts->count; k++) {
    const bool is_closed = is_wall(kind_of_part(ctx, which, parts->part[k]));
    open += is_closed ? 0 : parts->part[k].share;
    has_wall |= is_closed;
  }
  return has_wall ? open : 1;
}

// Whether the flux must be just that of the state outside a right side. An inlet then admits its
// own gas exactly. Where an outlet or a reservoir drives a shock into gas that leaves, an
// approximate solver would let a slow one rest in the edge cell.
INLINE bool imposes_state(side_kind kind, primitive inside, primitive outside) {
  return kind == SIDE_INLET || (meets_inside(kind) && outside.velocity_x > 0 &&
                                outside.pressure > (real)1.01 * inside.pressure);
}

// The same for a state that changes with time, if it enters faster than sound and sweeps its shock
// in. An approximate solver takes some steps to agree, which a short pulse does not have.
OUT_OF_LINE bool is_swept_in(const context *ctx, side which, side_kind kind, double open,
                             const mixed_primitive *inside, const mixed_primitive *outside) {
  if (kind != SIDE_STATE || !ctx->parameters.is_timed[which])
    return false;
  const gas g = gas_carrying(mixture_at(ctx), first_gas(ctx), outside->scalars);
  const primitive w = outside->flow;
  const double gamma = g.gamma,
               squared_mach = w.density * w.velocity_x * w.velocity_x / (gamma * w.pressure);
  // Behind a shock that stood on the face.
  const double pressure = w.pressure * (1 + 2 * gamma * (squared_mach - 1) / (gamma + 1)),
               velocity = w.velocity_x * (gamma - 1 + 2 / squared_mach) / (gamma + 1);
  return w.velocity_x < 0 && squared_mach > 1 &&
         piston_pressure(gas_carrying(mixture_at(ctx), first_gas(ctx), inside->scalars),
                         inside->flow, open * velocity) <= pressure;
}

// The state beyond a point of the face, as if that were of a right side.
INLINE mixed_primitive beyond_point(const context *ctx, const side_face *face, side_kind kind,
                                    double shift, double open, const mixed_primitive *given) {
  mixed_primitive outside = face->inside;
  if (!copies_cells(kind))
    state_beyond_face(ctx, face, kind, shift, open, given, &outside);
  outside.flow = turned_to_side(face->which, false, outside.flow);
  return outside;
}

// The same for a face with no wall, from what the side gives there.
OUT_OF_LINE side_kind state_of_part(const context *ctx, const side_face *face, double shift,
                                    double time, mixed_primitive *outside) {
  mixed_primitive given;
  const side_kind kind = given_on_side(ctx, face->which, face->which < BOTTOM ? face->j : face->i,
                                       shift, time, &given);
  *outside = beyond_point(ctx, face, kind, shift, 1, &given);
  return kind;
}

// Whether the face's ghost cells would give the wrong flux. They are enough for walls alone.
INLINE bool needs_own_flux(const context *ctx, const side_face *face, const face_parts *parts,
                           double time) {
  if (!TERMS(ctx).has_side_fluxes)
    return false;
  if (parts->count > 1 || has_knots(ctx, face->which, face->which < BOTTOM ? face->j : face->i))
    return open_share(ctx, face->which, parts) > 0;
  const side_kind own = kind_of_part(ctx, face->which, parts->part[0]);
  if (own == SIDE_INLET || is_open_to_viscous_gas(ctx, own))
    return true;
  if (!meets_inside(own) && !(own == SIDE_STATE && ctx->parameters.is_timed[face->which]))
    return false;
  mixed_primitive inside = face->inside, outside;
  const side_kind kind = state_of_part(ctx, face, face->centre, time, &outside);
  inside.flow = turned_to_side(face->which, false, inside.flow);
  return imposes_state(kind, inside.flow, outside.flow) ||
         is_swept_in(ctx, face->which, kind, 1, &inside, &outside);
}

INLINE void add_flux(const gas_mixture *m, real share, const mixed_flux *more, mixed_flux *sum) {
  sum->flow = plus_share(sum->flow, share, more->flow);
  sum->volume = fused(share, more->volume, sum->volume);
  EACH_SCALAR_OF(m)
  sum->scalars[k] = fused(share, more->scalars[k], sum->scalars[k]);
}

// Out through a right side. Beside a wall, the gas in front of an opening moves as that in it does.
OUT_OF_LINE void flux_of_opening(const context *ctx, side which, side_kind kind, double open,
                                 const mixed_primitive *inside, const mixed_primitive *outside,
                                 mixed_flux *flux) {
  const gas_mixture *m = mixture_at(ctx);
  const bool is_imposed = (open < 1 && meets_inside(kind)) ||
                          imposes_state(kind, inside->flow, outside->flow) ||
                          is_swept_in(ctx, which, kind, open, inside, outside);
  mixed_primitive front = is_imposed ? *outside : *inside;
  const gas within = gas_carrying(m, first_gas(ctx), front.scalars),
            beyond = gas_carrying(m, first_gas(ctx), outside->scalars);
  if (open < 1 && !is_imposed && kind != SIDE_OUTFLOW) {
    front.flow = behind_wave(within, front.flow,
                             piston_pressure(within, front.flow, open * outside->flow.velocity_x));
    front.flow.velocity_x = outside->flow.velocity_x;
  }
  const real wave_speed =
      wave_speed_estimate(within.gamma > beyond.gamma ? within : beyond, front.flow, outside->flow);
  *flux = with_scalars(
      m, 0, riemann_flux(FLUX_HLLC, within, front.flow, beyond, outside->flow, wave_speed, 1),
      &front, outside);
}

// Near an edge, a jet spreads within its first cell, whose velocity then differs from the face's
// with no wave between. So an inlet's gas takes its density there from the cell's pressure, and
// only its force from the piston's. This keeps the temperature, and returns the fall in pressure.
INLINE real expand_to(real pressure, primitive *entering) {
  const real fall = entering->pressure - pressure;
  entering->density *= pressure / entering->pressure;
  entering->pressure = pressure;
  return fall;
}

// Whether a part has a velocity of its own. An edge that moves between states is usually a wave,
// which the gas inside holds too.
INLINE bool is_piston(const context *ctx, side which, face_part part) {
  const side_kind kind = kind_of_part(ctx, which, part);
  return kind == SIDE_INLET || (kind == SIDE_STATE && !ctx->parameters.has_moving_ends[which]);
}

// The gas in front of piston k moves with it, and so outruns the mean of the face's gas by
//
//     sum over the other pistons of s (u_k - u).
//
// That is outward. Walls would add to it, but `open` accounts for them.
OUT_OF_LINE real lead_of_piston(const context *ctx, const side_face *face, const face_parts *parts,
                                int k, double time) {
  double others = 0, flow = 0;
  mixed_primitive outside;
  for (const face_part *part = parts->part; part < parts->part + parts->count; part++) {
    if (part == &parts->part[k] || !is_piston(ctx, face->which, *part))
      continue;
    state_of_part(ctx, face, part->middle, time, &outside);
    others += part->share;
    flow += part->share * outside.flow.velocity_x;
  }
  if (others == 0)
    return 0;
  state_of_part(ctx, face, parts->part[k].middle, time, &outside);
  return (real)(others * outside.flow.velocity_x - flow);
}

// Outward, as the side's formulas give it.
OUT_OF_LINE real given_velocity(const context *ctx, side which, int n, double shift, double time) {
  mixed_primitive given;
  given_on_side(ctx, which, n, shift, time, &given);
  return turned_to_side(which, false, given.flow).velocity_x;
}

// On a face with knots, each point is a piston. Its lead is share u - flow, by these two sums.
typedef struct {
  double share, flow;
} pistons;

OUT_OF_LINE pistons sum_pistons(const context *ctx, side which, int n, const face_parts *parts,
                                double time) {
  pistons all = {0, 0};
  for (const face_part *part = parts->part; part < parts->part + parts->count; part++) {
    if (!is_piston(ctx, which, *part))
      continue;
    const knotted_part pieces = with_knots(ctx, which, n, *part);
    double halves[2] = {0, 0};
    for (int g = 0; g < 2 * pieces.pieces; g++) {
      const face_point at = point_of_part(ctx, which, n, &pieces, g % 2, g / 2);
      halves[g % 2] += at.weight * given_velocity(ctx, which, n, at.shift, time);
    }
    all.share += part->share;
    all.flow += part->share * (halves[0] + halves[1]);
  }
  return all;
}

INLINE bool are_same_primitives(const gas_mixture *m, const mixed_primitive *a,
                                const mixed_primitive *b) {
  bool are_same = a->flow.density == b->flow.density && a->flow.velocity_x == b->flow.velocity_x &&
                  a->flow.velocity_y == b->flow.velocity_y && a->flow.pressure == b->flow.pressure;
  EACH_SCALAR_OF(m) { are_same &= a->scalars[k] == b->scalars[k]; }
  return are_same;
}

// Toward greater x or y, per unit of dt/dx or dt/dy. Returns the greatest signal speed beyond,
// which is all that it finds if `flux` is NULL.
OUT_OF_LINE real find_shared_flux(const context *ctx, const side_face *face,
                                  const face_parts *parts, double time, mixed_flux *flux) {
  const gas_mixture *m = mixture_at(ctx);
  const side which = face->which;
  const int n = which < BOTTOM ? face->j : face->i;
  const double open = open_share(ctx, which, parts);
  mixed_primitive inside = face->inside;
  inside.flow = turned_to_side(which, false, inside.flow);
  const mixed_flux none = {{0, 0, 0, 0}};
  mixed_flux out = none;
  real fastest = 0;
  const bool is_knotted = has_knots(ctx, which, n);
  pistons all = {0, 0};
  if (is_knotted)
    all = sum_pistons(ctx, which, n, parts, time);
  for (int k = 0; k < parts->count; k++) {
    const face_part part = parts->part[k];
    if (is_wall(kind_of_part(ctx, which, part)))
      continue;
    mixed_primitive before = inside;
    if (!is_knotted && parts->count > 1 && is_piston(ctx, which, part))
      before.flow.velocity_x += lead_of_piston(ctx, face, parts, k, time);
    side_face own = *face;
    const bool spreads = flux && kind_of_part(ctx, which, part) == SIDE_INLET &&
                         (is_knotted || lies_near_edge(ctx, which, n, time));
    const knotted_part pieces = with_knots(ctx, which, n, part);
    mixed_flux halves[2] = {none, none}, through = none;
    mixed_primitive last_given = inside;
    side_kind last_kind = SIDE_NONE;
    for (int g = 0; g < 2 * pieces.pieces; g++) {
      const face_point at = point_of_part(ctx, which, n, &pieces, g % 2, g / 2);
      mixed_primitive given;
      const side_kind kind = given_on_side(ctx, which, n, at.shift, time, &given);
      // A small grid's step waits for this face, and most jets are uniform across it.
      if (TERMS(ctx).gravity || kind != last_kind || !are_same_primitives(m, &given, &last_given)) {
        if (is_knotted && is_piston(ctx, which, part))
          before.flow.velocity_x =
              inside.flow.velocity_x +
              (real)(all.share * turned_to_side(which, false, given.flow).velocity_x - all.flow);
        own.inside.flow = turned_to_side(which, true, before.flow);
        mixed_primitive outside = beyond_point(ctx, &own, kind, at.shift, open, &given);
        mixed_primitive upright = outside;
        upright.flow = turned_to_side(which, true, outside.flow);
        fastest = greater(fastest, speed_of_given(ctx, &upright));
        if (flux) {
          const real push = spreads && outside.flow.velocity_x < 0
                                ? expand_to(inside.flow.pressure, &outside.flow)
                                : 0;
          flux_of_opening(ctx, which, kind, open, &before, &outside, &through);
          through.flow.momentum_x += push;
        }
      }
      last_kind = kind;
      last_given = given;
      add_flux(m, (real)at.weight, &through, &halves[g % 2]);
    }
    add_flux(m, 1, &halves[1], &halves[0]);
    add_flux(m, (real)part.share, &halves[0], &out);
  }
  if (!flux)
    return fastest;
  if (open < 1)
    out.flow.momentum_x +=
        (real)((1 - open) * piston_pressure(gas_carrying(m, first_gas(ctx), inside.scalars),
                                            inside.flow, out.volume));
  *flux = none;
  add_flux(m, which % 2 ? 1 : -1, &out, flux);
  flux->flow.momentum_x = out.flow.momentum_x;
  flux->flow = rotated_flux(which >= BOTTOM, flux->flow);
  return fastest;
}

#endif
