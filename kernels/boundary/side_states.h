// What a side is at one of its ghost cells, and the state that it puts there if that is no copy.
// A segment's formulas are evaluated at the ghost cell's centre.
#ifndef FLOWINIT_BOUNDARY_SIDE_STATES_H
#define FLOWINIT_BOUNDARY_SIDE_STATES_H

#include "boundary/open_sides.h"
#include "formula/regions.h"
#include "scheme/muscl_hancock.h"

// A step starts at `start`. With `dt` above 0, a state is wanted for the whole of it.
typedef struct {
  double start, dt;
} time_span;

INLINE real speed_of_given(const context *ctx, const mixed_primitive *given) {
  const mixed_conserved u = to_mixed_conserved(mixture_at(ctx), first_gas(ctx), given);
  return limiting_speed(ctx, &u);
}

// A no-slip wall gives its velocity, and in place of the density its temperature as in
// wall_condition.
INLINE primitive no_slip_values(const context *ctx, const compiled_region *segment,
                                const points *at) {
  double values[3] = {0};
  for (int v = 0; v < 3; v++)
    evaluate(&ctx->parameters.formulas, segment->value[v == 0 ? TEMPERATURE : v], at, &values[v]);
  const bool is_bad = segment->value[TEMPERATURE].count > 0 && !(values[0] > 0);
  const primitive w = {is_bad ? (real)NAN : (real)(values[0] * mixture_at(ctx)->gas_constant[0]),
                       (real)values[1], (real)values[2], 0};
  return w;
}

// At a place that is `shift_x` and `shift_y` cells from the centre of cell (i, j).
OUT_OF_LINE side_kind segments_near(const context *ctx, side which, int i, int j, double shift_x,
                                    double shift_y, double time, mixed_primitive *given) {
  const program *formulas = &ctx->parameters.formulas;
  const span segments = ctx->parameters.segments[which];
  const int row = ctx->patch.first_row + j;
  points at = {{cell_x(&ctx->patch.grid, i, shift_x)},
               cell_y(&ctx->patch.grid, row, shift_y),
               time,
               i,
               0,
               row};
  point_states c;
  clear_states(mixture_at(ctx), &c);
  bool is_undefined = false;
  for (int n = 0; n < segments.count; n++)
    is_undefined |= apply_region(mixture_at(ctx), formulas, segments.first + n, &at, &c);
  // A `where` that is NaN gives an unphysical state, which is reported, whatever the segment's
  // type.
  const side_kind kind = is_undefined   ? SIDE_STATE
                         : c.top[0] < 0 ? SIDE_OUTFLOW
                                        : formulas->regions[c.top[0]].kind;
  c.value[0][0] = is_undefined ? (double)NAN : kind == SIDE_OUTLET ? 1 : c.value[0][0];
  *given = rounded_mixed_state(mixture_at(ctx), c.value[0]);
  if (kind == SIDE_NO_SLIP)
    given->flow = no_slip_values(ctx, &formulas->regions[c.top[0]], &at);
  return kind;
}

INLINE side_kind segments_at(const context *ctx, side which, int i, int j, double time,
                             mixed_primitive *given) {
  return segments_near(ctx, which, i, j, 0, 0, time, given);
}

// Half the limited slopes of the given state along x or y, as the step will find them.
OUT_OF_LINE void given_slopes(const context *ctx, side which, int i, int j, double time,
                              const mixed_primitive *own, bool along_y, mixed_primitive *slopes) {
  const limiter_kind limiter = ctx->model.limiter;
  mixed_primitive beside[2];
  for (int n = 0, shift = -1; n < 2; n++, shift = 1)
    if (segments_at(ctx, which, i + shift * !along_y, j + shift * along_y, time, &beside[n]) !=
            SIDE_STATE ||
        !(beside[n].flow.density > 0))
      beside[n] = *own;
  slopes->flow = half_slopes(limiter, difference(own->flow, beside[0].flow),
                             difference(beside[1].flow, own->flow));
  EACH_SCALAR_OF(mixture_at(ctx))
  slopes->scalars[k] = half_slope(limiter, own->scalars[k] - beside[0].scalars[k],
                                  beside[1].scalars[k] - own->scalars[k]);
}

