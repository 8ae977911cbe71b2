// Each piece's slopes, and its state at the time of the fluxes.
//
// Slopes are fitted by least squares to the centroids of the neighbours that a piece's gas joins.
// Each is scaled back until it stays within their range half way to them (after Barth and Jespersen
// 1989).
#ifndef FLOWINIT_CUT_CELLS_SLOPES_H
#define FLOWINIT_CUT_CELLS_SLOPES_H

#include "cut_cells/pieces.h"
#include "scheme/advection.h"
#include "scheme/muscl_hancock.h"

// Of its velocity, that the walls of a tight place may take from the gas in a step. The faces' own
// damping has most of what is stable.
#define WALL_SHARE 0.25

#define MIXING_PER_COURANT ((real)0.3125)

INLINE gradient gravity_in_cell(const context *ctx, ptrdiff_t at) {
  const gradient none = {0, 0};
  if (!TERMS(ctx).gravity)
    return none;
  const gradient gravity = {2 * ctx->patch.weights[0].IN_REAL * half_cell_gravity(ctx, 0, at),
                            2 * ctx->patch.weights[1].IN_REAL * half_cell_gravity(ctx, 1, at)};
  return gravity;
}

// Of the differences from a piece to its neighbours.
typedef struct {
  gradient slope;
  real lowest, highest;
  real lowest_fitted, highest_fitted; // half way to them, by the slope
  real squares, fitted_squares;
  gradient moments;
} fit;

INLINE void add_difference(fit *f, const cut_neighbour *other, real change) {
  add_to_gradient(&f->slope, change, other->weight);
  f->lowest = lesser(f->lowest, change);
  f->highest = greater(f->highest, change);
  f->squares = fused(change, change, f->squares);
  add_to_gradient(&f->moments, change, other->offset);
}

// With three gases or more, the first one's fraction has a range of its own to keep to.
enum { OTHER_GASES = CONSERVED_VALUES };

typedef struct {
  fit of[OTHER_GASES + 1];
  gradient diffusing[DIFFUSING];
  bool is_near_mark;
} fits;

INLINE bool has_third_gas(const gas_mixture *m) { return first_tracer_of(m) > 2; }

INLINE real share_of_other_gases(const gas_mixture *m, const cell_values *w) {
  real sum = 0;
  EACH_OTHER_GAS(m) { sum += w->value[STATE_SIZE + k]; }
  return sum;
}

INLINE real diffusing_value(const cell_values *w, int n) {
  return n < TEMPERATURE_DIFFUSING ? w->value[W_VELOCITY_X + n]
                                   : w->value[W_PRESSURE] * reciprocal(w->value[W_DENSITY]);
}

INLINE int fit_for(int n) { return n < TEMPERATURE_DIFFUSING ? OF_VELOCITY : OF_TEMPERATURE; }

// A neighbour's pressure counts less the hydrostatic part, as in the march. `weight` is the piece's
// own density times gravity.
INLINE void add_neighbour(const context *ctx, const cut_neighbour *other, const cell_values *u,
                          const cell_values *own, gradient weight, fits *sums) {
  const gas_mixture *m = mixture_at(ctx);
  const cell_values w = molar_values(ctx, u);
  const gradient gravity = gravity_in_cell(ctx, other->cell),
                 both = {fused(u->value[DENSITY], gravity.x, weight.x),
                         fused(u->value[DENSITY], gravity.y, weight.y)};
  EACH_CONSERVED(m) {
    real change = w.value[v] - own->value[v];
    if (v == W_PRESSURE && TERMS(ctx).gravity)
      change = fused((real)-0.5, along_gradient(both, other->offset), change);
    add_difference(&sums->of[v], other, change);
  }
  if (has_third_gas(m))
    add_difference(&sums->of[OTHER_GASES], other,
                   share_of_other_gases(m, &w) - share_of_other_gases(m, own));
  UNROLL for (int n = 0; n < DIFFUSING && TERMS(ctx).viscosity; n++) {
    add_to_gradient(&sums->diffusing[n], diffusing_value(&w, n) - diffusing_value(own, n),
                    other->diffusing_weight[fit_for(n)]);
  }
}

