// The planes of a gravity that varies.
#include "physics/gravity.h"
#include "tiles.cuh"

namespace {

__global__ void gravity_kernel(const __grid_constant__ subdomain sub, program formulas, span x,
                               span y, bool is_periodic) {
  const span code[2] = {x, y};
  const int beyond = rows_beyond_grid(&sub);
  for_my_rows(sub.grid.nx + 2 * sub.ghost_depth, sub.rows + 2 * beyond, 1, 1, [&](int i, int j) {
    store_gravity(&sub, &formulas, code, is_periodic, i - sub.ghost_depth, j - beyond);
  });
}

} // namespace

void OPERATION(store_gravity)(device *d, const subdomain *sub, const program *formulas,
                              const span code[2], bool is_periodic) {
  const tile shape = {128, 1};
  launch(
      d, "starting the kernel for gravity", gravity_kernel,
      blocks_for(sub->grid.nx + 2 * sub->ghost_depth, sub->rows + 2 * rows_beyond_grid(sub), shape),
      shape.width, *sub, *formulas, code[0], code[1], is_periodic);
}