// The step's predictor will move a ghost cell half a step on, along the given state's slopes. This
// takes that much back from each value that has changed since `start`.
INLINE void undo_prediction(const context *ctx, side which, int i, int j, time_span when,
                            const mixed_primitive *start, mixed_primitive *middle) {
  const gas_mixture *m = mixture_at(ctx);
  const primitive w = middle->flow, change = difference(w, start->flow);
  const bool flow_changes = change.density != 0 || change.velocity_x != 0 ||
                            change.velocity_y != 0 || change.pressure != 0;
  bool any_changes = flow_changes;
  EACH_SCALAR_OF(m)
  any_changes |= middle->scalars[k] != start->scalars[k];
  if (!any_changes)
    return;
  mixed_primitive x, y;
  given_slopes(ctx, which, i, j, when.start + 0.5 * when.dt, middle, false, &x);
  given_slopes(ctx, which, i, j, when.start + 0.5 * when.dt, middle, true, &y);
  const double back = -when.dt / ctx->patch.spacing;
  const real over_dx = (real)(back * ctx->patch.weight_x),
             over_dy = (real)(back * ctx->patch.weight_y);
  if (flow_changes)
    middle->flow = predict_faces(gas_carrying(m, first_gas(ctx), middle->scalars), w,
                                 reciprocal(w.density), x.flow, y.flow, over_dx, over_dy, NULL)
                       .centre;
  EACH_SCALAR_OF(m)
  if (middle->scalars[k] != start->scalars[k])
    middle->scalars[k] -=
        over_dx * w.velocity_x * x.scalars[k] + over_dy * w.velocity_y * y.scalars[k];
}

// The side for a whole step. A formula that solves the Euler equations gives its state at the
// start, and one of time alone its state at the middle; both are then right on the face at the
// middle.
INLINE side_kind segments_through(const context *ctx, side which, int i, int j, time_span when,
                                  mixed_primitive *given) {
  const side_kind at_start = segments_at(ctx, which, i, j, when.start, given);
  if (when.dt == 0 || !ctx->parameters.is_timed[which])
    return at_start;
  mixed_primitive middle;
  const side_kind kind = segments_at(ctx, which, i, j, when.start + 0.5 * when.dt, &middle);
  if (kind >= SIDE_OUTLET && !(speed_of_given(ctx, &middle) < (real)INFINITY))
    return at_start; // a bad state is reported when a step starts on it
  if (kind == SIDE_STATE)
    undo_prediction(ctx, which, i, j, when, given, &middle);
  *given = middle;
  return kind;
}

INLINE int clamped(int n, int count) { return n < 0 ? 0 : n < count ? n : count - 1; }

INLINE mixed_conserved edge_cell(const context *ctx, int i, int j) {
  return load_mixed(mixture_at(ctx), &ctx->patch.planes,
                    cell_offset(ctx, clamped(i, ctx->patch.grid.nx), clamped(j, ctx->patch.rows)));
}

INLINE mixed_conserved initial_edge_state(const context *ctx, side which, int i, int j) {
  if (ctx->substep.is_trial)
    return edge_cell(ctx, i, j);
  const ptrdiff_t length = which < BOTTOM ? ctx->patch.grid.ny : ctx->patch.grid.nx;
  const double *edge = ctx->patch.initial_edge[which] +
                       clamped(which < BOTTOM ? ctx->patch.first_row + j : i, (int)length);
  mixed_conserved u = {
      {(real)edge[0], (real)edge[length], (real)edge[2 * length], (real)edge[3 * length]}};
  EACH_SCALAR_OF(mixture_at(ctx))
  u.scalars[k] = (real)edge[(STATE_SIZE + k) * length];
  return u;
}

// Turns a state so that the side is a right one; or back.
INLINE primitive turned_to_side(side which, bool back, primitive w) {
  w = rotated_state(which >= BOTTOM && !back, w);
  w.velocity_x = which == LEFT || which == BOTTOM ? -w.velocity_x : w.velocity_x;
  return rotated_state(which >= BOTTOM && back, w);
}

