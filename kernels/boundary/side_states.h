// The state that a side puts beyond a face, or in a ghost cell, if that is no copy.
#ifndef FLOWINIT_BOUNDARY_SIDE_STATES_H
#define FLOWINIT_BOUNDARY_SIDE_STATES_H

#include "boundary/open_sides.h"
#include "boundary/stored_states.h"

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
  return state_among(mixture_at(ctx), edge, length);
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
  const side_kind kind = whole == SIDE_SEGMENTS ? given_to_ghost(ctx, which, which < BOTTOM ? j : i,
                                                                 beyond[which], when, &given)
                                                : whole;
  if (kind == SIDE_NO_SLIP)
    *wall = given.flow;
  if (copies_cells(kind))
    return kind;
  if (is_open_to_viscous_gas(ctx, kind))
    return SIDE_OUTFLOW;
  if (kind <= SIDE_OPEN)
    *state = initial_edge_state(ctx, which, i, j, NULL);
  if (kind == SIDE_INITIAL && !TERMS(ctx).gravity)
    return SIDE_STATE;
  if (kind <= SIDE_OPEN)
    given = to_mixed_primitive(m, first_gas(ctx), state);
  side_face face = face_of_edge_cell(ctx, which, i, j);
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
