// The eight fields of a shock tube. With one cell per thread this is the plain baseline.
#include "physics/ideal_gas.h"
#include "tiles.cuh"

namespace {

template <int CELLS>
__global__ void __launch_bounds__(MAX_THREADS)
    init_kernel(subdomain sub, planes p, shock_tube tube, cell left, cell right, int height) {
  for_my_rows(sub.grid.nx, sub.rows, height, CELLS, [&](int i, int j) {
    const double y = cell_y(&sub.grid, sub.first_row + j, 0);
    bool is_left[CELLS];
    UNROLL for (int n = 0; n < CELLS; n++) is_left[n] =
        is_left_of(&tube, cell_x(&sub.grid, i + n, 0), y);
    UNROLL for (int f = 0; f < FLOW_FIELDS; f++) {
      pack<CELLS> values;
      UNROLL for (int n = 0; n < CELLS; n++) values.value[n] =
          is_left[n] ? left.value[f] : right.value[f];
      store_pack(row_of(p.field[f], sub.pitch, j) + i, values, sub.grid.nx - i);
    }
  });
}

} // namespace

tile OPERATION(init_shock_tube)(device *d, const subdomain *sub, const planes *p,
                                const shock_tube *tube, tile shape, bool plain) {
  if (shape.width == 0)
    shape = {WIDE * 256, 1};
  const gas g = gas_of(sub);
  launch(d, "starting the init kernel", plain ? init_kernel<1> : init_kernel<WIDE>,
         blocks_for(sub->grid.nx, sub->rows, shape), threads_for(shape, plain ? 1 : WIDE), *sub, *p,
         *tube, cell_from_primitive(g, rounded_state(tube->left)),
         cell_from_primitive(g, rounded_state(tube->right)), shape.height);
  return shape;
}