// At an open side, an outlet or a reservoir. Gas that leaves is of the edge cell's composition.
INLINE mixed_primitive passing_state(const context *ctx, side which, side_kind kind,
                                     mixed_primitive inside, mixed_primitive outside) {
  const gas within = gas_carrying(mixture_at(ctx), first_gas(ctx), inside.scalars),
            beyond = gas_carrying(mixture_at(ctx), first_gas(ctx), outside.scalars);
  const primitive near = turned_to_side(which, false, inside.flow),
                  far = turned_to_side(which, false, outside.flow);
  const primitive w = kind == SIDE_OUTLET      ? outlet_state(within, near, far.pressure)
                      : kind == SIDE_RESERVOIR ? reservoir_state(within, near, beyond, far)
                                               : open_side_state(within, near, beyond, far);
  const bool leaves = kind == SIDE_OUTLET || (kind == SIDE_RESERVOIR ? w : near).velocity_x > 0;
  mixed_primitive ghost = leaves ? inside : outside;
  ghost.flow = turned_to_side(which, true, w);
  return ghost;
}

// Under gravity, a state that stands in for the edge cell's has a hydrostatic rise in pressure.
INLINE void raise_pressure(const context *ctx, real rise, mixed_conserved *u) {
  const gas g = gas_carrying(mixture_at(ctx), first_gas(ctx), u->scalars);
  const real pressure = to_primitive(g, u->flow, reciprocal(u->flow.density)).pressure;
  u->flow.energy =
      fused(g.energy_per_pressure, greater(rise, (real)-0.875 * pressure), u->flow.energy);
}

// Of a kind that copies no cells. `inside` is the state that meets the side.
OUT_OF_LINE void state_outside(const context *ctx, side which, side_kind kind, int i, int j,
                               const mixed_primitive *given, const mixed_primitive *inside,
                               mixed_conserved *state) {
  const gas_mixture *m = mixture_at(ctx);
  *state = kind <= SIDE_OPEN ? initial_edge_state(ctx, which, i, j)
                             : to_mixed_conserved(m, first_gas(ctx), given);
  if (kind == SIDE_INITIAL || kind == SIDE_STATE || !(state->flow.density > 0))
    return;
  const mixed_primitive ghost =
      passing_state(ctx, which, kind, *inside,
                    kind == SIDE_OPEN ? to_mixed_primitive(m, first_gas(ctx), state) : *given);
  *state = to_mixed_conserved(m, first_gas(ctx), &ghost);
}

// For a side that is not of one kind that copies cells. Returns SIDE_STATE if it has set `state`,
// and with SIDE_NO_SLIP sets `wall`.
OUT_OF_LINE side_kind state_beyond(const context *ctx, side which, int i, int j, time_span when,
                                   mixed_conserved *state, primitive *wall) {
  mixed_primitive given = {{0, 0, 0, 0}};
  const side_kind whole = ctx->patch.sides[which];
  const side_kind kind =
      whole == SIDE_SEGMENTS ? segments_through(ctx, which, i, j, when, &given) : whole;
  if (kind == SIDE_NO_SLIP) { // its values are those on the wall itself
    const double to_x = which == LEFT    ? -0.5 - i
                        : which == RIGHT ? ctx->patch.grid.nx - 0.5 - i
                                         : 0,
                 to_y = which == BOTTOM ? -0.5 - j
                        : which == TOP  ? ctx->patch.rows - 0.5 - j
                                        : 0;
    *wall = given.flow;
    if (segments_near(ctx, which, i, j, to_x, to_y, when.start + 0.5 * when.dt, &given) ==
        SIDE_NO_SLIP)
      *wall = given.flow;
  }
  if (copies_cells(kind))
    return kind;
  const mixed_conserved edge = edge_cell(ctx, i, j);
  const mixed_primitive inside = to_mixed_primitive(mixture_at(ctx), first_gas(ctx), &edge);
  state_outside(ctx, which, kind, i, j, &given, &inside, state);
  if (TERMS(ctx).gravity && kind <= SIDE_OPEN) {
    const int column = clamped(i, ctx->patch.grid.nx), row = clamped(j, ctx->patch.rows),
              axis = which >= BOTTOM;
    raise_pressure(ctx,
                   (real)(2 * (axis ? j - row : i - column)) * state->flow.density *
                       half_cell_gravity(ctx, axis, cell_offset(ctx, column, row)),
                   state);
  }
  return SIDE_STATE;
}

#endif
