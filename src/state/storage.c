#include "storage.h"

#include <string.h>

// After a row's last cell: room for the ghost cells, and for a wide access that starts in the row.
enum { ROW_TAIL = 32 };

static size_t rows_beyond(const subdomain *sub) {
  return sub->grid.ny == 1          ? 0
         : sub->rows < sub->grid.ny ? MAX_FILTER_DEPTH
                                    : (size_t)sub->ghost_depth;
}

static size_t row_bytes(size_t value_size, const subdomain *sub) {
  return ROW_LEAD + (size_t)sub->grid.nx * value_size + ROW_TAIL;
}

double plane_bytes(const runtime *rt, size_t value_size, const subdomain *sub, int count) {
  return (double)rt->expected_pitch(row_bytes(value_size, sub)) *
         (double)((size_t)sub->rows + 2 * rows_beyond(sub)) * count;
}

bool finish_device(storage *store, report *r) {
  if (store->backend->runtime->finish(&store->device))
    return is_clean(r);
  // Memory that runs out has the status of a grid that was foreseen not to fit.
  return (store->device.is_out_of_memory ? refuse : fail)(r, "%s", store->device.failure);
}

void *allocate_plane(storage *store, report *r) {
  subdomain *sub = &store->subdomain;
  size_t pitch = 0;
  char *memory = store->backend->runtime->allocate_rows(
      &store->device, row_bytes(store->backend->value_size, sub),
      (size_t)sub->rows + 2 * rows_beyond(sub), &pitch);
  store->allocations[store->allocation_count++] = memory;
  if (!memory)
    return finish_device(store, r), NULL;
  if (store->allocation_count > 1 && pitch != sub->pitch)
    return fail(r, "the device gave equal planes different pitches"), NULL;
  sub->pitch = pitch;
  return memory + rows_beyond(sub) * pitch + ROW_LEAD;
}

bool allocate_planes(storage *store, int count, report *r) {
  const runtime *rt = store->backend->runtime;
  const subdomain *sub = &store->subdomain;
  for (int n = 0; n < count; n++)
    if (!(store->planes.field[n] = allocate_plane(store, r)))
      return false;
  const size_t whole = (size_t)sub->grid.nx * (size_t)sub->rows * sizeof(double);
  store->stage = rt->allocate_staging(&store->device, whole < STAGE_BYTES ? whole : STAGE_BYTES);
  return finish_device(store, r);
}

void release_planes(storage *store) {
  while (store->allocation_count > 0)
    store->backend->runtime->release(&store->device, store->allocations[--store->allocation_count]);
  store->planes = (planes){{NULL}};
  store->backend->runtime->release_staging(&store->device, store->stage);
  release_array(store, store->scratch);
  store->stage = store->scratch = NULL;
  store->scratch_bytes = 0;
}

void *device_array(storage *store, const void *host, size_t bytes) {
  size_t pitch;
  void *memory =
      store->backend->runtime->allocate_rows(&store->device, bytes > 0 ? bytes : 1, 1, &pitch);
  if (memory && host)
    copy_bytes(store, memory, host, bytes);
  return memory;
}

void release_array(storage *store, const void *array) {
  store->backend->runtime->release(&store->device, (void *)array);
}

void *scratch_array(storage *store, size_t bytes) {
  if (bytes > store->scratch_bytes) {
    release_array(store, store->scratch);
    store->scratch = device_array(store, NULL, bytes);
    store->scratch_bytes = store->scratch ? bytes : 0;
  }
  return store->scratch;
}

void copy_bytes(storage *store, void *to, const void *from, size_t bytes) {
  store->backend->runtime->copy_rows(&store->device, to, 0, from, 0, bytes, 1);
}

bool next_block(const subdomain *sub, size_t bytes, size_t bytes_per_cell, block *at) {
  const int nx = sub->grid.nx, cells = (int)(bytes / bytes_per_cell);
  at->i += at->width;
  if (at->i == nx) {
    at->i = 0;
    at->j += at->height;
  }
  const int rows = cells < nx || at->i > 0 ? 1 : cells / nx;
  at->width = nx - at->i < cells ? nx - at->i : cells;
  at->height = sub->rows - at->j < rows ? sub->rows - at->j : rows;
  return at->j < sub->rows;
}

static char *first_cell(const storage *store, int which, block at) {
  return (char *)store->planes.field[which] + (size_t)at.j * store->subdomain.pitch +
         (size_t)at.i * store->backend->value_size;
}

const void *fetch_block(storage *store, int which, block at) {
  const size_t packed = (size_t)at.width * store->backend->value_size;
  if (store->backend->runtime->is_host && (at.height == 1 || packed == store->subdomain.pitch))
    return first_cell(store, which, at);
  store->backend->runtime->copy_rows(&store->device, store->stage, packed,
                                     first_cell(store, which, at), store->subdomain.pitch, packed,
                                     (size_t)at.height);
  return store->stage;
}

void fetch_doubles(storage *store, int which, block at, double *values) {
  const void *packed = fetch_block(store, which, at);
  if (store->backend->value_size == sizeof(double))
    memcpy(values, packed, cells_in(at) * sizeof(double));
  else
    for (size_t n = 0; n < cells_in(at); n++)
      values[n] = ((const float *)packed)[n];
}

void store_doubles(storage *store, int which, block at, const double *values) {
  const bool narrows = store->backend->value_size == sizeof(float);
  const size_t packed = (size_t)at.width * store->backend->value_size;
  for (size_t n = 0; narrows && n < cells_in(at); n++)
    ((float *)store->stage)[n] = (float)values[n];
  store->backend->runtime->copy_rows(&store->device, first_cell(store, which, at),
                                     store->subdomain.pitch, narrows ? store->stage : values,
                                     packed, packed, (size_t)at.height);
}