INLINE void try_slope(fit *f, const cut_neighbour *other) {
  const real change = (real)0.5 * along_gradient(f->slope, other->offset);
  f->lowest_fitted = lesser(f->lowest_fitted, change);
  f->highest_fitted = greater(f->highest_fitted, change);
  f->fitted_squares = fused(4 * change, change, f->fitted_squares);
}

// The share of `wanted` that fits in `room`.
INLINE real share_within(real room, real wanted) {
  return wanted > room ? room * reciprocal(greater(wanted, REAL_TINY)) : 1;
}

// 1 if the plane misses the neighbours by less than a tenth of their differences, and 0 from a
// seventh on.
INLINE real smoothness_of(const fit *f) {
  const real misfit = fused(-2, f->slope.x * f->moments.x + f->slope.y * f->moments.y,
                            f->squares + f->fitted_squares);
  return lesser(greater(2 - 100 * misfit * reciprocal(greater(f->squares, REAL_TINY)), 0), 1);
}

// A piece at a wall is at an end of its neighbours' range in any smooth flow, where the least
// curvature would cost it its whole slope. So a smooth one has some slack.
INLINE real scale_of_slope(const fit *f) {
  const real slack = (real)0.1 * smoothness_of(f) * (f->highest - f->lowest);
  return lesser(share_within(f->highest + slack, f->highest_fitted),
                share_within(slack - f->lowest, -f->lowest_fitted));
}

// How far a scalar may depart from its centroid's value, downward and upward. To keep a front
// within its neighbours' range, that is the lesser room of the two either way. But a piece at a
// wall is an end of that range in any smooth flow. So where a plane fits well, it may go on past
// the range, though not past 0 or 1.
typedef struct {
  real down, up;
} leeway;

INLINE leeway leeway_of(const fit *f, real own) {
  const real beyond = smoothness_of(f) * (f->highest - f->lowest), slack = 64 * REAL_EPSILON;
  const leeway room = {
      greater(lesser(beyond - f->lowest, own + f->lowest > -slack ? own : (real)INFINITY), 0),
      greater(lesser(beyond + f->highest, own + f->highest < 1 + slack ? 1 - own : (real)INFINITY),
              0)};
  return room;
}

// `reach` is as far as a face lies, with the drift of half a step.
INLINE real scale_of_scalar(const fit *f, leeway room, gradient reach) {
  return lesser(scale_of_slope(f),
                share_within(lesser(room.down, room.up),
                             reach.x * magnitude(f->slope.x) + reach.y * magnitude(f->slope.y)));
}

// The gases' slopes are scaled together, so that G stays that of the fractions.
INLINE void limit_scalars(const context *ctx, const fits *found, const cell_values *own,
                          gradient reach, real keep, piece_work *work) {
  const gas_mixture *m = mixture_at(ctx);
  real of_gases = keep;
  if (has_third_gas(m))
    of_gases *=
        scale_of_scalar(&found->of[OTHER_GASES],
                        leeway_of(&found->of[OTHER_GASES], share_of_other_gases(m, own)), reach);
  EACH_SCALAR_OF(m) {
    const int v = STATE_SIZE + k;
    const leeway room = leeway_of(&found->of[v], own->value[v]);
    const real scale = keep * scale_of_scalar(&found->of[v], room, reach);
    work->of[STATE_SIZE + k].floor = own->value[v] - room.down;
    work->of[STATE_SIZE + k].ceiling = own->value[v] + room.up;
    work->of[v].slope = scaled_gradient(scale, found->of[v].slope);
    of_gases = is_gas_fraction(m, v) ? lesser(of_gases, scale) : of_gases;
  }
  EACH_SCALAR_OF(m) {
    const int v = STATE_SIZE + k;
    if (!is_tracer(m, v))
      work->of[v].slope = scaled_gradient(of_gases, found->of[v].slope);
  }
}

