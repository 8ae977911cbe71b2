#include "split_pieces.h"

#include <stdlib.h>

#include "fields/split_cells.h"
#include "problem/axes.h"
#include "state/context.h"

char *pieces_in_plane(const storage *store, const void *plane) {
  const patch *local = &store->context.patch;
  return (char *)plane + ((local->rows + local->hidden[TOP] + local->halo_rows) * stride_of(store) -
                          local->hidden[LEFT]) *
                             (ptrdiff_t)store->value_size;
}

// Those of the patch's own rows, by their `stored` numbers.
static span own_pieces(const storage *store, const cut_grid *g) {
  const int *starts = store->lists.split_starts[0], *ends = store->lists.split_starts[1];
  int first = place_in_list(g, 0, with_margins(store->context, BOTH_AXES).patch.first_row);
  while (first < g->count && g->pieces[first].stored == UNSET)
    first++;
  return (span){first < g->count ? g->pieces[first].stored : 0,
                ends[CUT_CELL_REACH] - starts[CUT_CELL_REACH]};
}

static char *own_values(const storage *store, int v) {
  return pieces_in_plane(store, store->context.patch.planes.field[conserved_field(v)]) +
         (size_t)store->lists.split_starts[0][CUT_CELL_REACH] * store->value_size;
}

void gather_pieces(storage *store, const body_geometry *geometry, const ranks *all, double *values,
                   report *r) {
  const size_t count = (size_t)geometry->grid.split_count;
  if (count == 0)
    return;
  const int fields = STATE_SIZE + store->context.model.scalars;
  const span own = own_pieces(store, &geometry->grid);
  void *packed = allocate_or_fail(r, count, store->value_size);
  for (size_t n = 0; n < (size_t)fields * count; n++)
    values[n] = -0.0; // which changes no bit of a sum
  for (int v = 0; v < fields && packed && own.count > 0; v++) {
    copy_bytes(store, packed, own_values(store, v), (size_t)own.count * store->value_size);
    for (int n = 0; n < own.count; n++)
      values[(size_t)v * count + (size_t)(own.first + n)] =
          store->value_size == sizeof(float) ? ((float *)packed)[n] : ((double *)packed)[n];
  }
  free(packed);
  share_sum(all, values, (size_t)fields * count);
}

void send_pieces(storage *store, const body_geometry *geometry, const double *values, report *r) {
  const size_t count = (size_t)geometry->grid.split_count;
  const span own = count > 0 ? own_pieces(store, &geometry->grid) : (span){0};
  void *packed = own.count > 0 ? allocate_or_fail(r, count, store->value_size) : NULL;
  for (int v = 0; v < STATE_SIZE + store->context.model.scalars && packed; v++) {
    for (int n = 0; n < own.count; n++) {
      const double value = values ? values[(size_t)v * count + (size_t)(own.first + n)] : NAN;
      if (store->value_size == sizeof(float))
        ((float *)packed)[n] = (float)value;
      else
        ((double *)packed)[n] = value;
    }
    copy_bytes(store, own_values(store, v), packed, (size_t)own.count * store->value_size);
  }
  free(packed);
}
