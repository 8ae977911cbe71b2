// What a side's segments give at one of its ghost cells, at a time or for a whole step. The ghost
// cells of a face go by the segment that has most of it. A state's formulas are taken at their
// centres, and the other kinds' on the side itself.
#ifndef FLOWINIT_BOUNDARY_GIVEN_STATES_H
#define FLOWINIT_BOUNDARY_GIVEN_STATES_H

#include "boundary/face_parts.h"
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

#endif