// Whether slopes leave a quarter of the density and pressure throughout the piece.
INLINE bool stays_positive(const cut_piece *p, primitive w, primitive x, primitive y) {
  const real reach_x = (real)p->reach[0], reach_y = (real)p->reach[1];
  return reach_x * magnitude(x.density) + reach_y * magnitude(y.density) < (real)0.75 * w.density &&
         reach_x * magnitude(x.pressure) + reach_y * magnitude(y.pressure) <
             (real)0.75 * w.pressure;
}

// `ratio` is the step over the spacing, and `increments` are the sources' in it.
INLINE primitive predicted_flow(const context *ctx, const cut_piece *p, const cell_values *u,
                                primitive w, primitive x, primitive y, gradient gravity, real ratio,
                                const cell_values *increments) {
  const gas g = gas_of_values(ctx, u);
  const real specific_volume = reciprocal(u->value[DENSITY]);
  const primitive zero = {0, 0, 0, 0};
  primitive source =
      TERMS(ctx).sourced ? predictor_source_of(g, w, specific_volume, flow_of(increments)) : zero;
  if (TERMS(ctx).is_axisymmetric)
    source = spread_about_axis(g, w, (real)(0.5 * p->per_radius), ratio, source);
  source.velocity_x += (real)0.5 * ratio * gravity.x;
  source.velocity_y += (real)0.5 * ratio * gravity.y;
  return predict_faces(g, w, specific_volume, along(zero, (real)0.5, x), along(zero, (real)0.5, y),
                       ratio, ratio, &source)
      .centre;
}

// A reaction must not take a face past 0 or 1. Nor may it leave the rest of a pool there, which
// need not react alike. Returns what is left of its change, and scales the slope to fit.
INLINE real bounded_reaction(const cut_piece *p, real value, real change, gradient *slope) {
  const real ahead = greater(change < 0 ? value : 1 - value, 0),
             behind = greater(change < 0 ? 1 - value : value, 0);
  const real kept = within(p->kept < 1 ? (real)0.25 * lesser(ahead, behind) : ahead, change);
  *slope = scaled_gradient(share_within(ahead - magnitude(kept), ahead), *slope);
  return kept;
}

INLINE void predict_scalars(const context *ctx, const cut_piece *p, const cell_values *u,
                            const cell_values *own, real ratio, const cell_values *increments,
                            piece_work *work) {
  const gas_mixture *m = mixture_at(ctx);
  EACH_SCALAR_OF(m) {
    const int v = STATE_SIZE + k;
    real value = own->value[v];
    gradient slope = work->of[v].slope;
    if (is_tracer(m, v) && is_sourced(TERMS(ctx).sourced, v)) {
      const real change = (real)0.5 *
                          fused(-value, increments->value[DENSITY], increments->value[v]) *
                          reciprocal(u->value[DENSITY]);
      const bool is_bounded =
          ctx->model.reacting >> k & 1 && magnitude(value - (real)0.5) < (real)0.501;
      value += is_bounded ? bounded_reaction(p, value, change, &slope) : change;
    }
    work->of[v].slope = slope;
    work->of[v].centre =
        fused((real)-0.5 * ratio,
              own->value[W_VELOCITY_X] * slope.x + own->value[W_VELOCITY_Y] * slope.y, value);
  }
}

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

