// Boundary conditions, as ghost cells round a patch (Toro, section 6.3.3). An outflow side
// mirrors the cells inside it, and a wall also reverses their normal momentum. A periodic side
// copies the cells at the far side. A no-slip wall reflects the velocity about its own, and any
// temperature about its own too, as a ratio. side_states.h has the others.
#ifndef FLOWINIT_BOUNDARY_GHOST_CELLS_H
#define FLOWINIT_BOUNDARY_GHOST_CELLS_H

#include "boundary/shared_faces.h"
#include "scheme/runge_kutta.h"
#include "scheme/time_step.h"

// A grid one row high has no ghost rows: its steps read that row in their place.
INLINE int ghost_rows(const context *ctx, side which) {
  return ctx->patch.grid.ny == 1 || ctx->patch.sides[which] == SIDE_RANK ? 0
                                                                         : ctx->patch.ghost_depth;
}

INLINE int ghost_cell_count(const context *ctx) {
  const int depth = ctx->patch.ghost_depth;
  return 2 * depth * ctx->patch.rows +
         (ghost_rows(ctx, BOTTOM) + ghost_rows(ctx, TOP)) * (ctx->patch.grid.nx + 2 * depth);
}

INLINE int faces_with_fluxes(const context *ctx, int which) {
  return !TERMS(ctx).has_side_fluxes || !ctx->parameters.has_fluxes[which] ||
                 ctx->patch.sides[which] != SIDE_SEGMENTS
             ? 0
         : which < BOTTOM ? ctx->patch.rows
                          : ctx->patch.grid.nx;
}

// The first pass fills the ghost cells and bounds the step. Once its length is known, a second may
// take the sides that depend on time to its middle. The later stages of a Runge-Kutta step each
// take one pass, at their own time.
typedef enum { GHOSTS_AT_START, GHOSTS_AT_MIDDLE, GHOSTS_AT_STAGE } ghost_pass;

// The ghost cells, and then the faces of the sides that have fluxes.
INLINE int side_place_count(const context *ctx) {
  int count = ghost_cell_count(ctx);
  for (int s = 0; s < SIDE_COUNT; s++)
    count += faces_with_fluxes(ctx, s);
  return count;
}

// The kernel's items are the places, and then the places again for each lookout, since a
// GPU's step waits for the slowest item.
INLINE int side_item_count(const context *ctx, ghost_pass pass) {
  bool looks_ahead = false;
  for (int s = 0; s < SIDE_COUNT; s++)
    looks_ahead |= pass == GHOSTS_AT_START && ctx->parameters.is_timed[s];
  return side_place_count(ctx) * (looks_ahead ? 1 + LOOKOUTS : 1);
}

typedef struct {
  int i, j;
} cell_index;

// Number `n` of ghost_cell_count().
INLINE cell_index ghost_cell_number(const context *ctx, int n) {
  const int depth = ctx->patch.ghost_depth;
  const int nx = ctx->patch.grid.nx, beside = 2 * depth * ctx->patch.rows, width = nx + 2 * depth;
  cell_index at;
  if (n < beside) {
    at.i = n % (2 * depth) - depth;
    at.i += at.i < 0 ? 0 : nx;
    at.j = n / (2 * depth);
  } else {
    at.i = (n - beside) % width - depth;
    at.j = (n - beside) / width - ghost_rows(ctx, BOTTOM);
    at.j += at.j < 0 ? 0 : ctx->patch.rows;
  }
  return at;
}

INLINE side_kind side_at(const context *ctx, bool beyond, side which, int i, int j, time_span when,
                         mixed_conserved *state, primitive *wall) {
  const side_kind kind = beyond ? ctx->patch.sides[which] : SIDE_NONE;
  return !TERMS(ctx).has_side_states || copies_cells(kind) || kind >= SIDE_RANK
             ? kind
             : state_beyond(ctx, which, i, j, when, state, wall);
}

INLINE mixed_conserved mean_state(const gas_mixture *m, const mixed_conserved *one,
                                  const mixed_conserved *other) {
  const conserved a = one->flow, c = other->flow;
  mixed_conserved mean = {{(a.density + c.density) / 2, (a.momentum_x + c.momentum_x) / 2,
                           (a.momentum_y + c.momentum_y) / 2, (a.energy + c.energy) / 2}};
  EACH_SCALAR_OF(m)
  mean.scalars[k] = (one->scalars[k] + other->scalars[k]) / 2;
  return mean;
}

