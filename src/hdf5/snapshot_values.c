// The values of a snapshot's datasets, in its precision: from the flow, or from
// a copy on the host.
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/cores.h"
#include "snapshot_fill.h"

static size_t cells_of(const patch *local) { return (size_t)local->grid.nx * (size_t)local->rows; }

static size_t source_size(const snapshot_values *v, int n) {
  return v->snapshot->datasets[n].field < 0 ? sizeof(double) : v->state->storage.value_size;
}

void open_values(snapshot_values *v, const snapshot *s, flow_state *state, report *r) {
  *v = (snapshot_values){.snapshot = s,
                         .patch = state->storage.context.patch,
                         .threads =
                             choose_threads(state->compute.threads, state->ranks->cores, INFINITY),
                         .state = state};
  bool evaluates = false, converts = false;
  for (int n = 0; n < s->count; n++) {
    evaluates |= s->datasets[n].field < 0;
    converts |= source_size(v, n) != s->value_size;
  }
  const size_t all = cells_of(&v->patch), cells = all < MAX_BLOCK_CELLS ? all : MAX_BLOCK_CELLS;
  if (evaluates) {
    v->evaluation = prepare_quantities(state);
    v->evaluated = allocate_or_fail(r, cells, sizeof(double));
  }
  if (converts)
    v->converted = allocate_or_fail(r, cells, s->value_size);
}

void close_values(snapshot_values *v) {
  free(v->evaluated);
  free(v->converted);
}

static void narrow(const snapshot_values *v, const quantity *q, block at, const double *from,
                   report *r) {
  const snapshot *s = v->snapshot;
  // A density, pressure or energy that is rounded to nothing would not be physical.
  const double least = is_flow_field(q) && s->table->fields[q->field].parity == EVEN ? FLT_MIN : 0;
  float *to = v->converted;
  for (size_t n = 0; n < cells_in(at); n++) {
    const double size = fabs(from[n]);
    to[n] = (float)from[n];
    if ((size > FLT_MAX || size < least) && isfinite(size) && !s->is_for_restart) {
      fail(r,
           "cannot write %s: %s is %g in cell (%d, %d), which single precision cannot hold; set "
           "output.precision = \"double\"",
           s->name.final, q->name, from[n], at.i + (int)n % at.width,
           v->patch.first_row + at.j + (int)n / at.width);
      return;
    }
  }
}

static size_t place_in_copy(const snapshot_values *v, int n, block at) {
  const patch *local = &v->patch;
  return ((size_t)n * cells_of(local) + (size_t)at.j * (size_t)local->grid.nx + (size_t)at.i) *
         v->snapshot->value_size;
}

const void *block_of_dataset(snapshot_values *v, int n, block at, report *r) {
  if (v->copy)
    return v->copy + place_in_copy(v, n, at);
  const quantity *q = &v->snapshot->datasets[n];
  const void *values = v->evaluated;
  if (q->field < 0)
    evaluate_block(v->state, &v->evaluation, q->code, at, v->evaluated);
  else
    values = fetch_block(&v->state->storage, q->field, at);
  if (!finish_device(&v->state->storage, r) || source_size(v, n) == v->snapshot->value_size)
    return values;
  if (v->snapshot->value_size == sizeof(float))
    narrow(v, q, at, values, r);
  else
    for (size_t k = 0; k < cells_in(at); k++)
      ((double *)v->converted)[k] = ((const float *)values)[k];
  return v->converted;
}

bool copy_values(snapshot_values *v, char *copy, report *r) {
  const snapshot *s = v->snapshot;
  const patch *local = &v->patch;
  storage *store = &v->state->storage;
  const size_t row = (size_t)local->grid.nx * s->value_size;
  for (int n = 0; n < s->count; n++) {
    const int which = s->datasets[n].field;
    block at = {0};
    if (which >= 0 && source_size(v, n) == s->value_size)
      store->backend->copy_rows(&store->device, copy + place_in_copy(v, n, at), row,
                                store->context.patch.planes.field[which], local->pitch, row,
                                (size_t)local->rows);
    else
      while (is_clean(r) && next_block(local, MAX_BLOCK_CELLS, 1, &at))
        memcpy(copy + place_in_copy(v, n, at), block_of_dataset(v, n, at, r),
               cells_in(at) * s->value_size);
  }
  return finish_device(store, r);
}
