// The ghost cells round a band, one at a time.
#ifndef FLOWINIT_RIM_H
#define FLOWINIT_RIM_H

#include "paint.h"

// A grid one row high has no ghost rows: its steps read that row in their place.
INLINE int ghost_rows(const band *b, side which) {
  return b->grid.ny == 1 || b->sides[which] == SIDE_RANK ? 0 : RIM;
}

INLINE band band_for_step(band b) {
  b.pitch = b.grid.ny == 1 ? 0 : b.pitch;
  return b;
}

INLINE int rim_size(const band *b) {
  return 2 * RIM * b->rows + (ghost_rows(b, BOTTOM) + ghost_rows(b, TOP)) * (b->grid.nx + 2 * RIM);
}

// What side `which` is at ghost cell (i, j), and its state if it has one there.
OUT_OF_LINE side_kind paint_side(mesh grid, gas g, program formulas, span segments, int i, int j,
                                 double time, conserved *state) {
  const points at = {{cell_x(&grid, i, 0)}, cell_y(&grid, j, 0), time, i, 0, j};
  canvas c;
  clear_canvas(&c);
  paint_layers(&formulas, segments, &at, &c);
  *state = to_conserved(g, painted_state(&c, 0));
  return c.top[0] < 0 ? SIDE_OUTFLOW : formulas.layers[c.top[0]].kind;
}

// SIDE_RANK stands for "not beyond a side" here.
INLINE side_kind side_at(const band *b, gas g, const scheme *s, bool beyond, side which, int i,
                         int j, double time, conserved *state) {
  if (!beyond || b->sides[which] != SIDE_SEGMENTS)
    return beyond ? b->sides[which] : SIDE_RANK;
  return paint_side(b->grid, g, s->formulas, s->segments[which], i, b->first_row + j, time, state);
}

// Fills ghost cell number `n` of rim_size(), and returns its signal speed if a formula set it.
// A corner first follows each side that copies cells, so that it mirrors its neighbours whichever
// way the grid is turned. Between two sides with states it takes their mean.
INLINE real fill_ghost(const band *b, gas g, const planes *p, const scheme *s, double time, int n) {
  const int nx = b->grid.nx, beside = 2 * RIM * b->rows, width = nx + 2 * RIM;
  int i, j;
  if (n < beside) {
    i = n % (2 * RIM) - RIM;
    i += i < 0 ? 0 : nx;
    j = n / (2 * RIM);
  } else {
    i = (n - beside) % width - RIM;
    j = (n - beside) / width - ghost_rows(b, BOTTOM);
    j += j < 0 ? 0 : b->rows;
  }
  const ptrdiff_t ghost = cell_offset(b, i, j);
  // Wrapped first, as rows from another rank would be, so that formulas see points of the grid.
  i = b->sides[LEFT] == SIDE_PERIODIC ? fold_column(b, i) : i;
  j = b->sides[BOTTOM] == SIDE_PERIODIC ? fold_row(b, j) : j;

  conserved across = {0, 0, 0, 0}, up = across;
  real sign_x = 1, sign_y = 1;
  side_kind kind_x, kind_y;
  bool moved;
  do {
    kind_x = side_at(b, g, s, i < 0 || i >= nx, i < 0 ? LEFT : RIGHT, i, j, time, &across);
    kind_y = side_at(b, g, s, j < 0 || j >= b->rows, j < 0 ? BOTTOM : TOP, i, j, time, &up);
    moved = kind_x < SIDE_STATE || kind_y < SIDE_STATE;
    i = kind_x < SIDE_STATE ? fold_column(b, i) : i;
    j = kind_y < SIDE_STATE ? fold_row(b, j) : j;
    sign_x = kind_x == SIDE_WALL ? -1 : sign_x;
    sign_y = kind_y == SIDE_WALL ? -1 : sign_y;
  } while (moved);

  const bool stated = kind_x == SIDE_STATE || kind_y == SIDE_STATE;
  const conserved a = kind_x == SIDE_STATE ? across : up, c = kind_y == SIDE_STATE ? up : across;
  const conserved mean = {(a.density + c.density) / 2, (a.momentum_x + c.momentum_x) / 2,
                          (a.momentum_y + c.momentum_y) / 2, (a.energy + c.energy) / 2};
  conserved u = stated ? mean : load_conserved(p, cell_offset(b, i, j));
  u.momentum_x *= sign_x;
  u.momentum_y *= sign_y;
  store_conserved(p, 0, ghost, u);
  return stated ? signal_speed(g, u) : 0;
}

#endif
