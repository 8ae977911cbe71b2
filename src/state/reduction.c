#include "reduction.h"

#include <math.h>
#include <stdlib.h>

#include "base/sums.h"
#include "physics/geometry.h"

reduction reduce_planes(storage *store, const planes *p, const ranks *all, row_reduction *scratch,
                        report *r) {
  const subdomain *sub = &store->subdomain;
  row_reduction *rows = allocate_or_fail(r, (size_t)sub->rows, sizeof *rows);
  for (int j = 0; rows && j < sub->rows; j += REDUCTION_ROWS) {
    const int count = sub->rows - j < REDUCTION_ROWS ? sub->rows - j : REDUCTION_ROWS;
    store->backend->reduce(&store->device, sub, p, (span){j, count}, scratch);
    copy_bytes(store, rows + j, scratch, (size_t)count * sizeof *rows);
  }

  struct {
    double_double total[STATE_SIZE + MAX_CARRIED];
    reduction result;
  } so_far = {.result.bad_j = -1};
  await_turn(all, &so_far, sizeof so_far);
  for (int j = 0; rows && j < sub->rows; j++) {
    for (int v = 0; v < STATE_SIZE + MAX_CARRIED; v++)
      so_far.total[v] = plus_term(so_far.total[v], rows[j].total[v] * depth_of_row(sub, j));
    so_far.result.diffusive_speed = fmax(so_far.result.diffusive_speed, rows[j].diffusive_speed);
    so_far.result.signal_speed = fmax(so_far.result.signal_speed, rows[j].speed);
    so_far.result.cancellation = fmax(so_far.result.cancellation, rows[j].cancellation);
    if (so_far.result.bad_j < 0 && rows[j].first_bad < sub->grid.nx) {
      so_far.result.bad_i = (int)rows[j].first_bad;
      so_far.result.bad_j = sub->first_row + j;
    }
  }
  pass_turn(all, &so_far, sizeof so_far);
  free(rows);
  for (int v = 0; v < STATE_SIZE + MAX_CARRIED; v++)
    so_far.result.total[v] = times_area(so_far.total[v], sub->grid.dx, sub->grid.dy);
  return so_far.result;
}
