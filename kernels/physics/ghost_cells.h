// Boundary conditions, as ghost cells round a subdomain (Toro, section 6.3.3). An outflow side
// mirrors the cells inside it, and a wall also reverses their normal momentum. A periodic side
// copies the cells at the far side. side_states.h has the others.
#ifndef FLOWINIT_GHOST_CELLS_H
#define FLOWINIT_GHOST_CELLS_H

#include "side_states.h"
#include "time_step.h"

// A grid one row high has no ghost rows: its steps read that row in their place.
INLINE int ghost_rows(const subdomain *sub, side which) {
  return sub->grid.ny == 1 || sub->sides[which] == SIDE_RANK ? 0 : sub->ghost_depth;
}

INLINE subdomain subdomain_for_step(subdomain sub) {
  sub.pitch = sub.grid.ny == 1 ? 0 : sub.pitch;
  return sub;
}

INLINE int ghost_cell_count(const subdomain *sub) {
  const int depth = sub->ghost_depth;
  return 2 * depth * sub->rows +
         (ghost_rows(sub, BOTTOM) + ghost_rows(sub, TOP)) * (sub->grid.nx + 2 * depth);
}

typedef struct {
  int i, j;
} cell_index;

// Number `n` of ghost_cell_count().
INLINE cell_index ghost_cell_number(const subdomain *sub, int n) {
  const int depth = sub->ghost_depth;
  const int nx = sub->grid.nx, beside = 2 * depth * sub->rows, width = nx + 2 * depth;
  cell_index at;
  if (n < beside) {
    at.i = n % (2 * depth) - depth;
    at.i += at.i < 0 ? 0 : nx;
    at.j = n / (2 * depth);
  } else {
    at.i = (n - beside) % width - depth;
    at.j = (n - beside) / width - ghost_rows(sub, BOTTOM);
    at.j += at.j < 0 ? 0 : sub->rows;
  }
  return at;
}

INLINE side_kind side_at(const boundary *b, bool beyond, side which, int i, int j, time_span when,
                         mixed_conserved *state) {
  const side_kind kind = beyond ? b->subdomain->sides[which] : SIDE_NONE;
  return copies_cells(kind) || kind >= SIDE_RANK ? kind : state_beyond(b, which, i, j, when, state);
}

INLINE mixed_conserved mean_state(const gas_mixture *m, const mixed_conserved *one,
                                  const mixed_conserved *other) {
  const conserved a = one->flow, c = other->flow;
  mixed_conserved mean = {{(a.density + c.density) / 2, (a.momentum_x + c.momentum_x) / 2,
                           (a.momentum_y + c.momentum_y) / 2, (a.energy + c.energy) / 2}};
  for (int k = 0; k < carried_count(m); k++)
    mean.carried[k] = (one->carried[k] + other->carried[k]) / 2;
  return mean;
}

// Returns its signal speed, or 0 if it is a copy. A corner first follows each side that copies
// cells, so that it mirrors its neighbours whichever way the grid is rotated. Between two sides
// with states it takes their mean.
INLINE real ghost_state(const boundary *b, cell_index at, time_span when, mixed_conserved *state) {
  const subdomain *sub = b->subdomain;
  // Wrapped first, as rows from another rank would be, so that formulas see points of the grid.
  int i = sub->sides[LEFT] == SIDE_PERIODIC ? fold_column(sub, at.i) : at.i;
  int j = sub->sides[BOTTOM] == SIDE_PERIODIC ? fold_row(sub, at.j) : at.j;

  mixed_conserved given_x, given_y;
  real sign_x = 1, sign_y = 1;
  side_kind kind_x, kind_y;
  bool moved;
  do {
    kind_x = side_at(b, i < 0 || i >= sub->grid.nx, i < 0 ? LEFT : RIGHT, i, j, when, &given_x);
    kind_y = side_at(b, j < 0 || j >= sub->rows, j < 0 ? BOTTOM : TOP, i, j, when, &given_y);
    moved = copies_cells(kind_x) || copies_cells(kind_y);
    i = copies_cells(kind_x) ? fold_column(sub, i) : i;
    j = copies_cells(kind_y) ? fold_row(sub, j) : j;
    sign_x = kind_x == SIDE_WALL ? -1 : sign_x;
    sign_y = kind_y == SIDE_WALL ? -1 : sign_y;
  } while (moved);

  const bool is_given = kind_x == SIDE_STATE || kind_y == SIDE_STATE;
  if (is_given)
    *state = mean_state(mixture_at(b), kind_x == SIDE_STATE ? &given_x : &given_y,
                        kind_y == SIDE_STATE ? &given_y : &given_x);
  else
    *state = load_mixed(mixture_at(b), b->planes, cell_offset(sub, i, j));
  state->flow.momentum_x *= sign_x;
  state->flow.momentum_y *= sign_y;
  return is_given ? mixed_signal_speed(mixture_at(b), b->gas, state) : 0;
}

// How many cells it lies beyond a side that depends on time; or 0.
INLINE int depth_beyond_timed_side(const boundary *b, cell_index at) {
  const int beyond[SIDE_COUNT] = {-at.i, at.i + 1 - b->subdomain->grid.nx, -at.j,
                                  at.j + 1 - b->subdomain->rows};
  int depth = 0;
  UNROLL for (int s = 0; s < SIDE_COUNT; s++) {
    depth = b->scheme->is_timed[s] && beyond[s] > depth ? beyond[s] : depth;
  }
  return depth;
}

// The signal speed that makes the step allow for what a ghost cell becomes during it. The step that
// the cells alone would allow is sampled at least every 1/TIME_SAMPLES of the time to the target.
// It may then end before a fast sample, or else be short enough for it.
enum { TIME_SAMPLES = 256 };
OUT_OF_LINE real coming_speed(const boundary *b, cell_index at, step_clock now) {
  const scheme *s = b->scheme;
  now.inflow_speed = 0;
  const double dt = plan_step(now, b->subdomain, s).dt, reach = s->cfl * b->subdomain->spacing;
  const int samples = (int)fmax(2.0, ceil(TIME_SAMPLES * (dt / s->target)));
  double fastest = 0;
  for (int n = 0; n < samples; n++) {
    mixed_conserved state;
    const time_span then = {now.time + dt * (n + 1) / samples, 0};
    const double speed = ghost_state(b, at, then, &state);
    if (speed < (double)INFINITY)
      fastest = fmax(fastest, n == 0 ? speed : fmin(speed, reach / (dt * n / samples)));
  }
  return (real)fastest;
}

// Returns the speed that the step must allow for.
INLINE real fill_ghost_cell(const boundary *b, step_clock now, ghost_pass pass, int n) {
  const cell_index at = ghost_cell_number(b->subdomain, n);
  const int timed_depth = depth_beyond_timed_side(b, at);
  if (pass == GHOSTS_AT_MIDDLE && timed_depth == 0)
    return 0;
  const time_span when = {
      now.time, pass == GHOSTS_AT_MIDDLE ? plan_step(now, b->subdomain, b->scheme).dt : 0};
  mixed_conserved state;
  const real speed = ghost_state(b, at, when, &state);
  store_mixed(mixture_at(b), b->planes, cell_offset(b->subdomain, at.i, at.j), &state);
  if (pass == GHOSTS_AT_MIDDLE)
    return 0;
  return timed_depth == 1 ? greater(speed, coming_speed(b, at, now)) : speed;
}

#endif
