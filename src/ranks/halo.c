#include "halo.h"

_Static_assert(STATE_SIZE *MUSCL_GHOST_DEPTH <= MAX_FILTER_DEPTH,
               "a step's halo must fit the stage");

typedef enum { OUTGOING, INCOMING } direction;

void prepare_halo(halo *h, fields *f, const ranks *all) {
  if (all->count > 1 && !f->backend->runtime->is_host && !all->reads_gpu_memory)
    h->stage = f->backend->runtime->allocate_staging(&f->device,
                                                     f->subdomain.pitch * 4 * MAX_FILTER_DEPTH);
}

void release_halo(halo *h, fields *f) {
  f->backend->runtime->release_staging(&f->device, h->stage);
  h->stage = NULL;
}

// Whole rows travel, with their padding, so the ghost columns come too.
static char *in_plane(const halo *h, const fields *f, side toward, direction way, int n) {
  const int inner = toward == TOP ? f->subdomain.rows - h->rows : 0;
  const int outer = toward == TOP ? f->subdomain.rows : -h->rows;
  return (char *)f->planes.field[h->planes.first + n] - ROW_LEAD +
         (ptrdiff_t)(way == OUTGOING ? inner : outer) * (ptrdiff_t)f->subdomain.pitch;
}

static char *in_message(const halo *h, const fields *f, side toward, direction way, int n) {
  const int row = (2 * (toward == TOP) + (way == INCOMING)) * MAX_FILTER_DEPTH + n * h->rows;
  return h->stage ? h->stage + (size_t)row * f->subdomain.pitch : in_plane(h, f, toward, way, n);
}

static void cross_stage(const halo *h, fields *f, direction way) {
  for (side toward = BOTTOM; toward <= TOP && h->stage; toward++)
    for (int n = 0; n < h->planes.count && f->subdomain.sides[toward] == SIDE_RANK; n++) {
      char *plane = in_plane(h, f, toward, way, n), *message = in_message(h, f, toward, way, n);
      f->backend->runtime->queue_copy(&f->device, way == OUTGOING ? message : plane,
                                      way == OUTGOING ? plane : message,
                                      (size_t)h->rows * f->subdomain.pitch);
    }
}

void start_halo(halo *h, fields *f, const ranks *all, span which, int rows) {
  if (all->count == 1)
    return;
  h->planes = which;
  h->rows = rows;
  cross_stage(h, f, OUTGOING);
  f->backend->runtime->finish(&f->device);
  for (side toward = BOTTOM; toward <= TOP; toward++)
    for (int n = 0; n < which.count && f->subdomain.sides[toward] == SIDE_RANK; n++)
      start_swap(all, toward, in_message(h, f, toward, OUTGOING, n),
                 in_message(h, f, toward, INCOMING, n), (size_t)rows * f->subdomain.pitch);
}

void finish_halo(halo *h, fields *f, const ranks *all) {
  finish_swaps(all);
  cross_stage(h, f, INCOMING);
}
