// A flow's totals, fastest signal and first unphysical cell, over all ranks.
#ifndef FLOWINIT_STATE_REDUCTION_H
#define FLOWINIT_STATE_REDUCTION_H

#include "base/ranks.h"
#include "storage.h"

enum { REDUCTION_ROWS = 8192 }; // that the device reduces at a time

typedef struct {
  double total[STATE_SIZE + MAX_SCALARS]; // of each conserved field
  double signal_speed, diffusive_speed;   // the latter is the most that diffusion adds to a cell
  double cancellation; // the greatest ratio of a cell's total energy to its internal energy
  double gas_cells, fast_cells;
  int bad_i, bad_j; // the first cell that is not physical; bad_j is -1 if there is none
} reduction;

// Collective. `scratch` is room for REDUCTION_ROWS on the device. The order of the sums depends on
// neither the back end nor the number of ranks: along each row, and then down the rows.
// With the margins along those axes whose bits are set; a bad cell there counts as the nearest in
// the domain.
reduction reduce_planes(storage *, const planes *, unsigned margins, const ranks *,
                        row_reduction *scratch, report *);

#endif
