// Marks the cells that a step has left unphysical. There are few blocks, since most launches find
// nothing to do.
#include "physics/repair.h"
#include "tiles.cuh"

namespace {

constexpr int THREADS = 256, BLOCKS_PER_MULTIPROCESSOR = 8;

__global__ void __launch_bounds__(THREADS)
    inspection_kernel(const __grid_constant__ subdomain sub, gas g,
                      const __grid_constant__ planes p, step_clock *after, cell_mark *marks,
                      int round) {
  await_earlier_kernel();
  if (!needs_inspection(after, round))
    return;
  const span rows = inspected_rows(&sub);
  inspection found = {};
  for (int j = rows.first + blockIdx.y; j < rows.first + rows.count; j += gridDim.y)
    for (int i = blockIdx.x * THREADS + threadIdx.x - 1; i <= sub.grid.nx; i += gridDim.x * THREADS)
      inspect_cell(&sub, g, &p, marks, round, i, j, &found);
  if (found.new_marks > 0) {
    after->repair_rounds = round + 1;
    atomicAdd(&after->repaired_cells, found.new_faults); // whole numbers, so in any order
  }
  raise_to_warp_maximum(&after->speed, found.speed);
}

} // namespace

void OPERATION(inspect)(device *d, const subdomain *sub, const planes *p, step_clock *clock,
                        cell_mark *marks, int round) {
  const int blocks = BLOCKS_PER_MULTIPROCESSOR * d->workers,
            up = least_int(inspected_rows(sub).count, blocks);
  launch<OVERLAPPED>(d, "starting the inspection kernel", inspection_kernel,
                     dim3(least_int(blocks / up, divide_up(sub->grid.nx + 2, THREADS)), up),
                     THREADS, *sub, gas_of(sub), *p, clock + 1, marks, round);
}
