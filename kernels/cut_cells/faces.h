// The fluxes through the faces of the pieces:
//
//     V U' = V U - dt (sum of A F over the faces and the walls).
//
// A piece takes each face's pressure less what its own gas would have there at rest. The sum of
// those is its weight and the push of its hoop, so neither needs a term of its own, and gas at rest
// stays so whatever the rounding of the faces.
#ifndef FLOWINIT_CUT_CELLS_FACES_H
#define FLOWINIT_CUT_CELLS_FACES_H

#include "boundary/shared_faces.h"
#include "cut_cells/walls.h"

INLINE flux_kind flux_among_pieces(const context *ctx, const piece_work *a, const piece_work *b) {
  if (a->is_at_fault || b->is_at_fault ||
      (watches_for_shocks(ctx->model.flux) && (a->is_in_shock || b->is_in_shock)))
    return FLUX_HLL;
  return ctx->model.flux;
}

// These two are in the frame of a face, whose normal is along x.
INLINE mixed_flux flux_between(const context *ctx, flux_kind kind, const mixed_primitive *left,
                               const mixed_primitive *right) {
  const gas_mixture *m = mixture_at(ctx);
  const gas left_gas = gas_carrying(m, first_gas(ctx), left->scalars),
            right_gas = gas_carrying(m, first_gas(ctx), right->scalars);
  const real wave_speed =
      wave_speed_for(ctx->model.flux, left_gas.gamma > right_gas.gamma ? left_gas : right_gas,
                     left->flow, right->flow);
  return with_scalars(
      m, 0, riemann_flux(kind, left_gas, left->flow, right_gas, right->flow, wave_speed, 1), left,
      right);
}

INLINE real squared_sound_in(const context *ctx, const mixed_primitive *w) {
  return sound_speed_squared(gas_carrying(mixture_at(ctx), first_gas(ctx), w->scalars),
                             w->flow.pressure, reciprocal(w->flow.density));
}

// What the predictor has added to a piece's velocity along a normal.
INLINE real predicted_change(const piece_work *work, const double normal[2]) {
  const gradient change = {work->of[W_VELOCITY_X].centre - work->diffusing[0],
                           work->of[W_VELOCITY_Y].centre - work->diffusing[1]};
  return along_gradient(change, normal);
}

// As scheme/low_mach.h tells, but with no K, whose stencil a wall would cut. In its place a seventh
// of the damping stays, or noise grows beside a small body in some thousands of steps.
INLINE void relieve_slow_face(const context *ctx, const cut_face *face, const piece_work *behind,
                              const piece_work *ahead, const mixed_primitive *left,
                              const mixed_primitive *right, mixed_flux *flux) {
  const real share = (real)0.85 * lesser(behind->solenoidal, ahead->solenoidal);
  if (!ctx->model.keeps_eddies || share == 0)
    return;
  const real jump =
      (left->flow.velocity_x - right->flow.velocity_x) -
      (predicted_change(behind, face->normal) - predicted_change(ahead, face->normal));
  const real sound =
      square_root(greater(squared_sound_in(ctx, left), squared_sound_in(ctx, right)));
  relieve_flux(ctx->model.flux, left->flow, right->flow, sound, share * jump,
               &flux->flow.momentum_x, &flux->flow.energy);
}

// Along and across a normal.
INLINE gradient in_frame(gradient g, const double normal[2]) {
  const gradient turned = {along_gradient(g, normal),
                           g.y * (real)normal[0] - g.x * (real)normal[1]};
  return turned;
}

// From one piece's centroid to the other's.
typedef struct {
  double offset[2];
  real per_square;
  real past_middle; // how far along it the face lies, as a share
} centroid_line;

// Two centroids that are closer than the face's thickness would make it too stiff.
INLINE centroid_line line_across(const cut_face *face) {
  const double x = face->arms[0][0] - face->arms[1][0], y = face->arms[0][1] - face->arms[1][1];
  const real per_square = reciprocal((real)fmax(x * x + y * y, face->thickness * face->thickness));
  const double ahead =
      (face->arms[0][0] + face->arms[1][0]) * x + (face->arms[0][1] + face->arms[1][1]) * y;
  const centroid_line line = {
      {x, y}, per_square, within((real)0.5, (real)(0.5 * ahead) * per_square)};
  return line;
}