// The hydrostatic rise in pressure from cell (i, j) to its mirror image in the side behind or
// ahead.
INLINE real rise_to_image(const context *ctx, int axis, bool is_ahead, int i, int j) {
  const int length = axis ? ctx->patch.rows : ctx->patch.grid.nx, first = axis ? j : i;
  real sum = 0;
  for (int n = first; n >= 0 && n < length && abs(n - first) < ctx->patch.ghost_depth;
       n += is_ahead ? 1 : -1) {
    const ptrdiff_t at = cell_offset(ctx, axis ? i : n, axis ? n : j);
    sum += (real)(n == first ? 2 : 4) *
           (*value_at(&ctx->patch.planes, DENSITY, at) *
            (half_cell_gravity(ctx, axis, at) * length_in_patch(ctx, axis, n)));
  }
  return is_ahead ? sum : -sum;
}

// What a ghost cell has been reflected in, along x and along y.
typedef struct {
  side_kind kind[2];
  primitive wall[2];
} mirrors;

INLINE bool is_plain_wall(primitive wall) {
  return wall.density == 0 && wall.velocity_x == 0 && wall.velocity_y == 0;
}

// The velocity has been reversed already. In a corner between two walls, neither prevails.
INLINE void meet_wall(const context *ctx, primitive wall, mixed_conserved *state) {
  mixed_primitive w = to_mixed_primitive(mixture_at(ctx), first_gas(ctx), state);
  const real ratio = wall.density == 0 ? 1 : temperature_of(mixture_at(ctx), &w) / wall.density;
  w.flow.density *= ratio * ratio;
  w.flow.velocity_x = fused(2, wall.velocity_x, w.flow.velocity_x);
  w.flow.velocity_y = fused(2, wall.velocity_y, w.flow.velocity_y);
  *state = to_mixed_conserved(mixture_at(ctx), first_gas(ctx), &w);
}

// Returns whether that was more than a change of signs.
INLINE bool reflect(const context *ctx, const mirrors *in, mixed_conserved *state) {
  state->flow.momentum_x *= is_wall(in->kind[0]) != (in->kind[1] == SIDE_NO_SLIP) ? -1 : 1;
  state->flow.momentum_y *= is_wall(in->kind[1]) != (in->kind[0] == SIDE_NO_SLIP) ? -1 : 1;
  const primitive wall = is_wall(in->kind[0]) ? in->wall[0] : in->wall[1];
  if (is_wall(in->kind[0]) == is_wall(in->kind[1]) || is_plain_wall(wall))
    return false;
  meet_wall(ctx, wall, state);
  return true;
}

INLINE uint8_t what_it_stops(side_kind kind, primitive wall) {
  return !is_wall(kind) ? 0
                        : STOPS_GAS | (is_plain_wall(wall) ? STOPS_ENERGY : 0) |
                              (kind == SIDE_WALL ? STOPS_SHEAR : 0) |
                              (wall.density != 0 ? HOLDS_TEMPERATURE : 0);
}

// Beside a cut or a solid cell, a side's formulas may have no meaning, and nothing needs them.
INLINE bool is_beside_body(const context *ctx, int i, int j) {
  const ptrdiff_t edge =
      cell_offset(ctx, clamped(i, ctx->patch.grid.nx), clamped(j, ctx->patch.rows));
  return is_solid(ctx, edge) || is_cut(piece_at(ctx, edge));
}

