// Fills a snapshot's chunked datasets: threads deflate a batch of chunks while
// the last is written.
#include <omp.h>
#include <stdlib.h>

#include "deflate.h"
#include "grid/grid.h"
#include "guard.h"
#include "snapshot_fill.h"

// The chunks of a block are all full but, in a very wide grid, for the last of each row.
enum { FULL_CHUNKS = MAX_BLOCK_CELLS / CHUNK_CELLS, MAX_CHUNKS = 2 * FULL_CHUNKS };

typedef struct {
  hid_t dataset;
  int count;
  block chunks[MAX_CHUNKS]; // as far as they lie in the grid
  size_t sizes[MAX_CHUNKS];
  char *deflated;
} batch;

typedef struct {
  snapshot_values *values;
  hdf5_guard guard;
  block chunk;
  size_t room; // for each deflated chunk
  int threads;
  deflater *deflaters;
  batch filling, waiting;
} pipeline;

static void open_pipeline(pipeline *p, snapshot_values *v, int level, report *r) {
  const size_t size = v->snapshot->value_size;
  const block chunk = chunk_shape(&v->patch.grid);
  const int most = least_int(MAX_CHUNKS, divide_up(v->patch.grid.nx, chunk.width) *
                                             divide_up(v->patch.rows, chunk.height));
  *p = (pipeline){.values = v,
                  .chunk = chunk,
                  .room = deflated_bound(cells_in(chunk) * size),
                  .threads = least_int(v->threads, most)};
  p->filling.deflated = allocate_or_fail(r, (size_t)most, p->room);
  p->waiting.deflated = allocate_or_fail(r, (size_t)most, p->room);
  p->deflaters = allocate_or_fail(r, (size_t)p->threads, sizeof *p->deflaters);
  for (int n = 0; n < p->threads && is_clean(r); n++)
    open_deflater(&p->deflaters[n], level, cells_in(chunk), size, r);
}

static void close_pipeline(pipeline *p) {
  for (int n = 0; p->deflaters && n < p->threads; n++)
    close_deflater(&p->deflaters[n]);
  free(p->deflaters);
  free(p->filling.deflated);
  free(p->waiting.deflated);
}

static void write_waiting(pipeline *p) {
  const batch *b = &p->waiting;
  for (int n = 0; n < b->count && !*p->guard.cause; n++) {
    const hsize_t start[] = {(hsize_t)p->values->patch.first_row + (hsize_t)b->chunks[n].j,
                             (hsize_t)b->chunks[n].i};
    H5Dwrite_chunk(b->dataset, H5P_DEFAULT, 0, start, b->sizes[n],
                   b->deflated + (size_t)n * p->room);
  }
}

// Each chunk is whole rows or part of one, so its values lie together.
static void deflate_block(pipeline *p, hid_t dataset, block at, const char *values, report *r) {
  const snapshot *s = p->values->snapshot;
  batch *b = &p->filling;
  b->dataset = dataset;
  b->count = 0;
  for (int j = 0; j < at.height; j += p->chunk.height)
    for (int i = 0; i < at.width; i += p->chunk.width)
      b->chunks[b->count++] = (block){.i = at.i + i,
                                      .j = at.j + j,
                                      .width = least_int(p->chunk.width, at.width - i),
                                      .height = least_int(p->chunk.height, at.height - j)};
#pragma omp parallel num_threads(p->threads)
  {
    if (omp_get_thread_num() == 0) // the guard is this thread's
      write_waiting(p);
#pragma omp for schedule(dynamic)
    for (int n = 0; n < b->count; n++) {
      const block chunk = b->chunks[n];
      const size_t first = (size_t)(chunk.j - at.j) * (size_t)at.width + (size_t)(chunk.i - at.i);
      b->sizes[n] =
          deflate_chunk(&p->deflaters[omp_get_thread_num()], values + first * s->value_size,
                        cells_in(chunk), b->deflated + (size_t)n * p->room);
    }
  }
  for (int n = 0; n < b->count; n++)
    if (b->sizes[n] == 0)
      fail_to_write(r, &s->name, "compression failed");
  const batch written = p->waiting;
  p->waiting = *b;
  *b = written;
}

static bool is_going_well(const pipeline *p, const report *r) {
  return is_clean(r) && !*p->guard.cause;
}

// HDF5's own filters merge these rows with those that other ranks have in the same chunk.
static void write_shared_rows(pipeline *p, hid_t dataset, int n, int first, int end, report *r) {
  snapshot_values *v = p->values;
  const block at = {.j = first, .width = v->patch.grid.nx, .height = end - first};
  if (first == end || !is_going_well(p, r))
    return;
  transfer_block(dataset, size_of_grid(&v->patch.grid), v->patch.first_row, at,
                 v->snapshot->value_size == sizeof(float) ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE,
                 NULL, block_of_dataset(v, n, at, r));
}

static void fill_dataset(pipeline *p, hid_t dataset, int n, report *r) {
  const patch *local = &p->values->patch;
  const int height = p->chunk.height, top = local->first_row + local->rows;
  // Rows from `first` to the end of `own` are in chunks that no other rank has a part of.
  const int first = least_int(local->rows, (height - local->first_row % height) % height);
  tile own = {local->grid.nx, local->rows};
  own.height -= top == local->grid.ny ? 0 : least_int(top % height, local->rows - first);
  write_shared_rows(p, dataset, n, 0, first, r);
  for (block at = {.j = first};
       is_going_well(p, r) && next_block_within(own, FULL_CHUNKS * cells_in(p->chunk), 1, &at);)
    deflate_block(p, dataset, at, block_of_dataset(p->values, n, at, r), r);
  write_shared_rows(p, dataset, n, own.height, local->rows, r);
}

bool fill_compressed(snapshot_values *v, int level, report *r) {
  const snapshot *s = v->snapshot;
  pipeline p;
  open_pipeline(&p, v, level, r);
  hid_t *datasets = allocate_or_fail(r, (size_t)s->count, sizeof *datasets);
  const hid_t file = begin_writing(&s->name, HDF5_UPDATE, &p.guard);
  int opened = 0;
  for (; opened < s->count && is_going_well(&p, r); opened++) {
    datasets[opened] = H5Dopen2(file, s->datasets[opened].name, H5P_DEFAULT);
    fill_dataset(&p, datasets[opened], opened, r);
  }
  if (is_clean(r))
    write_waiting(&p);
  for (int n = 0; n < opened; n++)
    H5Dclose(datasets[n]);
  free(datasets);
  close_pipeline(&p);
  return end_writing(&s->name, file, &p.guard, r);
}