// The mean of two pieces' gradients, corrected by the difference between their centroids, and then
// taken to the face.
INLINE gradient gradient_on_face(gradient one, gradient other, real difference,
                                 centroid_line line) {
  gradient mean = {(real)0.5 * (one.x + other.x), (real)0.5 * (one.y + other.y)};
  add_to_gradient(&mean, line.per_square * (difference - along_gradient(mean, line.offset)),
                  line.offset);
  const gradient on_face = {fused(line.past_middle, other.x - one.x, mean.x),
                            fused(line.past_middle, other.y - one.y, mean.y)};
  return on_face;
}

INLINE void add_tracer_diffusion(const context *ctx, const cut_face *face, const piece_work *one,
                                 const piece_work *other, mixed_flux *flux) {
  const centroid_line line = line_across(face);
  const real density = harmonic_mean(one->density, other->density);
  EACH_SCALAR_OF(mixture_at(ctx)) {
    const int v = STATE_SIZE + k;
    const gradient g = gradient_on_face(one->of[v].slope, other->of[v].slope,
                                        other->of[v].centre - one->of[v].centre, line);
    flux->scalars[k] -= (real)(ctx->parameters.transport.diffusivity[k] * ctx->patch.per_spacing) *
                        density * along_gradient(g, face->normal);
  }
}

// In the face's frame. `spreading` is v / r there.
INLINE void add_stresses(const context *ctx, const cut_face *face, const piece_work *one,
                         const piece_work *other, centroid_line line, real spreading,
                         mixed_flux *flux) {
  gradient g[DIFFUSING];
  UNROLL for (int n = 0; n < DIFFUSING; n++) {
    g[n] = in_frame(gradient_on_face(one->gradients[n], other->gradients[n],
                                     other->diffusing[n] - one->diffusing[n], line),
                    face->normal);
  }
  const gradient mean = {(real)0.5 * (one->diffusing[0] + other->diffusing[0]),
                         (real)0.5 * (one->diffusing[1] + other->diffusing[1])},
                 ahead = {g[0].x, g[1].x}, aside = {g[0].y, g[1].y};
  const gradient velocity = in_frame(mean, face->normal), across = in_frame(ahead, face->normal),
                 along_face = in_frame(aside, face->normal);
  const face_motion motion = {velocity.x,
                              velocity.y,
                              across.x,
                              across.y,
                              g[TEMPERATURE_DIFFUSING].x,
                              along_face.x,
                              along_face.y + spreading};
  const transport t = {harmonic_mean(one->transport.viscosity, other->transport.viscosity),
                       harmonic_mean(one->transport.conductivity, other->transport.conductivity)};
  const viscous_flux found = viscous_flux_in_x(t, motion);
  const conserved stresses = {0, found.normal, found.shear, found.energy};
  flux->flow = plus_share(flux->flow, (real)ctx->patch.per_spacing, stresses);
}

INLINE real spreading_in(const context *ctx, int piece) {
  return TERMS(ctx).is_axisymmetric
             ? (real)ctx->patch.bodies.pieces[piece].per_radius * work_of(ctx, piece)->diffusing[1]
             : 0;
}

INLINE real slot_resistance(const cut_face *face, int ahead, const piece_work *work) {
  return (real)0.5 * work->slot.slowness * (real)face->slot_paths[ahead];
}

// Where friction bears a drop in pressure, a Riemann solver would take that drop for a wave, and
// let 1 + k l / (2 c) times too much through (after Gosse and Toscani 2002). `resistance` is that
// excess.
INLINE void resist(const context *ctx, real resistance, mixed_flux *flux) {
  if (resistance == 0)
    return;
  const real share = reciprocal(1 + resistance);
  flux->flow.density *= share;
  flux->flow.energy *= share;
  flux->volume *= share;
  EACH_SCALAR_OF(mixture_at(ctx)) { flux->scalars[k] *= share; }
}

