#include "fields.h"
#include "physics/muscl_hancock.h"

#include <math.h>
#include <string.h>

// After a row's last cell: room for the ghost cells, and for a wide access that starts in the row.
enum { ROW_TAIL = 32 };

subdomain subdomain_of(const config *c, span rows) {
  const mesh *m = &c->mesh;
  subdomain sub = {.grid = *m,
                   .first_row = rows.first,
                   .rows = rows.count,
                   .ghost_depth = MUSCL_GHOST_DEPTH,
                   .gamma = c->gamma};
  // Nothing flows along a direction one cell wide, whatever its sides.
  for (int s = 0; s < SIDE_COUNT; s++)
    sub.sides[s] =
        (s < BOTTOM ? m->nx : m->ny) == 1 ? SIDE_OUTFLOW : (side_kind)c->boundary[s].kind;
  const bool shares_wrap = rows.count < m->ny && sub.sides[TOP] == SIDE_PERIODIC;
  if (rows.first > 0 || shares_wrap)
    sub.sides[BOTTOM] = SIDE_RANK;
  if (rows.first + rows.count < m->ny || shares_wrap)
    sub.sides[TOP] = SIDE_RANK;
  sub.spacing = m->nx == 1 ? m->dy : m->ny == 1 ? m->dx : fmin(m->dx, m->dy);
  sub.weight_x = m->nx == 1 ? 0 : sub.spacing / m->dx;
  sub.weight_y = m->ny == 1 ? 0 : sub.spacing / m->dy;
  return sub;
}

static size_t rows_beyond(const subdomain *sub) {
  return sub->grid.ny == 1 ? 0 : sub->rows < sub->grid.ny ? MAX_FILTER_DEPTH : MUSCL_GHOST_DEPTH;
}

static size_t row_bytes(size_t value_size, const subdomain *sub) {
  return ROW_LEAD + (size_t)sub->grid.nx * value_size + ROW_TAIL;
}

double plane_bytes(const runtime *rt, size_t value_size, const subdomain *sub, int count) {
  return (double)rt->expected_pitch(row_bytes(value_size, sub)) *
         (double)((size_t)sub->rows + 2 * rows_beyond(sub)) * count;
}

bool allocate_planes(fields *f, int count, report *r) {
  const runtime *rt = f->backend->runtime;
  subdomain *sub = &f->subdomain;
  for (int n = 0; n < count; n++) {
    size_t pitch = 0;
    char *memory = rt->allocate_rows(&f->device, row_bytes(f->backend->value_size, sub),
                                     (size_t)sub->rows + 2 * rows_beyond(sub), &pitch);
    f->allocations[n] = memory;
    if (!memory)
      return finish_device(f, r);
    if (n > 0 && pitch != sub->pitch)
      return fail(r, "the device gave equal planes different pitches");
    sub->pitch = pitch;
    f->planes.field[n] = memory + rows_beyond(sub) * pitch + ROW_LEAD;
  }
  const size_t whole = (size_t)sub->grid.nx * (size_t)sub->rows * sizeof(double);
  f->stage = rt->allocate_staging(&f->device, whole < STAGE_BYTES ? whole : STAGE_BYTES);
  return finish_device(f, r);
}

void release_planes(fields *f) {
  for (int n = 0; n < FLOW_FIELDS; n++) {
    f->backend->runtime->release(&f->device, f->allocations[n]);
    f->allocations[n] = f->planes.field[n] = NULL;
  }
  f->backend->runtime->release_staging(&f->device, f->stage);
  f->stage = NULL;
}

void *device_array(fields *f, const void *host, size_t bytes) {
  size_t pitch;
  void *memory = f->backend->runtime->allocate_rows(&f->device, bytes > 0 ? bytes : 1, 1, &pitch);
  if (memory && host)
    f->backend->runtime->copy_rows(&f->device, memory, 0, host, 0, bytes, 1);
  return memory;
}

bool next_block(const subdomain *sub, size_t bytes, size_t bytes_per_cell, block *at) {
  const int nx = sub->grid.nx, cells = (int)(bytes / bytes_per_cell);
  at->i += at->width;
  if (at->i == nx) {
    at->i = 0;
    at->j += at->height;
  }
  const int rows = cells < nx ? 1 : cells / nx;
  at->width = nx - at->i < cells ? nx - at->i : cells;
  at->height = sub->rows - at->j < rows ? sub->rows - at->j : rows;
  return at->j < sub->rows;
}

static char *first_cell(const fields *f, int which, block at) {
  return (char *)f->planes.field[which] + (size_t)at.j * f->subdomain.pitch +
         (size_t)at.i * f->backend->value_size;
}

const void *fetch_block(fields *f, int which, block at) {
  const size_t packed = (size_t)at.width * f->backend->value_size;
  if (f->backend->runtime->is_host && (at.height == 1 || packed == f->subdomain.pitch))
    return first_cell(f, which, at);
  f->backend->runtime->copy_rows(&f->device, f->stage, packed, first_cell(f, which, at),
                                 f->subdomain.pitch, packed, (size_t)at.height);
  return f->stage;
}

void fetch_doubles(fields *f, int which, block at, double *values) {
  const void *packed = fetch_block(f, which, at);
  if (f->backend->value_size == sizeof(double))
    memcpy(values, packed, cells_in(at) * sizeof(double));
  else
    for (size_t n = 0; n < cells_in(at); n++)
      values[n] = ((const float *)packed)[n];
}

void store_doubles(fields *f, int which, block at, const double *values) {
  const bool narrows = f->backend->value_size == sizeof(float);
  const size_t packed = (size_t)at.width * f->backend->value_size;
  for (size_t n = 0; narrows && n < cells_in(at); n++)
    ((float *)f->stage)[n] = (float)values[n];
  f->backend->runtime->copy_rows(&f->device, first_cell(f, which, at), f->subdomain.pitch,
                                 narrows ? f->stage : values, packed, packed, (size_t)at.height);
}
