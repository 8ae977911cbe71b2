// Boundary conditions, as ghost cells round a subdomain (Toro, section 6.3.3). An outflow side
// mirrors the cells inside it, and a wall also reverses their normal momentum. A periodic side
// copies the cells at the far side, and a given state is evaluated at the ghost cell's centre.
#ifndef FLOWINIT_GHOST_CELLS_H
#define FLOWINIT_GHOST_CELLS_H

#include "initial_condition.h"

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

// What side `which` is at ghost cell (i, j), and its state if it has one there.
OUT_OF_LINE side_kind evaluate_segments(mesh grid, gas g, program formulas, span segments, int i,
                                        int j, double time, conserved *state) {
  const points at = {{cell_x(&grid, i, 0)}, cell_y(&grid, j, 0), time, i, 0, j};
  point_states c;
  clear_states(&c);
  bool is_undefined = false;
  for (int n = 0; n < segments.count; n++)
    is_undefined |= apply_region(&formulas, segments.first + n, &at, &c);
  // A `where` that is NaN gives an unphysical state, which is reported, whatever the segment's
  // type.
  c.value[0][0] = is_undefined ? (double)NAN : c.value[0][0];
  *state = to_conserved(g, state_of_lane(&c, 0));
  return is_undefined ? SIDE_STATE : c.top[0] < 0 ? SIDE_OUTFLOW : formulas.regions[c.top[0]].kind;
}

INLINE bool copies_cells(side_kind kind) {
  return kind == SIDE_OUTFLOW || kind == SIDE_WALL || kind == SIDE_PERIODIC;
}

INLINE side_kind side_at(const subdomain *sub, gas g, const scheme *s, bool beyond, side which,
                         int i, int j, double time, conserved *state) {
  if (!beyond || sub->sides[which] != SIDE_SEGMENTS)
    return beyond ? sub->sides[which] : SIDE_NONE;
  return evaluate_segments(sub->grid, g, s->formulas, s->segments[which], i, sub->first_row + j,
                           time, state);
}

// Fills ghost cell number `n` of ghost_cell_count(), and returns its signal speed if a formula set
// it. A corner first follows each side that copies cells, so that it mirrors its neighbours
// whichever way the grid is rotated. Between two sides with states it takes their mean.
INLINE real fill_ghost_cell(const subdomain *sub, gas g, const planes *p, const scheme *s,
                            double time, int n) {
  const int depth = sub->ghost_depth;
  const int nx = sub->grid.nx, beside = 2 * depth * sub->rows, width = nx + 2 * depth;
  int i, j;
  if (n < beside) {
    i = n % (2 * depth) - depth;
    i += i < 0 ? 0 : nx;
    j = n / (2 * depth);
  } else {
    i = (n - beside) % width - depth;
    j = (n - beside) / width - ghost_rows(sub, BOTTOM);
    j += j < 0 ? 0 : sub->rows;
  }
  const ptrdiff_t ghost = cell_offset(sub, i, j);
  // Wrapped first, as rows from another rank would be, so that formulas see points of the grid.
  i = sub->sides[LEFT] == SIDE_PERIODIC ? fold_column(sub, i) : i;
  j = sub->sides[BOTTOM] == SIDE_PERIODIC ? fold_row(sub, j) : j;

  conserved given_x = {0, 0, 0, 0}, given_y = given_x;
  real sign_x = 1, sign_y = 1;
  side_kind kind_x, kind_y;
  bool moved;
  do {
    kind_x = side_at(sub, g, s, i < 0 || i >= nx, i < 0 ? LEFT : RIGHT, i, j, time, &given_x);
    kind_y =
        side_at(sub, g, s, j < 0 || j >= sub->rows, j < 0 ? BOTTOM : TOP, i, j, time, &given_y);
    moved = copies_cells(kind_x) || copies_cells(kind_y);
    i = copies_cells(kind_x) ? fold_column(sub, i) : i;
    j = copies_cells(kind_y) ? fold_row(sub, j) : j;
    sign_x = kind_x == SIDE_WALL ? -1 : sign_x;
    sign_y = kind_y == SIDE_WALL ? -1 : sign_y;
  } while (moved);

  const bool is_given = kind_x == SIDE_STATE || kind_y == SIDE_STATE;
  const conserved a = kind_x == SIDE_STATE ? given_x : given_y,
                  c = kind_y == SIDE_STATE ? given_y : given_x;
  const conserved mean = {(a.density + c.density) / 2, (a.momentum_x + c.momentum_x) / 2,
                          (a.momentum_y + c.momentum_y) / 2, (a.energy + c.energy) / 2};
  conserved u = is_given ? mean : load_conserved(p, cell_offset(sub, i, j));
  u.momentum_x *= sign_x;
  u.momentum_y *= sign_y;
  store_conserved(p, 0, ghost, u);
  return is_given ? signal_speed(g, u) : 0;
}

#endif
