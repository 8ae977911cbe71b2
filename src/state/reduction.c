#include "reduction.h"

#include <math.h>
#include <stdlib.h>

#include "base/sums.h"
#include "context.h"
#include "fields/totals.h"

reduction reduce_planes(storage *store, const planes *p, unsigned margins, const ranks *all,
                        row_reduction *scratch, report *r) {
  const context host = with_margins(on_host(store), margins);
  context ctx = with_margins(store->context, margins);
  const patch *local = &ctx.patch;
  ctx.patch.planes = *p;
  row_reduction *rows = allocate_or_fail(r, (size_t)local->rows, sizeof *rows);
  for (int j = 0; rows && j < local->rows; j += REDUCTION_ROWS) {
    const int count = local->rows - j < REDUCTION_ROWS ? local->rows - j : REDUCTION_ROWS;
    launch_with(store, &ctx, JOB(sum_totals, ((block){0, j, 1, count}), scratch));
    copy_bytes(store, rows + j, scratch, (size_t)count * sizeof *rows);
  }

  struct {
    double_double total[STATE_SIZE + MAX_SCALARS];
    reduction result;
  } so_far = {.result.bad_j = -1};
  await_turn(all, &so_far, sizeof so_far);
  for (int j = 0; rows && j < local->rows; j++) {
    for (int v = 0; v < STATE_SIZE + MAX_SCALARS; v++)
      so_far.total[v] = plus_term(so_far.total[v], rows[j].total[v] * volume_of_row(&host, j));
    so_far.result.diffusive_speed = fmax(so_far.result.diffusive_speed, rows[j].diffusive_speed);
    so_far.result.gas_cells += rows[j].gas_cells;
    so_far.result.fast_cells += rows[j].fast_cells;
    so_far.result.signal_speed = fmax(so_far.result.signal_speed, rows[j].speed);
    so_far.result.cancellation = fmax(so_far.result.cancellation, rows[j].cancellation);
    if (so_far.result.bad_j < 0 && rows[j].first_bad < local->grid.nx) {
      const int *beyond = local->grid.margins;
      so_far.result.bad_i =
          clamped((int)rows[j].first_bad - beyond[LEFT], store->context.patch.grid.nx);
      so_far.result.bad_j =
          clamped(local->first_row + j - beyond[BOTTOM], store->context.patch.grid.ny);
    }
  }
  pass_turn(all, &so_far, sizeof so_far);
  free(rows);
  for (int v = 0; v < STATE_SIZE + MAX_SCALARS; v++)
    so_far.result.total[v] = times_area(so_far.total[v], local->grid.dx, local->grid.dy);
  return so_far.result;
}
