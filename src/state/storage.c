#include "storage.h"

#include <float.h>
#include <string.h>

#include "fields/split_cells.h"

// After a row's last cell: room for the ghost cells, and for a wide access that starts in the row.
enum { ROW_TAIL = 32 };

size_t bytes_before_row(size_t value_size, const patch *local) {
  return ROW_LEAD * (size_t)(1 + divide_up(local->hidden[LEFT] * (int)value_size, ROW_LEAD));
}

static size_t row_bytes(size_t value_size, const patch *local) {
  return bytes_before_row(value_size, local) +
         ((size_t)local->grid.nx + (size_t)local->hidden[RIGHT]) * value_size + ROW_TAIL;
}

static size_t rows_of_cells(const patch *local) {
  return (size_t)local->rows +
         (size_t)(local->hidden[BOTTOM] + local->hidden[TOP] + 2 * local->halo_rows);
}

ptrdiff_t values_before_domain(const storage *store) {
  const patch *local = &store->context.patch;
  return (local->halo_rows + local->hidden[BOTTOM]) * stride_of(store) +
         (ptrdiff_t)(bytes_before_row(store->value_size, local) / store->value_size);
}

size_t values_in_plane(const storage *store) {
  return rows_of_cells(&store->context.patch) * (size_t)stride_of(store);
}

context on_host(const storage *store) {
  context ctx = store->context;
  for (int axis = 0; axis < 2; axis++)
    if (store->host_axes[axis])
      ctx.patch.grid.axes[axis].cells = store->host_axes[axis];
  return ctx;
}

void send_axes(storage *store) {
  for (int axis = 0; axis < 2; axis++) {
    axis_table *t = &store->context.patch.grid.axes[axis];
    const axis_cell *copy =
        t->cells ? device_array(store, t->cells + t->first,
                                (size_t)(t->last - t->skipped + 1 - t->first) * sizeof *t->cells)
                 : NULL;
    if (!copy)
      continue;
    store->host_axes[axis] = t->cells;
    t->cells = copy - t->first;
  }
}

double plane_bytes(const backend *back_end, size_t value_size, const patch *local, int count) {
  return (double)back_end->expected_pitch(row_bytes(value_size, local)) *
         (double)rows_of_cells(local) * count;
}

tile launch_with(storage *store, const context *ctx, const job *j) {
  static const step_part parts[KERNEL_COUNT] = {
#define KERNEL(name, file, shape, gate, cpu_lanes, gpu_lanes, part) part,
#include "kernel_list.h"
  };
  device *d = &store->device;
  if (!store->times_parts)
    return store->backend->launch(d, ctx, j);
  const double compiling = d->compile_seconds;
  store->backend->start_timer(d);
  const tile used = store->backend->launch(d, ctx, j);
  store->part_seconds[ctx->substep.is_correction ? PART_CORRECTIONS : parts[j->kernel]] +=
      fmax(store->backend->stop_timer(d) - (d->compile_seconds - compiling), 0);
  return used;
}

void launch_on_planes(storage *store, const planes *p, const job *j) {
  context ctx = store->context;
  ctx.patch.planes = *p;
  launch_with(store, &ctx, j);
}

void derive_planes(storage *store, variable_set known) {
  launch(store, JOB(derive_fields, all_cells(&store->context.patch), known));
}

static void launch_on_split_cells(storage *store, variable_set known, double rounding,
                                  bool looks_beside) {
  const int count = store->context.patch.bodies.split_count;
  if (count > 0)
    launch(store, JOB(settle_split_cells, items(count), known, rounding, looks_beside));
}

void settle_pieces(storage *store, variable_set known) {
  launch_on_split_cells(store, known, 0, false);
}

void follow_split_cells(storage *store, double rounding, bool looks_beside) {
  launch_on_split_cells(store, CONSERVED_VARIABLES, fmax(rounding, DBL_EPSILON), looks_beside);
}

bool finish_device(storage *store, report *r) {
  if (store->backend->finish(&store->device))
    return is_clean(r);
  // Memory that runs out has the status of a grid that was foreseen not to fit.
  return (store->device.is_out_of_memory ? refuse : fail)(r, "%s", store->device.failure);
}

void *allocate_plane(storage *store, report *r) {
  patch *local = &store->context.patch;
  size_t pitch = 0;
  char *memory =
      store->backend->allocate_rows(&store->device, row_bytes(store->value_size, local),
                                    rows_of_cells(local) + (size_t)local->piece_rows, &pitch);
  store->allocations[store->allocation_count++] = memory;
  if (!memory)
    return finish_device(store, r), NULL;
  if (store->allocation_count > 1 && pitch != local->pitch)
    return fail(r, "the device gave equal planes different pitches"), NULL;
  local->pitch = pitch;
  return memory + (size_t)values_before_domain(store) * store->value_size;
}

