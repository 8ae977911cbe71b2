// A pass of the filter among bodies, or about an axis.
#include "physics/filter_by_volume.h"
#include "tiles.cuh"

namespace {

__global__ void volume_kernel(const __grid_constant__ subdomain sub,
                              const __grid_constant__ filter_stencil weights, const real *from,
                              real *to) {
  for_my_rows(sub.grid.nx, sub.rows, 1, 1, [&](int i, int j) {
    to[cell_offset(&sub, i, j)] = smoothed_by_volume(&sub, &weights, from, i, j);
  });
}

} // namespace

void OPERATION(filter_by_volume)(device *d, const subdomain *sub, const void *from, void *to,
                                 const filter_stencil *weights) {
  const tile shape = {256, 1};
  launch(d, "starting the filter kernel", volume_kernel, blocks_for(sub->grid.nx, sub->rows, shape),
         shape.width, *sub, *weights, (const real *)from, (real *)to);
}