INLINE mixed_flux flux_between_pieces(const context *ctx, const cut_face *face) {
  const piece_work *behind = work_of(ctx, face->piece), *ahead = work_of(ctx, face->beyond);
  mixed_primitive left = state_in_piece(ctx, behind, face->arms[0]),
                  right = state_in_piece(ctx, ahead, face->arms[1]);
  left.flow = facing(face->normal, left.flow);
  right.flow = facing(face->normal, right.flow);
  mixed_flux flux = flux_between(ctx, flux_among_pieces(ctx, behind, ahead), &left, &right);
  relieve_slow_face(ctx, face, behind, ahead, &left, &right, &flux);
  if (TERMS(ctx).viscosity)
    resist(ctx, slot_resistance(face, 0, behind) + slot_resistance(face, 1, ahead), &flux);
  if (TERMS(ctx).tracers_diffuse)
    add_tracer_diffusion(ctx, face, behind, ahead, &flux);
  if (TERMS(ctx).viscosity)
    add_stresses(ctx, face, behind, ahead, line_across(face),
                 (real)0.5 * (spreading_in(ctx, face->piece) + spreading_in(ctx, face->beyond)),
                 &flux);
  flux.flow = turned_back(face->normal, flux.flow);
  return flux;
}

// Of a side that lets gas through, in the face's frame.
INLINE mixed_flux flux_through_side(const context *ctx, const cut_face *face, const side_face *at,
                                    side_kind kind, const mixed_primitive *given) {
  const piece_work *work = work_of(ctx, face->piece);
  // An outflow is level with the centroid, so that what flows in has no slope to feed on.
  const double level[2] = {at->which < BOTTOM ? 0 : face->arms[0][0],
                           at->which < BOTTOM ? face->arms[0][1] : 0};
  mixed_primitive inside = at->inside, outside = state_in_piece(ctx, work, level);
  if (kind != SIDE_OUTFLOW)
    state_beyond_face(ctx, at, kind, at->centre, 1, given, &outside);
  inside.flow = facing(face->normal, inside.flow);
  outside.flow = facing(face->normal, outside.flow);
  return flux_between(ctx, flux_among_pieces(ctx, work, work), &inside, &outside);
}

// Outward. The side's formulas are taken on the face itself.
SHARED_ROUTINE void find_flux_at_side(const context *ctx, const cut_face *face, mixed_flux *flux) {
  const cut_piece *p = &ctx->patch.bodies.pieces[face->piece];
  const piece_work *work = work_of(ctx, face->piece);
  const side which = (side)face->beyond;
  const int n = which < BOTTOM ? p->j : p->i;
  const side_face at = {which,
                        p->i,
                        p->j,
                        {p->centroid[0], p->centroid[1]},
                        face->centre,
                        state_in_piece(ctx, work, face->arms[0]),
                        p};
  const mixed_flux none = {{0, 0, 0, 0}};
  mixed_primitive given = {{0, 0, 0, 0}};
  side_kind kind = ctx->patch.sides[which];
  bool has_own_flux = false;
  *flux = none;
  if (TERMS(ctx).has_side_states &&
      kind == SIDE_SEGMENTS) { // the largest part decides what diffuses
    const double time = time_of_fluxes(ctx);
    face_parts parts;
    find_parts(ctx, which, n, at.centre, time, false, &parts);
    kind = given_on_side(ctx, which, n, parts.part[0].middle, time, &given);
    has_own_flux = needs_own_flux(ctx, &at, &parts, time);
    if (has_own_flux) {
      mixed_flux shared;
      find_shared_flux(ctx, &at, &parts, time, &shared);
      add_flux(mixture_at(ctx), which % 2 ? 1 : -1, &shared, flux);
    }
  }
  if (is_wall(kind)) {
    wall_flux into = flux_into_wall(ctx, face, condition_of_side(kind, &given), false);
    into.pressure = has_own_flux ? 0 : into.pressure;
    flux->flow = plus_share(flux->flow, 1, flow_into_wall(face, into));
    return;
  }
  mixed_flux through = has_own_flux ? none : flux_through_side(ctx, face, &at, kind, &given);
  if (TERMS(ctx).viscosity && kind != SIDE_INLET) {
    resist(ctx, slot_resistance(face, 0, work), &through);
    resist(ctx, slot_resistance(face, 0, work), flux);
  }
  // As if a copy lay beyond. The piece's own slope across the side would feed what made it.
  const centroid_line to_copy = {{face->normal[0], face->normal[1]}, 1, 0};
  if (TERMS(ctx).viscosity)
    add_stresses(ctx, face, work, work, to_copy, spreading_in(ctx, face->piece), &through);
  through.flow = turned_back(face->normal, through.flow);
  add_flux(mixture_at(ctx), 1, &through, flux);
}

