// What a side is at one of its ghost cells, and the state that it puts there if that is no copy.
// The ghost cells of a face go by the segment that has most of it. A state's formulas are taken at
// their centres, and the other kinds' on the side itself.
#ifndef FLOWINIT_BOUNDARY_SIDE_STATES_H
#define FLOWINIT_BOUNDARY_SIDE_STATES_H

#include "boundary/face_parts.h"
#include "boundary/open_sides.h"
#include "formula/regions.h"
#include "scheme/muscl_hancock.h"

// A step starts at `start`. With `dt` above 0, a state is wanted for the whole of it.
typedef struct {
  double start, dt;
} time_span;

INLINE real speed_of_given(const context *ctx, const mixed_primitive *given) {
  const mixed_conserved u = to_mixed_conserved(mixture_at(ctx), first_gas(ctx), given);
  return signal_speed(gas_carrying(mixture_at(ctx), first_gas(ctx), u.scalars), u.flow);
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

INLINE bool is_wall(side_kind kind) { return kind == SIDE_WALL || kind == SIDE_NO_SLIP; }

// Viscous gas would rub against the far state there, and conduct heat to it. So that state decides
// only the waves' flux, and the ghost cells are copies.
INLINE bool is_open_to_viscous_gas(const context *ctx, side_kind kind) {
  return diffuses(ctx) && (kind == SIDE_OPEN || kind == SIDE_OPEN_TO_STATE);
}

// Whether its state is that on the side itself, which follows from the gas inside.
INLINE bool meets_inside(side_kind kind) { return kind >= SIDE_OUTLET && kind <= SIDE_INLET; }

// At the point_of_side(). An outlet and an inlet give no density, and get 1 for it. `segment`, if
// not NULL, is set to the last that covers the point.
OUT_OF_LINE side_kind segments_at(const context *ctx, side which, int n, double shift, int depth,
                                  double time, mixed_primitive *given, int *segment) {
  const gas_mixture *m = mixture_at(ctx);
  const program *formulas = &ctx->parameters.formulas;
  const span segments = ctx->parameters.segments[which];
  points at = point_of_side(ctx, which, n, shift, depth, time);
  point_states c;
  clear_states(m, &c);
  bool is_undefined = false;
  for (int k = 0; k < segments.count; k++)
    is_undefined |= apply_region(m, formulas, segments.first + k, &at, &c);
  // A `where` that is NaN gives an unphysical state, which is reported, whatever the segment's
  // type.
  const side_kind kind = is_undefined   ? SIDE_STATE
                         : c.top[0] < 0 ? SIDE_OPEN
                                        : formulas->regions[c.top[0]].kind;
  double *state = c.value[0];
  if (kind == SIDE_INLET) {
    evaluate(formulas, formulas->regions[c.top[0]].value[TEMPERATURE], &at, &state[W_PRESSURE]);
    state[W_PRESSURE] *= mixed_gas_constant(m, state + FIRST_FRACTION);
  }
  if (is_undefined || kind == SIDE_OUTLET || kind == SIDE_INLET)
    state[W_DENSITY] = is_undefined || c.fault != SOUND_CHANGE ? (double)NAN : 1;
  *given = rounded_mixed_state(m, state);
  if (kind == SIDE_NO_SLIP)
    given->flow = no_slip_values(ctx, &formulas->regions[c.top[0]], &at);
  if (segment)
    *segment = c.top[0];
  return kind;
}

INLINE int outcome_at(const context *ctx, side which, int n, double shift, int depth, double time) {
  const points at = point_of_side(ctx, which, n, shift, depth, time);
  return outcome_between(ctx, which, &at, &at, true, NULL);
}

// For the ghost cell at `depth` beyond a part of face n. A state is taken on the side if its
// `where` does not reach that far, or a jump lies between.
INLINE side_kind segment_of_ghost(const context *ctx, side which, int n, face_part part, int depth,
                                  double time, mixed_primitive *given) {
  if (kind_of_part(ctx, which, part) > SIDE_INLET) {
    int segment;
    const side_kind kind = segments_at(ctx, which, n, part.middle, depth, time, given, &segment);
    if (segment == part.segment &&
        (!has_jumps(ctx, which) || outcome_at(ctx, which, n, part.middle, depth, time) ==
                                       outcome_at(ctx, which, n, part.middle, ON_SIDE, time)))
      return kind;
  }
  return segments_at(ctx, which, n, part.middle, ON_SIDE, time, given, NULL);
}

INLINE face_part largest_part(const context *ctx, side which, int n, double time) {
  face_parts parts;
  find_parts(ctx, which, n, 0, time, true, &parts);
  return parts.part[0];
}

// A ghost cell, by its face of the side, and that face's largest part.
typedef struct {
  side which;
  int n, depth;
  face_part part;
} ghost_place;

// Half the limited slopes of the given state along x or y, as the step will find them.
OUT_OF_LINE void given_slopes(const context *ctx, const ghost_place *at, double time,
                              const mixed_primitive *own, bool along_y, mixed_primitive *slopes) {
  const limiter_kind limiter = ctx->model.limiter;
  const bool is_across = along_y == (at->which >= BOTTOM);
  mixed_primitive beside[2];
  for (int n = 0, step = -1; n < 2; n++, step = 1) {
    const int depth = at->depth + is_across * (at->which % 2 ? step : -step);
    if (segments_at(ctx, at->which, at->n + !is_across * step, at->part.middle, depth, time,
                    &beside[n], NULL) != SIDE_STATE ||
        !(beside[n].flow.density > 0))
      beside[n] = *own;
  }
  slopes->flow = half_slopes(limiter, difference(own->flow, beside[0].flow),
                             difference(beside[1].flow, own->flow));
  EACH_SCALAR_OF(mixture_at(ctx))
  slopes->scalars[k] = half_slope(limiter, own->scalars[k] - beside[0].scalars[k],
                                  beside[1].scalars[k] - own->scalars[k]);
}

// The step's predictor will move a ghost cell half a step on, along the given state's slopes. This
// takes that much back from each value that has changed since `start`.
INLINE void undo_prediction(const context *ctx, const ghost_place *at, time_span when,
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
  given_slopes(ctx, at, when.start + 0.5 * when.dt, middle, false, &x);
  given_slopes(ctx, at, when.start + 0.5 * when.dt, middle, true, &y);
  const double back = -when.dt / ctx->patch.spacing;
  const int last =
                at->which % 2 ? (at->which < BOTTOM ? ctx->patch.grid.nx : ctx->patch.rows) - 1 : 0,
            i = at->which < BOTTOM ? last : at->n, j = at->which < BOTTOM ? at->n : last;
  const real over_dx = (real)(back * ctx->patch.weight_x) / length_in_patch(ctx, 0, i),
             over_dy = (real)(back * ctx->patch.weight_y) / length_in_patch(ctx, 1, j);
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
INLINE side_kind segments_through(const context *ctx, side which, int n, int depth, time_span when,
                                  mixed_primitive *given) {
  if (when.dt > 0 && ctx->parameters.is_timed[which]) {
    const double time = when.start + 0.5 * when.dt;
    const ghost_place at = {which, n, depth, largest_part(ctx, which, n, time)};
    const side_kind kind = segment_of_ghost(ctx, which, n, at.part, depth, time, given);
    // A bad state is reported when a step starts on it.
    if (kind < SIDE_OUTLET || speed_of_given(ctx, given) < (real)INFINITY) {
      if (kind == SIDE_STATE) {
        mixed_primitive start;
        segment_of_ghost(ctx, which, n, at.part, depth, when.start, &start);
        undo_prediction(ctx, &at, when, &start, given);
      }
      return kind;
    }
  }
  return segment_of_ghost(ctx, which, n, largest_part(ctx, which, n, when.start), depth, when.start,
                          given);
}

INLINE mixed_conserved edge_cell(const context *ctx, int i, int j) {
  return load_mixed(mixture_at(ctx), &ctx->patch.planes,
                    cell_offset(ctx, clamped(i, ctx->patch.grid.nx), clamped(j, ctx->patch.rows)));
}

// A piece of a split cell has its own, unless its run began as a release that split none.
INLINE mixed_conserved initial_edge_state(const context *ctx, side which, int i, int j,
                                          const cut_piece *piece) {
  if (ctx->substep.is_trial)
    return edge_cell(ctx, i, j);
  const cut_cell_list *list = &ctx->patch.bodies;
  const bool has_own = is_split(piece) && !isnan(list->initial_pieces[piece->stored]);
  const int *margins = ctx->patch.grid.margins + (which < BOTTOM ? BOTTOM : LEFT);
  const ptrdiff_t length =
      has_own ? list->stored_count
              : count_along(&ctx->patch.grid, which < BOTTOM) - margins[0] - margins[1];
  const double *edge =
      has_own
          ? list->initial_pieces + piece->stored
          : ctx->patch.initial_edge[which] +
                clamped((which < BOTTOM ? ctx->patch.first_row + j : i) - margins[0], (int)length);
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

// At an open side, an outlet, a reservoir or an inlet. Gas that leaves is of the edge cell's
// composition.
INLINE mixed_primitive passing_state(const context *ctx, side which, side_kind kind, double open,
                                     mixed_primitive inside, mixed_primitive outside) {
  const gas within = gas_carrying(mixture_at(ctx), first_gas(ctx), inside.scalars),
            beyond = gas_carrying(mixture_at(ctx), first_gas(ctx), outside.scalars);
  const primitive near = turned_to_side(which, false, inside.flow);
  primitive far = turned_to_side(which, false, outside.flow);
  if (kind == SIDE_OPEN && TERMS(ctx).viscosity)
    far.velocity_x = velocity_beyond_layer(within, near, far);
  const primitive w = kind == SIDE_OUTLET      ? outlet_state(within, near, far.pressure, open)
                      : kind == SIDE_RESERVOIR ? reservoir_state(within, near, beyond, far, open)
                      : kind == SIDE_INLET     ? inlet_state(within, near, far, open)
                                               : open_side_state(within, near, beyond, far);
  const bool leaves = kind == SIDE_OUTLET || (meets_inside(kind) ? w : near).velocity_x > 0;
  mixed_primitive ghost = leaves ? inside : outside;
  ghost.flow = turned_to_side(which, true, w);
  return ghost;
}

// A hydrostatic rise never takes more than most of a pressure.
INLINE real bounded_rise(real pressure, real rise) {
  return greater(rise, (real)-0.875 * pressure);
}

// Under gravity, a state that stands in for the edge cell's has a hydrostatic rise in pressure.
INLINE void raise_pressure(const context *ctx, real rise, mixed_conserved *u) {
  const gas g = gas_carrying(mixture_at(ctx), first_gas(ctx), u->scalars);
  const real pressure = to_primitive(g, u->flow, reciprocal(u->flow.density)).pressure;
  u->flow.energy = fused(g.energy_per_pressure, bounded_rise(pressure, rise), u->flow.energy);
}

// Where a cell meets a side. Places are in cells from the cell's centre.
typedef struct {
  side which;
  int i, j;
  double centroid[2], centre; // of its gas, and of the face's opening along the side
  mixed_primitive inside;     // at that centre
  const cut_piece *piece;     // or NULL
} side_face;

// Outward gravity times half a cell, in the cell that lies `depth` beyond the face's own.
INLINE real outward_gravity(const context *ctx, const side_face *face, int depth, ptrdiff_t *at) {
  const int axis = face->which / 2, outward = face->which % 2 ? 1 : -1;
  const int i = face->i + !axis * outward * depth, j = face->j + axis * outward * depth;
  *at = cell_offset(ctx, i, j);
  return (real)outward * half_cell_gravity(ctx, axis, *at) *
         length_in_patch(ctx, axis, axis ? j : i);
}

// With the state that a cell in hydrostatic balance has on its face. That is at the cell's entropy:
// at its density, what flowed back in at the top would be colder each time, and sink ever faster.
INLINE side_face face_of_edge_cell(const context *ctx, side which, int i, int j) {
  const mixed_conserved edge = edge_cell(ctx, i, j);
  side_face face = {which,
                    clamped(i, ctx->patch.grid.nx),
                    clamped(j, ctx->patch.rows),
                    {0, 0},
                    0,
                    to_mixed_primitive(mixture_at(ctx), first_gas(ctx), &edge)};
  primitive *w = &face.inside.flow;
  ptrdiff_t at;
  if (TERMS(ctx).gravity)
    *w = at_same_entropy(
        gas_carrying(mixture_at(ctx), first_gas(ctx), face.inside.scalars), *w,
        w->pressure + bounded_rise(w->pressure, w->density * outward_gravity(ctx, &face, 0, &at)));
  return face;
}

// The scheme takes rho g as uniform within a cell, and so misses this much of the rise in pressure
// to its face: dx^2 (rho g)' / 8. A pressure that is given there must be lowered alike.
INLINE real missed_rise(const context *ctx, const side_face *face) {
  real rises[2];
  for (int k = 0; k < 2; k++) {
    ptrdiff_t at;
    const real gravity = outward_gravity(ctx, face, -k, &at);
    if (is_solid(ctx, at) || is_cut(piece_at(ctx, at)))
      return 0;
    rises[k] = gravity * *value_at(&ctx->patch.planes, DENSITY, at);
  }
  return (real)0.25 * (rises[0] - rises[1]);
}

// Of a kind that copies no cells, from the side's own state `far`.
OUT_OF_LINE void state_outside(const context *ctx, const side_face *face, side_kind kind,
                               double open, mixed_primitive *far) {
  if (kind == SIDE_INITIAL || kind == SIDE_STATE || !(far->flow.density > 0))
    return;
  if (TERMS(ctx).gravity && (kind == SIDE_OUTLET || kind == SIDE_RESERVOIR))
    far->flow.pressure += bounded_rise(far->flow.pressure, -missed_rise(ctx, face));
  if (TERMS(ctx).gravity && kind == SIDE_OUTLET) {
    // What flows back in is the gas that was there at the start. A copy of the edge cell's, once
    // heavier than the gas round it, would feed a plume without end.
    const gas_mixture *m = mixture_at(ctx);
    const mixed_conserved initial =
        initial_edge_state(ctx, face->which, face->i, face->j, face->piece);
    const real pressure = far->flow.pressure;
    *far = to_mixed_primitive(m, first_gas(ctx), &initial);
    far->flow = at_same_entropy(gas_carrying(m, first_gas(ctx), far->scalars), far->flow, pressure);
    kind = SIDE_RESERVOIR;
  }
  *far = passing_state(ctx, face->which, kind, open, face->inside, *far);
}

// The same on a face, where the side's formulas have `given` that state `shift` cells along it.
// Under gravity it is first brought to the height of the face's centre.
OUT_OF_LINE void state_beyond_face(const context *ctx, const side_face *face, side_kind kind,
                                   double shift, double open, const mixed_primitive *given,
                                   mixed_primitive *outside) {
  const int axis = face->which / 2;
  double across = 0, along_side = face->centre - shift;
  if (kind <= SIDE_OPEN) {
    const mixed_conserved initial =
        initial_edge_state(ctx, face->which, face->i, face->j, face->piece);
    *outside = to_mixed_primitive(mixture_at(ctx), first_gas(ctx), &initial);
    across = (face->which % 2 ? 0.5 : -0.5) - face->centroid[axis];
    along_side = face->centre - face->centroid[!axis];
  } else {
    *outside = *given;
  }
  if (TERMS(ctx).gravity && kind != SIDE_INLET) {
    const ptrdiff_t at = cell_offset(ctx, face->i, face->j);
    across *= length_in_patch(ctx, axis, axis ? face->j : face->i);
    along_side *= length_in_patch(ctx, !axis, axis ? face->i : face->j);
    const real density = (kind == SIDE_OUTLET ? &face->inside : outside)->flow.density;
    outside->flow.pressure += bounded_rise(
        outside->flow.pressure, 2 * density *
                                    ((real)across * half_cell_gravity(ctx, axis, at) +
                                     (real)along_side * half_cell_gravity(ctx, !axis, at)));
  }
  state_outside(ctx, face, kind, open, outside);
}

// From the centre of the edge cell, or from the side, to that of the ghost cell at `depth`.
INLINE real rise_to_ghost(const context *ctx, const side_face *face, bool is_from_side, int depth,
                          real density) {
  real sum = 0;
  ptrdiff_t at;
  for (int k = is_from_side; k <= depth; k++)
    sum += (real)(k == 0 || k == depth ? 1 : 2) * outward_gravity(ctx, face, k, &at);
  return density * sum;
}

// For a side that is not of one kind that copies cells. Returns SIDE_STATE if it has set `state`,
// and with SIDE_NO_SLIP sets `wall`.
OUT_OF_LINE side_kind state_beyond(const context *ctx, side which, int i, int j, time_span when,
                                   mixed_conserved *state, primitive *wall) {
  const gas_mixture *m = mixture_at(ctx);
  const int beyond[SIDE_COUNT] = {-i, i + 1 - ctx->patch.grid.nx, -j, j + 1 - ctx->patch.rows};
  mixed_primitive given = {{0, 0, 0, 0}};
  const side_kind whole = ctx->patch.sides[which];
  const side_kind kind =
      whole == SIDE_SEGMENTS
          ? segments_through(ctx, which, which < BOTTOM ? j : i, beyond[which], when, &given)
          : whole;
  if (kind == SIDE_NO_SLIP)
    *wall = given.flow;
  if (copies_cells(kind))
    return kind;
  if (is_open_to_viscous_gas(ctx, kind))
    return SIDE_OUTFLOW;
  side_face face = face_of_edge_cell(ctx, which, i, j);
  if (kind <= SIDE_OPEN) {
    *state = initial_edge_state(ctx, which, i, j, NULL);
    given = to_mixed_primitive(m, first_gas(ctx), state);
  }
  if (TERMS(ctx).gravity && !meets_inside(kind)) { // these go by the cell's centre
    const mixed_conserved edge = edge_cell(ctx, i, j);
    face.inside = to_mixed_primitive(m, first_gas(ctx), &edge);
  }
  state_outside(ctx, &face, kind, 1, &given);
  if (kind != SIDE_INITIAL)
    *state = to_mixed_conserved(m, first_gas(ctx), &given);
  if (TERMS(ctx).gravity && kind <= SIDE_INLET)
    raise_pressure(
        ctx, rise_to_ghost(ctx, &face, meets_inside(kind), beyond[which], state->flow.density),
        state);
  return SIDE_STATE;
}

#endif
