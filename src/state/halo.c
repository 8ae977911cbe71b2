#include "halo.h"

#include "gas/mixture.h"

typedef enum { OUTGOING, INCOMING } direction;

void prepare_halo(halo *h, storage *store, const ranks *all) {
  const int for_a_step = (STATE_SIZE + scalar_count(&store->context.parameters.mixture)) *
                         store->context.patch.ghost_depth;
  h->staging_rows = for_a_step > MAX_FILTER_DEPTH ? for_a_step : MAX_FILTER_DEPTH;
  if (all->count > 1 && !store->backend->is_host && !all->reads_gpu_memory)
    h->staging = store->backend->allocate_staging(&store->device, store->context.patch.pitch * 4 *
                                                                      (size_t)h->staging_rows);
}

void release_halo(halo *h, storage *store) {
  store->backend->release_staging(&store->device, h->staging);
  h->staging = NULL;
}

// Whole rows travel, with their padding, so the ghost columns come too.
static char *in_plane(const halo *h, const storage *store, side toward, direction way, int n) {
  const int inner = toward == TOP ? store->context.patch.rows - h->rows : 0;
  const int outer = toward == TOP ? store->context.patch.rows : -h->rows;
  return h->planes[n] - ROW_LEAD +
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
  for (int n = 0; n < count; n++)
    h->planes[n] = p->field[fields[n]];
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