// Returns its signal speed, or 0 if it is a copy. A corner first follows each side that copies
// cells, so that it mirrors its neighbours whichever way the grid is rotated. Between two sides
// with states it takes their mean.
VECTOR_ROUTINE real ghost_state(const context *ctx, cell_index at, time_span when,
                                mixed_conserved *state, uint8_t *stops) {
  // Wrapped first, as rows from another rank would be, so that formulas see points of the grid.
  int i = ctx->patch.sides[LEFT] == SIDE_PERIODIC ? column_inside(ctx, at.i) : at.i;
  int j = ctx->patch.sides[BOTTOM] == SIDE_PERIODIC ? row_inside(ctx, at.j) : at.j;

  mixed_conserved given_x = {{0}}, given_y = {{0}};
  mirrors in = {{SIDE_NONE, SIDE_NONE}};
  side_kind kind_x, kind_y;
  bool moved;
  do {
    kind_x = side_at(ctx, i < 0 || i >= ctx->patch.grid.nx, i < 0 ? LEFT : RIGHT, i, j, when,
                     &given_x, &in.wall[0]);
    kind_y = side_at(ctx, j < 0 || j >= ctx->patch.rows, j < 0 ? BOTTOM : TOP, i, j, when, &given_y,
                     &in.wall[1]);
    moved = copies_cells(kind_x) || copies_cells(kind_y);
    i = copies_cells(kind_x) ? column_inside(ctx, i) : i;
    j = copies_cells(kind_y) ? row_inside(ctx, j) : j;
    in.kind[0] = copies_cells(kind_x) && !is_wall(in.kind[0]) ? kind_x : in.kind[0];
    in.kind[1] = copies_cells(kind_y) && !is_wall(in.kind[1]) ? kind_y : in.kind[1];
  } while (moved);

  const bool is_given =
      (kind_x == SIDE_STATE || kind_y == SIDE_STATE) && !is_beside_body(ctx, i, j);
  i = clamped(i, ctx->patch.grid.nx);
  j = clamped(j, ctx->patch.rows);
  if (is_given)
    *state = mean_state(mixture_at(ctx), kind_x == SIDE_STATE ? &given_x : &given_y,
                        kind_y == SIDE_STATE ? &given_y : &given_x);
  else
    *state = load_mixed(mixture_at(ctx), &ctx->patch.planes, cell_offset(ctx, i, j));
  if (TERMS(ctx).gravity)
    raise_pressure(ctx,
                   (in.kind[0] == SIDE_NONE ? 0 : rise_to_image(ctx, 0, at.i > i, i, j)) +
                       (in.kind[1] == SIDE_NONE ? 0 : rise_to_image(ctx, 1, at.j > j, i, j)),
                   state);
  const bool is_changed = reflect(ctx, &in, state) && !is_beside_body(ctx, i, j);
  *stops = what_it_stops(in.kind[0], in.wall[0]) | what_it_stops(in.kind[1], in.wall[1]);
  return is_given || is_changed ? limiting_speed(ctx, state, cell_offset(ctx, i, j)) : 0;
}

INLINE void note_wall(const context *ctx, cell_index at, uint8_t stops) {
  const int nx = ctx->patch.grid.nx, rows = ctx->patch.rows;
  const bool is_in_row = at.j >= 0 && at.j < rows, is_in_column = at.i >= 0 && at.i < nx;
  const bool is_first[SIDE_COUNT] = {is_in_row && at.i == -1, is_in_row && at.i == nx,
                                     is_in_column && at.j == -1, is_in_column && at.j == rows};
  UNROLL for (int s = 0; s < SIDE_COUNT; s++) {
    if (is_first[s] && ctx->patch.is_sealed[s])
      ctx->patch.walls[s][s < BOTTOM ? at.j : at.i] = stops;
  }
}

// How many cells it lies beyond a side that depends on time; or 0.
INLINE int depth_beyond_timed_side(const context *ctx, cell_index at) {
  const int beyond[SIDE_COUNT] = {-at.i, at.i + 1 - ctx->patch.grid.nx, -at.j,
                                  at.j + 1 - ctx->patch.rows};
  int depth = 0;
  UNROLL for (int s = 0; s < SIDE_COUNT; s++) {
    depth = TERMS(ctx).has_side_states && ctx->parameters.is_timed[s] && beyond[s] > depth
                ? beyond[s]
                : depth;
  }
  return depth;
}

// The signal speed that makes the step allow for what a ghost cell becomes during it.
OUT_OF_LINE real coming_speed(const context *ctx, cell_index at, step_clock now, int lookout) {
  mixed_conserved state;
  uint8_t stops;
  const time_span then = {time_of_sample(ctx, now, lookout), 0};
  return (real)speed_for_sample(ctx, now, lookout, ghost_state(ctx, at, then, &state, &stops));
}

typedef struct {
  ghost_pass pass;
} fill_ghost_cells_arguments;

INLINE time_span span_of_pass(const context *ctx, ghost_pass pass, step_clock now) {
  const step_plan none = {0}, plan = pass == GHOSTS_AT_START ? none : plan_step(now, ctx);
  const time_span when = {time_within(now, plan, time_of_stage(ctx->substep.stage)),
                          pass == GHOSTS_AT_MIDDLE ? plan.dt : 0};
  return when;
}

