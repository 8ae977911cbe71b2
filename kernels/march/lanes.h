// A march works up a strip of the grid, a row at a time. It is written once, in terms of lanes: a
// `lanes` holds one value for each cell of a row of the strip, and EACH_CELL visits them as `n`.
//
// On a CPU that is an array in the cache, and a loop to vectorise. On a GPU a warp shares the
// strip, and each thread holds its cells in registers. Both give these:
//
//     EACH_CELL(strip, west, east)   the strip's cells, and at least that many more on each side
//     lanes_of(strip, reach)         those lanes, with that many more on each side
//     is_own(strip, n)               whether the strip produces that cell
//     in_any_lane(condition)         on a GPU, whether it holds for any thread of the strip
//     EACH_PART(strip, a, b, flag)   as `part`, at least the faces where `a` or `b` has the flag
//     EACH_CELL_OF(part, west, east) as EACH_CELL
//     view_of(lanes, shift)          .value[n] is the value of the cell `shift` to the east
//     fetch(address)                 the same view of a plane's row
//     target_at(address), flush()    .value[n] = ... writes a plane's row
//
//     EACH_SCALAR(f, first, end)    visits those of the scalars as `k`
//     add_flags_at(strip, place)     for the cell that far east of lane FIRST_LANE, if it is a lane
//     AGED(ring, size, age)          the entry of a ring that was the newest `age` rows ago
//
// A VECTOR_ROUTINE is a function of its own on a CPU, which keeps the time to compile in bounds.
// There, a loop stays scalar if it reads through `m` or another struct only for some cells.
// On a GPU all threads must take a view together, so never take one under a cell's condition.
#ifndef FLOWINIT_MARCH_LANES_H
#define FLOWINIT_MARCH_LANES_H

#include "grid/cells.h"

#ifdef __CUDACC__
#include "march/lanes_cuda.h"
#else
#include "march/lanes_cpu.h"
#endif

// A state, or a flux, for each cell.
typedef struct {
  lanes value[STATE_SIZE];
} state_lanes;

// The same with the scalars. With several gases, scalars[0] is 1 / (gamma - 1).
typedef struct {
  state_lanes flow;
  lanes scalars[MAX_SCALARS];
} mixed_lanes;

typedef struct {
  lane_view of[STATE_SIZE];
} state_view;

INLINE state_view view_of_states(const state_lanes *row, int shift) {
  const state_view view = {{view_of(row->value[0], shift), view_of(row->value[1], shift),
                            view_of(row->value[2], shift), view_of(row->value[3], shift)}};
  return view;
}

INLINE state_view fetch_conserved(const planes *p, ptrdiff_t at) {
  const state_view view = {{fetch(value_at(p, DENSITY, at)), fetch(value_at(p, MOMENTUM_X, at)),
                            fetch(value_at(p, MOMENTUM_Y, at)),
                            fetch(value_at(p, TOTAL_ENERGY, at))}};
  return view;
}

INLINE primitive primitive_in(const state_view *view, int n) {
  const primitive w = {view->of[W_DENSITY].value[n], view->of[W_VELOCITY_X].value[n],
                       view->of[W_VELOCITY_Y].value[n], view->of[W_PRESSURE].value[n]};
  return w;
}

INLINE conserved conserved_in(const state_view *view, int n) {
  const conserved u = {view->of[DENSITY].value[n], view->of[MOMENTUM_X].value[n],
                       view->of[MOMENTUM_Y].value[n], view->of[TOTAL_ENERGY].value[n]};
  return u;
}

INLINE primitive primitive_at(const state_lanes *row, int n) {
  const state_view view = view_of_states(row, 0);
  return primitive_in(&view, n);
}

INLINE conserved conserved_at(const state_lanes *row, int n) {
  const state_view view = view_of_states(row, 0);
  return conserved_in(&view, n);
}

INLINE void put_primitive(state_lanes *row, int n, primitive w) {
  row->value[W_DENSITY][n] = w.density;
  row->value[W_VELOCITY_X][n] = w.velocity_x;
  row->value[W_VELOCITY_Y][n] = w.velocity_y;
  row->value[W_PRESSURE][n] = w.pressure;
}

INLINE void put_conserved(state_lanes *row, int n, conserved u) {
  row->value[DENSITY][n] = u.density;
  row->value[MOMENTUM_X][n] = u.momentum_x;
  row->value[MOMENTUM_Y][n] = u.momentum_y;
  row->value[TOTAL_ENERGY][n] = u.energy;
}

#endif
