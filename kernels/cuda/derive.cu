// One set of variables from the other.
#include "physics/cells.h"
#include "tiles.cuh"

namespace {

__global__ void derive_kernel(const __grid_constant__ subdomain sub, gas g,
                              const __grid_constant__ planes p, variable_set known) {
  for_my_rows(sub.grid.nx, sub.rows, 1, 1,
              [&](int i, int j) { derive_any_cell(&sub, g, &p, cell_offset(&sub, i, j), known); });
}

} // namespace

void OPERATION(derive)(device *d, const subdomain *sub, const planes *p, variable_set known) {
  const tile shape = {256, 1};
  launch(d, "starting the kernel that derives fields", derive_kernel,
         blocks_for(sub->grid.nx, sub->rows, shape), shape.width, *sub, gas_of(sub), *p, known);
}
