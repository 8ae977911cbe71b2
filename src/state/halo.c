#include "halo.h"

#include "gas/mixture.h"
#include "grid/grid.h"
#include "state/pieces/split_pieces.h"

typedef enum { OUTGOING, INCOMING } direction;

enum { ROWS_OF_RECEIPTS = 2, MESSAGE_UNIT = 256 };

// The items of a list that go one way across the bottom or the top.
static span crossing(const row_starts starts, side toward, direction way, int rows) {
  const int *at = starts[toward == TOP] + CUT_CELL_REACH,
            from = (toward == TOP) == (way == OUTGOING) ? -rows : 0;
  return (span){at[from], at[from + rows] - at[from]};
}

// Both ranks find the same length.
static size_t message_bytes(const row_starts starts, side toward, int rows, size_t item_bytes) {
  const int out = crossing(starts, toward, OUTGOING, rows).count,
            in = crossing(starts, toward, INCOMING, rows).count;
  return ((size_t)(out > in ? out : in) * item_bytes + MESSAGE_UNIT - 1) / MESSAGE_UNIT *
         MESSAGE_UNIT;
}

static size_t receipt_bytes(const storage *store) {
  return (size_t)(STATE_SIZE + store->context.model.scalars) * sizeof(double);
}

static void prepare_lists(halo *h, storage *store) {
  for (side toward = BOTTOM; toward <= TOP; toward++)
    h->list_bytes +=
        message_bytes(store->lists.receipt_starts, toward, CUT_CELL_REACH, receipt_bytes(store));
  if (h->list_bytes > 0)
    h->list_buffers = store->backend->allocate_staging(&store->device, 4 * h->list_bytes);
}

// Through the host, since they are short. Each of the arrays has an item for each of the list's.
static void swap_lists(const halo *h, storage *store, const ranks *all, char *const *arrays,
                       int count, size_t item_bytes, const row_starts starts, int rows) {
  for (direction way = OUTGOING; way <= INCOMING && h->list_buffers; way++) {
    for (side toward = BOTTOM; toward <= TOP; toward++) {
      const size_t bytes = message_bytes(starts, toward, rows, (size_t)count * item_bytes);
      if (store->context.patch.sides[toward] != SIDE_RANK || bytes == 0)
        continue;
      const span items = crossing(starts, toward, way, rows);
      const size_t part = (size_t)items.count * item_bytes;
      char *out = h->list_buffers + (toward == TOP ? 2 * h->list_bytes : 0),
           *in = out + h->list_bytes;
      for (size_t n = 0; n < (size_t)count && part > 0; n++) {
        char *own = arrays[n] + (size_t)items.first * item_bytes;
        copy_bytes(store, way == OUTGOING ? out + n * part : own,
                   way == OUTGOING ? own : in + n * part, part);
      }
      if (way == OUTGOING)
        start_swap(all, toward, out, in, bytes);
    }
    finish_swaps(all);
  }
}

void exchange_receipts(halo *h, storage *store, const ranks *all) {
  swap_lists(h, store, all, &(char *){(char *)store->context.patch.bodies.receipts}, 1,
             receipt_bytes(store), store->lists.receipt_starts, ROWS_OF_RECEIPTS);
}

void prepare_halo(halo *h, storage *store, const ranks *all) {
  const int for_a_step = (STATE_SIZE + scalar_count(&store->context.parameters.mixture)) *
                         store->context.patch.ghost_depth;
  h->staging_rows = for_a_step > MAX_FILTER_DEPTH ? for_a_step : MAX_FILTER_DEPTH;
  if (all->count > 1)
    prepare_lists(h, store);
  if (all->count > 1 && !store->backend->is_host && !all->reads_gpu_memory)
    h->staging = store->backend->allocate_staging(&store->device, store->context.patch.pitch * 4 *
                                                                      (size_t)h->staging_rows);
}

void release_halo(halo *h, storage *store) {
  store->backend->release_staging(&store->device, h->staging);
  store->backend->release_staging(&store->device, h->list_buffers);
  *h = (halo){0};
}

// Whole rows travel, with their padding, so the ghost columns come too.
static char *in_plane(const halo *h, const storage *store, side toward, direction way, int n) {
  const int inner = toward == TOP ? store->context.patch.rows - h->rows : 0;
  const int outer = toward == TOP ? store->context.patch.rows : -h->rows;
  return h->planes[n] - bytes_before_row(store->value_size, &store->context.patch) +
         (ptrdiff_t)(way == OUTGOING ? inner : outer) * (ptrdiff_t)store->context.patch.pitch;
}

static char *in_message(const halo *h, const storage *store, side toward, direction way, int n) {
  const int row = (2 * (toward == TOP) + (way == INCOMING)) * h->staging_rows + n * h->rows;
  return h->staging ? h->staging + (size_t)row * store->context.patch.pitch
                    : in_plane(h, store, toward, way, n);
}

static void cross_staging(const halo *h, storage *store, direction way) {
  for (side toward = BOTTOM; toward <= TOP && h->staging; toward++)
    for (int n = 0; n < h->count && store->context.patch.sides[toward] == SIDE_RANK; n++) {
      char *plane = in_plane(h, store, toward, way, n),
           *message = in_message(h, store, toward, way, n);
      store->backend->queue_copy(&store->device, way == OUTGOING ? message : plane,
                                 way == OUTGOING ? plane : message,
                                 (size_t)h->rows * store->context.patch.pitch);
    }
}

void start_halo(halo *h, storage *store, const ranks *all, const planes *p, const int *fields,
                int count, int rows) {
  if (all->count == 1)
    return;
  char *pieces[MAX_FIELDS];
  for (int n = 0; n < count; n++)
    pieces[n] = pieces_in_plane(store, h->planes[n] = p->field[fields[n]]);
  swap_lists(h, store, all, pieces, count, store->value_size, store->lists.split_starts,
             least_int(rows, CUT_CELL_REACH));
  h->count = count;
  h->rows = rows;
  cross_staging(h, store, OUTGOING);
  store->backend->finish(&store->device);
  for (side toward = BOTTOM; toward <= TOP; toward++)
    for (int n = 0; n < count && store->context.patch.sides[toward] == SIDE_RANK; n++)
      start_swap(all, toward, in_message(h, store, toward, OUTGOING, n),
                 in_message(h, store, toward, INCOMING, n),
                 (size_t)rows * store->context.patch.pitch);
}

void finish_halo(halo *h, storage *store, const ranks *all) {
  finish_swaps(all);
  cross_staging(h, store, INCOMING);
}
