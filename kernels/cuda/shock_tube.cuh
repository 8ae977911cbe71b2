// The eight fields of a shock tube, CELLS to a thread. With one, this is the plain baseline.
#include "cuda/warps.cuh"
#include "gas/ideal_gas.h"

ENTRY(fill_shock_tube_arguments, MAX_THREADS) {
  const patch &p = ctx->patch;
  for_my_rows(at, CELLS, [&](int i, int j) {
    const double y = cell_y(&p.grid, p.first_row + j, 0);
    const cell left = cell_from_primitive(first_gas(ctx), rounded_state(a.tube.left)),
               right = cell_from_primitive(first_gas(ctx), rounded_state(a.tube.right));
    bool is_left[CELLS];
    UNROLL for (int n = 0; n < CELLS; n++) is_left[n] =
        is_left_of(&a.tube, cell_x(&p.grid, i + n, 0), y);
    UNROLL for (int f = 0; f < FLOW_FIELDS; f++) {
      pack<CELLS> values;
      UNROLL for (int n = 0; n < CELLS; n++) values.value[n] =
          is_left[n] ? left.value[f] : right.value[f];
      store_pack(row_of(p.planes.field[f], p.pitch, j) + i, values, p.grid.nx - i);
    }
  });
}