// In a correction, a tight place that has been emptied is let down more slowly.
INLINE double openness_of(const context *ctx, const cut_face *face) {
  const bool is_choked =
      ctx->substep.is_correction && face->is_tight &&
      (work_of(ctx, face->piece)->is_at_fault ||
       (face->kind == BETWEEN_PIECES && work_of(ctx, face->beyond)->is_at_fault));
  return is_choked ? 0.125 : 1;
}

typedef struct {
  double rate[CONSERVED_VALUES];
} receipt_values;

INLINE void store_receipt(const context *ctx, int n, const receipt_values *values) {
  double *receipt = receipt_at(ctx, n);
  EACH_CONSERVED(mixture_at(ctx)) { receipt[v] = values->rate[v]; }
}

// That of the piece behind a face, or the one ahead. Gravity works on the mass
// that comes in, on its way to the centroid.
INLINE receipt_values part_in_flux(const context *ctx, const cut_face *face, int ahead,
                                   const mixed_flux *flux) {
  const gas_mixture *m = mixture_at(ctx);
  const piece_work *work = work_of(ctx, ahead ? face->beyond : face->piece);
  const double *arm = face->arms[ahead],
               inward = (ahead ? face->area : -face->area) * openness_of(ctx, face);
  const real resting = resting_pressure(ctx, work, arm),
             fall = TERMS(ctx).gravity ? -along_gradient(work->gravity, arm) : 0;
  receipt_values part = {{0}};
  double *receipt = part.rate;
  receipt[DENSITY] = inward * flux->flow.density;
  receipt[MOMENTUM_X] = inward * (flux->flow.momentum_x - resting * (real)face->normal[0]);
  receipt[MOMENTUM_Y] = inward * (flux->flow.momentum_y - resting * (real)face->normal[1]);
  receipt[TOTAL_ENERGY] = inward * fused(flux->flow.density, fall, flux->flow.energy);
  EACH_SCALAR_OF(m) {
    receipt[STATE_SIZE + k] =
        inward * (is_per_mass(m, k) ? flux->scalars[k]
                                    : fused(-work->earlier_g, flux->volume, flux->scalars[k]));
  }
  return part;
}

// A piece's first receipt has what no face of its own brings: the resting pressure on the march's
// faces, the hoop's stress, and the evening out of its gases' temperatures.
INLINE void fill_own_receipt(const context *ctx, const cut_piece *p, const piece_work *work,
                             double dt) {
  const gas_mixture *m = mixture_at(ctx);
  const double pressure = work->of[W_PRESSURE].centre;
  const gradient weight = scaled_gradient(work->density, work->gravity);
  double rates[CONSERVED_VALUES] = {0, p->rim_area[0] * pressure + p->rim_moment[0] * weight.x,
                                    p->rim_area[1] * pressure + p->rim_moment[1] * weight.y};
  if (TERMS(ctx).viscosity && TERMS(ctx).is_axisymmetric)
    rates[MOMENTUM_Y] +=
        p->size * p->per_radius * ctx->patch.per_spacing *
        hoop_pressure(work->transport.viscosity, (real)p->per_radius * work->diffusing[1],
                      work->gradients[0].x + work->gradients[1].y);
  if (TERMS(ctx).viscosity && has_gases(m) && !p->is_on_rim) {
    const double *of_gas = ctx->parameters.transport.energy_per_pressure,
                 ratio = dt * ctx->patch.per_spacing,
                 closeness = ctx->patch.weight_x * ctx->patch.weight_x +
                             ctx->patch.weight_y * ctx->patch.weight_y;
    real mean = (real)of_gas[0];
    EACH_OTHER_GAS(m) { mean += work->of[STATE_SIZE + k].centre * (real)(of_gas[k] - of_gas[0]); }
    rates[STATE_SIZE] =
        p->size / ratio *
        thermal_relaxation((real)(2 * ratio * closeness * ctx->patch.per_spacing),
                           work->transport.conductivity, reciprocal(work->of[W_DENSITY].centre),
                           work->of[STATE_SIZE].centre, mean);
  }
  double *receipt = receipt_at(ctx, p->receipts.first);
  EACH_CONSERVED(m) { receipt[v] = rates[v]; }
}

#endif
