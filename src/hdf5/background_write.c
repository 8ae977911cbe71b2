#include "background_write.h"

static void *write_copy(void *context) {
  background_write *w = context;
  fill_snapshot(&w->values, w->config, w->outcome);
  w->has_ended = true;
  return NULL;
}

static bool make_room(background_write *w, size_t bytes, int sharers) {
  if (bytes <= w->copy_bytes)
    return true;
  free_background_write(w);
  if (cpu_runtime.open(&w->host, 0, 1) && bytes <= w->host.free_bytes / 2 / (size_t)sharers)
    w->copy = cpu_runtime.allocate_rows(&w->host, bytes, 1, &w->copy_bytes);
  w->copy_bytes = w->copy ? bytes : 0;
  return w->copy != NULL;
}

bool start_background_write(background_write *w, snapshot_values *values, const config *c,
                            int sharers, report *outcome) {
  const snapshot *s = values->snapshot;
  const subdomain *sub = &values->subdomain;
  const size_t plane = (size_t)sub->grid.nx * (size_t)sub->rows * s->value_size;
  if (!make_room(w, plane * (size_t)s->count, sharers) || !copy_values(values, w->copy, outcome))
    return false;
  w->values = (snapshot_values){s, *sub, values->threads, w->copy};
  w->config = c;
  w->outcome = outcome;
  w->has_ended = false;
  return w->is_running = pthread_create(&w->thread, NULL, write_copy, w) == 0;
}

void await_background_write(background_write *w) {
  if (w->is_running && pthread_join(w->thread, NULL) != 0)
    fail(w->outcome, "cannot wait for the thread that writes %s", w->values.snapshot->name.final);
  w->is_running = false;
}

void free_background_write(background_write *w) {
  cpu_runtime.release(&w->host, w->copy);
  w->copy = NULL;
  w->copy_bytes = 0;
}
