// Four fields from the other four.
#include "numerics/cells.h"
#include "tiles.cuh"

namespace {

__global__ void derive_kernel(band b, gas g, planes p, variable_set known) {
  for_my_rows(b.grid.nx, b.rows, 1, 1,
              [&](int i, int j) { derive_cell(g, &p, cell_offset(&b, i, j), known); });
}

} // namespace

void OPERATION(derive)(device *d, const band *b, const planes *p, variable_set known) {
  const tile shape = {256, 1};
  launch(d, "starting the kernel that derives fields", derive_kernel,
         blocks_for(b->grid.nx, b->rows, shape), shape.width, *b, gas_of(b), *p, known);
}