bool allocate_planes(storage *store, int count, report *r) {
  const backend *back_end = store->backend;
  for (int n = 0; n < count; n++)
    if (!(store->context.patch.planes.field[n] = allocate_plane(store, r)))
      return false;
  const size_t whole = values_in_plane(store) * sizeof(double);
  store->staging =
      back_end->allocate_staging(&store->device, whole < STAGING_BYTES ? whole : STAGING_BYTES);
  return finish_device(store, r);
}

void release_planes(storage *store) {
  while (store->allocation_count > 0)
    store->backend->release(&store->device, store->allocations[--store->allocation_count]);
  store->context.patch.planes = (planes){{NULL}};
  for (int axis = 0; axis < 2; axis++) {
    axis_table *t = &store->context.patch.grid.axes[axis];
    if (!store->host_axes[axis])
      continue;
    release_array(store, t->cells + t->first);
    t->cells = store->host_axes[axis];
    store->host_axes[axis] = NULL;
  }
  store->backend->release_staging(&store->device, store->staging);
  release_array(store, store->scratch);
  store->staging = store->scratch = NULL;
  store->scratch_bytes = 0;
}

void *device_array(storage *store, const void *host, size_t bytes) {
  size_t pitch;
  void *memory = store->backend->allocate_rows(&store->device, bytes > 0 ? bytes : 1, 1, &pitch);
  if (memory && host)
    copy_bytes(store, memory, host, bytes);
  return memory;
}

void *try_device_array(storage *store, size_t bytes) {
  device *d = &store->device;
  const bool had_failed = *d->failure;
  void *memory = device_array(store, NULL, bytes);
  if (!memory && d->is_out_of_memory && !had_failed) {
    *d->failure = '\0';
    d->is_out_of_memory = false;
  }
  return memory;
}

void release_array(storage *store, const void *array) {
  store->backend->release(&store->device, (void *)array);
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
  store->backend->copy_rows(&store->device, to, 0, from, 0, bytes, 1);
}

bool next_block_within(tile size, size_t bytes, size_t bytes_per_cell, block *at) {
  const int nx = size.width, cells = (int)(bytes / bytes_per_cell);
  at->i += at->width;
  if (at->i == nx) {
    at->i = 0;
    at->j += at->height;
  }
  const int rows = cells < nx || at->i > 0 ? 1 : cells / nx;
  at->width = nx - at->i < cells ? nx - at->i : cells;
  at->height = least_int(size.height - at->j, rows);
  return at->j < size.height;
}

static char *first_cell(const storage *store, int which, block at) {
  return (char *)store->context.patch.planes.field[which] +
         (at.j * stride_of(store) + at.i) * (ptrdiff_t)store->value_size;
}

const void *fetch_block(storage *store, int which, block at) {
  const size_t packed = (size_t)at.width * store->value_size;
  if (store->backend->is_host && (at.height == 1 || packed == store->context.patch.pitch))
    return first_cell(store, which, at);
  store->backend->copy_rows(&store->device, store->staging, packed, first_cell(store, which, at),
                            store->context.patch.pitch, packed, (size_t)at.height);
  return store->staging;
}

void fetch_doubles(storage *store, int which, block at, double *values) {
  const void *packed = fetch_block(store, which, at);
  if (store->value_size == sizeof(double))
    memcpy(values, packed, cells_in(at) * sizeof(double));
  else
    for (size_t n = 0; n < cells_in(at); n++)
      values[n] = ((const float *)packed)[n];
}

void fetch_line(storage *store, int which, block line, double *values) {
  enum { PIECE = STAGING_BYTES / sizeof(double) };
  for (int done = 0, length = (int)cells_in(line); done < length; done += PIECE) {
    const int count = least_int(PIECE, length - done);
    fetch_doubles(store, which,
                  line.height == 1 ? (block){line.i + done, line.j, count, 1}
                                   : (block){line.i, line.j + done, 1, count},
                  values + done);
  }
}

void store_doubles(storage *store, int which, block at, const double *values) {
  const bool narrows = store->value_size == sizeof(float);
  const size_t packed = (size_t)at.width * store->value_size;
  for (size_t n = 0; narrows && n < cells_in(at); n++)
    ((float *)store->staging)[n] = (float)values[n];
  store->backend->copy_rows(&store->device, first_cell(store, which, at),
                            store->context.patch.pitch, narrows ? store->staging : values, packed,
                            packed, (size_t)at.height);
}