// Between walls that are less than a cell apart, the gas has Poiseuille's profile. Their friction
// slows it at the rate k = 3 nu / h^2, where h is half the width. That may be far too fast for a
// step, so the piece takes only 1 / (1 + k dt) of all its momentum's gains, which is the implicit
// rule. It does the same with the heat from walls of a given temperature.
INLINE void prepare_slot(const context *ctx, const cut_piece *p, const cell_values *u,
                         const cell_values *own, real step, piece_work *work) {
  work->in_slot.slowness = work->in_slot.energy_per_mass = 0;
  work->in_slot.of_momentum = work->in_slot.of_energy = work->in_slot.of_mixing = 1;
  if (!TERMS(ctx).viscosity || p->slot.per_width[OF_TEMPERATURE] == 0)
    return;
  const gas g = gas_of_values(ctx, u);
  const real specific_volume = reciprocal(u->value[DENSITY]),
             per_unit = (real)ctx->patch.per_spacing, sticky = (real)p->slot.per_width[OF_VELOCITY];
  const real drag = 3 * work->transport.viscosity * per_unit * specific_volume * sticky * sticky,
             cooling = work->transport.conductivity * per_unit * g.gamma_less_one *
                       reciprocal(own->value[W_DENSITY]) *
                       (real)(p->slot.per_width[OF_TEMPERATURE] * p->slot.isothermal);
  work->in_slot.slowness =
      drag *
      reciprocal(square_root(sound_speed_squared(g, own->value[W_PRESSURE], specific_volume)));
  work->in_slot.of_momentum = reciprocal(fused(drag, step * per_unit, 1));
  work->in_slot.of_energy = reciprocal(fused(cooling, step * per_unit, 1));
  work->in_slot.energy_per_mass = u->value[TOTAL_ENERGY] * specific_volume;
  const real seeping =
      reciprocal(fused(8 * drag, step * per_unit, 1)); // mixing would outrun the flow
  work->in_slot.of_mixing = seeping * seeping;
}

// All the way at a jump, between gases, and in a narrow place. Elsewhere it goes by the step's
// Courant number, so that a shorter step does not smooth more in the same time.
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
  return p->gap > 0 || found->is_near_mark
             ? 1
             : lesser(greater(roughness, MIXING_PER_COURANT * courant), 1);
}

INLINE void fit_neighbours(const context *ctx, const cut_piece *p, const cell_values *own,
                           gradient weight, fits *found) {
  const gas_mixture *m = mixture_at(ctx);
  const cut_neighbour *first = ctx->patch.bodies.neighbours + p->neighbours.first,
                      *end = first + p->neighbours.count;
  found->is_near_mark = ctx->substep.is_correction && ctx->substep.marks[p->cell];
  for (const cut_neighbour *other = first; other < end && ctx->substep.is_correction; other++)
    found->is_near_mark |= ctx->substep.marks[other->cell];
  for (const cut_neighbour *some = first; some < end; some += NEIGHBOURS_AT_ONCE) {
    cell_values u[NEIGHBOURS_AT_ONCE];
    UNROLL for (int n = 0; n < NEIGHBOURS_AT_ONCE; n++) u[n] =
        values_of_cell(ctx, &ctx->patch.planes, some[n].at);
    if (ctx->substep.stage > 0)
      UNROLL for (int n = 0; n < NEIGHBOURS_AT_ONCE; n++) u[n] =
          physical_values(ctx, some[n].at, u[n]);
    UNROLL for (int n = 0; n < NEIGHBOURS_AT_ONCE; n++)
        add_neighbour(ctx, some + n, &u[n], own, weight, found);
  }
  for (const cut_neighbour *some = first; some < end; some += NEIGHBOURS_AT_ONCE)
    UNROLL for (int n = 0; n < NEIGHBOURS_AT_ONCE; n++) {
      EACH_CONSERVED(m) { try_slope(&found->of[v], some + n); }
      if (has_third_gas(m))
        try_slope(&found->of[OTHER_GASES], some + n);
    }
}

// What a piece has from the fields alone.
typedef struct {
  cell_values u, own;
  gradient gravity;
  fits found;
} piece_survey;

INLINE piece_survey look_round(const context *ctx, const cut_piece *p) {
  piece_survey near = {values_of_piece(ctx, p)};
  near.own = molar_values(ctx, &near.u);
  near.gravity = gravity_in_cell(ctx, p->cell);
  fit_neighbours(ctx, p, &near.own, scaled_gradient(near.u.value[DENSITY], near.gravity),
                 &near.found);
  return near;
}

// With a step of no length, the state stays as it is.
INLINE void reconstruct_piece(const context *ctx, const cut_piece *p, const piece_survey *near,
                              double step, piece_work *work) {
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
  prepare_slot(ctx, p, &u, &own, (real)step, work);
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