// Returns the signal speed beyond the face, or 0 if it needs no flux of its own. `found` may be
// NULL, if only that speed is wanted.
OUT_OF_LINE real share_face(const context *ctx, const side_face *face, double time, bool is_rough,
                            shared_face *found) {
  face_parts parts;
  find_parts(ctx, face->which, face->which < BOTTOM ? face->j : face->i, face->centre, time,
             is_rough, &parts);
  const bool has_flux = needs_own_flux(ctx, face, &parts, time);
  if (found)
    found->has_flux = has_flux;
  return has_flux ? find_shared_flux(ctx, face, &parts, time, found ? &found->flux : NULL) : 0;
}

// As coming_speed(). A narrow part cannot upset a step, so rough parts will do.
INLINE real coming_speed_of_face(const context *ctx, const side_face *face, step_clock now,
                                 int lookout) {
  return (real)speed_for_sample(
      ctx, now, lookout, share_face(ctx, face, time_of_sample(ctx, now, lookout), true, NULL));
}

// Face n of a side that has fluxes. A listed cell finds its own flux, so only the speed counts
// there. `lookout` is negative for the item that takes the present.
OUT_OF_LINE void fill_shared_face(const context *ctx, ghost_pass pass, step_clock now, side which,
                                  int n, int lookout) {
  const bool is_timed = ctx->parameters.is_timed[which];
  const int i = which == LEFT    ? 0
                : which == RIGHT ? ctx->patch.grid.nx - 1
                                 : n,
            j = which == BOTTOM ? 0
                : which == TOP  ? ctx->patch.rows - 1
                                : n;
  const ptrdiff_t at = cell_offset(ctx, i, j);
  const cut_piece *listed = piece_at(ctx, at);
  if ((pass == GHOSTS_AT_MIDDLE || lookout >= 0) && !is_timed)
    return;
  shared_face found = {{{0, 0, 0, 0}}};
  if (!is_solid(ctx, at) && !(listed && isnan(listed->opening[which]))) {
    side_face face = face_of_edge_cell(ctx, which, i, j);
    face.centre = listed ? listed->opening[which] : 0;
    const time_span when = span_of_pass(ctx, pass, now);
    const bool waits_for_middle =
        pass == GHOSTS_AT_START && is_timed && ctx->model.scheme == SCHEME_MUSCL;
    const real speed = lookout >= 0 ? coming_speed_of_face(ctx, &face, now, lookout)
                                    : share_face(ctx, &face, when.start + 0.5 * when.dt, false,
                                                 waits_for_middle ? NULL : &found);
    if (pass == GHOSTS_AT_MIDDLE && !(speed < (real)INFINITY))
      share_face(ctx, &face, when.start, false, &found);
    if (pass == GHOSTS_AT_START)
      raise_to(&ctx->patch.clock->inflow_speed, speed);
  }
  found.has_flux &= !listed;
  if (!ctx->substep.is_trial && lookout < 0)
    ((shared_face *)ctx->patch.shared_faces[which])[n] = found;
}

INLINE void fill_ghost_cells(const context *ctx, const fill_ghost_cells_arguments *a, int item) {
  const int places = side_place_count(ctx), n = item % places, lookout = item / places - 1;
  const ghost_pass pass = a->pass;
  const step_clock now = *ctx->patch.clock; // the first pass ignores the speed that it is raising
  if (TERMS(ctx).has_side_fluxes && n >= ghost_cell_count(ctx)) {
    int which = LEFT, face = n - ghost_cell_count(ctx);
    while (face >= faces_with_fluxes(ctx, which))
      face -= faces_with_fluxes(ctx, which++);
    fill_shared_face(ctx, pass, now, (side)which, face, lookout);
    return;
  }
  const cell_index at = ghost_cell_number(ctx, n);
  const int timed_depth = depth_beyond_timed_side(ctx, at);
  if (lookout >= 0 && timed_depth == 1)
    raise_to(&ctx->patch.clock->inflow_speed, coming_speed(ctx, at, now, lookout));
  if (lookout >= 0 || (pass == GHOSTS_AT_MIDDLE && timed_depth == 0))
    return;
  mixed_conserved state;
  uint8_t stops;
  const real speed = ghost_state(ctx, at, span_of_pass(ctx, pass, now), &state, &stops);
  store_mixed(mixture_at(ctx), &ctx->patch.planes, cell_offset(ctx, at.i, at.j), &state);
  note_wall(ctx, at, stops);
  if (pass == GHOSTS_AT_START)
    raise_to(&ctx->patch.clock->inflow_speed, speed);
}

#endif
