#include "background_write.h"

static void *write_copy(void *context) {
  background_write *w = context;
  fill_snapshot(w->snapshot, w->config, &w->copy, w->outcome);
  w->has_ended = true;
  return NULL;
}

static bool make_room(storage *copy, size_t bytes, int sharers) {
  size_t pitch;
  if (!copy->allocations[0] && cpu_runtime.open(&copy->device, 0, 1) &&
      bytes <= copy->device.free_bytes / 2 / (size_t)sharers)
    copy->allocations[0] = cpu_runtime.allocate_rows(&copy->device, bytes, 1, &pitch);
  return copy->allocations[0] != NULL;
}

bool start_background_write(background_write *w, const snapshot *s, const config *c, storage *store,
                            int sharers, report *outcome) {
  storage *copy = &w->copy;
  const subdomain *sub = &store->subdomain;
  const size_t value_size = store->backend->value_size;
  const size_t row = (size_t)sub->grid.nx * value_size, plane = row * (size_t)sub->rows;
  if (!make_room(copy, plane * (size_t)__builtin_popcount(s->fields), sharers))
    return false;
  copy->backend = value_size == sizeof(float) ? &cpu_backend_single : &cpu_backend_double;
  copy->subdomain = *sub;
  copy->subdomain.pitch = row;
  char *next = copy->allocations[0];
  for (int n = 0; n < s->table->count; n++) {
    if (!(s->fields >> n & 1))
      continue;
    copy->planes.field[n] = next;
    if (!store->backend->runtime->copy_rows(&store->device, next, row, store->planes.field[n],
                                            sub->pitch, row, (size_t)sub->rows))
      return false;
    next += plane;
  }
  w->snapshot = s;
  w->config = c;
  w->outcome = outcome;
  w->has_ended = false;
  return w->is_running = pthread_create(&w->thread, NULL, write_copy, w) == 0;
}

void await_background_write(background_write *w) {
  if (w->is_running && pthread_join(w->thread, NULL) != 0)
    fail(w->outcome, "cannot wait for the thread that writes %s", w->snapshot->name.final);
  w->is_running = false;
}

void free_background_write(background_write *w) {
  cpu_runtime.release(&w->copy.device, w->copy.allocations[0]);
  w->copy.allocations[0] = NULL;
}
