// What a side is at one of its ghost cells, and the state that it puts there if that is no copy.
// A segment's formulas are evaluated at the ghost cell's centre.
#ifndef FLOWINIT_SIDE_STATES_H
#define FLOWINIT_SIDE_STATES_H

#include "initial_condition.h"
#include "muscl_hancock.h"
#include "open_sides.h"

typedef struct {
  const subdomain *subdomain;
  const planes *planes;
  const scheme *scheme;
  gas gas;
} boundary;

// A step starts at `start`. With `dt` above 0, a state is wanted for the whole of it.
typedef struct {
  double start, dt;
} time_span;

INLINE bool copies_cells(side_kind kind) { return kind <= SIDE_PERIODIC; }

OUT_OF_LINE side_kind segments_at(const boundary *b, side which, int i, int j, double time,
                                  primitive *given) {
  const subdomain *sub = b->subdomain;
  const program *formulas = &b->scheme->formulas;
  const span segments = b->scheme->segments[which];
  const int row = sub->first_row + j;
  const points at = {{cell_x(&sub->grid, i, 0)}, cell_y(&sub->grid, row, 0), time, i, 0, row};
  point_states c;
  clear_states(&c);
  bool is_undefined = false;
  for (int n = 0; n < segments.count; n++)
    is_undefined |= apply_region(formulas, segments.first + n, &at, &c);
  // A `where` that is NaN gives an unphysical state, which is reported, whatever the segment's
  // type.
  const side_kind kind = is_undefined   ? SIDE_STATE
                         : c.top[0] < 0 ? SIDE_OUTFLOW
                                        : formulas->regions[c.top[0]].kind;
  c.value[0][0] = is_undefined ? (double)NAN : kind == SIDE_OUTLET ? 1 : c.value[0][0];
  *given = state_of_lane(&c, 0);
  return kind;
}

// Of the given state along x or y, as the step will find them.
INLINE primitive given_slopes(const boundary *b, side which, int i, int j, double time,
                              primitive own, bool along_y) {
  primitive behind, ahead;
  if (segments_at(b, which, i - !along_y, j - along_y, time, &behind) != SIDE_STATE ||
      !(behind.density > 0))
    behind = own;
  if (segments_at(b, which, i + !along_y, j + along_y, time, &ahead) != SIDE_STATE ||
      !(ahead.density > 0))
    ahead = own;
  return half_slopes(b->scheme->limiter, difference(own, behind), difference(ahead, own));
}

// The side at the middle of a step. The step's predictor will move a ghost cell half a step on
// along the given state's slopes, so that much is taken back here. A formula that solves the Euler
// equations then gives its state at the start, and one of time alone its state at the middle.
INLINE side_kind segments_through(const boundary *b, side which, int i, int j, time_span when,
                                  primitive *given) {
  primitive middle;
  const double time = when.start + 0.5 * when.dt;
  const side_kind at_start = segments_at(b, which, i, j, when.start, given);
  if (when.dt == 0 || !b->scheme->is_timed[which])
    return at_start;
  const side_kind kind = segments_at(b, which, i, j, time, &middle);
  if (kind >= SIDE_OUTLET && !(signal_speed(b->gas, to_conserved(b->gas, middle)) < (real)INFINITY))
    return at_start; // a bad state is reported when a step starts on it
  const primitive change = difference(middle, *given);
  *given = middle;
  if (kind != SIDE_STATE || (change.density == 0 && change.velocity_x == 0 &&
                             change.velocity_y == 0 && change.pressure == 0))
    return kind;
  const double back = -when.dt / b->subdomain->spacing;
  const faces f = predict_faces(
      b->gas, middle, reciprocal(middle.density), given_slopes(b, which, i, j, time, middle, false),
      given_slopes(b, which, i, j, time, middle, true), (real)(back * b->subdomain->weight_x),
      (real)(back * b->subdomain->weight_y));
  *given = f.centre;
  return kind;
}

INLINE int clamped(int n, int count) { return n < 0 ? 0 : n < count ? n : count - 1; }

INLINE conserved edge_cell(const boundary *b, int i, int j) {
  const subdomain *sub = b->subdomain;
  return load_conserved(b->planes,
                        cell_offset(sub, clamped(i, sub->grid.nx), clamped(j, sub->rows)));
}

INLINE conserved initial_edge_state(const boundary *b, side which, int i, int j) {
  const subdomain *sub = b->subdomain;
  if (!b->scheme->initial_edge[which]) // the input is being checked, and the cells still hold it
    return edge_cell(b, i, j);
  const ptrdiff_t length = which < BOTTOM ? sub->grid.ny : sub->grid.nx;
  const double *edge = b->scheme->initial_edge[which] +
                       clamped(which < BOTTOM ? sub->first_row + j : i, (int)length);
  const conserved u = {(real)edge[0], (real)edge[length], (real)edge[2 * length],
                       (real)edge[3 * length]};
  return u;
}

// Turns a state so that the side is a right one; or back.
INLINE primitive turned_to_side(side which, bool back, primitive w) {
  w = rotated_state(which >= BOTTOM && !back, w);
  w.velocity_x = which == LEFT || which == BOTTOM ? -w.velocity_x : w.velocity_x;
  return rotated_state(which >= BOTTOM && back, w);
}

INLINE primitive primitive_of(gas g, conserved u) {
  return to_primitive(g, u, reciprocal(u.density));
}

// For a side that is not of one kind that copies cells. Returns SIDE_STATE if it has set `state`.
OUT_OF_LINE side_kind state_beyond(const boundary *b, side which, int i, int j, time_span when,
                                   conserved *state) {
  const subdomain *sub = b->subdomain;
  const gas g = b->gas;
  primitive given = {0, 0, 0, 0};
  const side_kind kind = sub->sides[which] == SIDE_SEGMENTS
                             ? segments_through(b, which, i, j, when, &given)
                             : sub->sides[which];
  if (copies_cells(kind))
    return kind;
  *state = kind <= SIDE_OPEN ? initial_edge_state(b, which, i, j) : to_conserved(g, given);
  if (kind == SIDE_INITIAL || kind == SIDE_STATE || !(state->density > 0))
    return SIDE_STATE;

  const primitive inside = turned_to_side(which, false, primitive_of(g, edge_cell(b, i, j)));
  const primitive outside =
      turned_to_side(which, false, kind == SIDE_OPEN ? primitive_of(g, *state) : given);
  const primitive ghost = kind == SIDE_OUTLET      ? outlet_state(g, inside, outside.pressure)
                          : kind == SIDE_RESERVOIR ? reservoir_state(g, inside, outside)
                                                   : open_side_state(g, inside, outside);
  *state = to_conserved(g, turned_to_side(which, true, ghost));
  return SIDE_STATE;
}

#endif
