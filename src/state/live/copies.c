#include "copies.h"

#include "state/maps/maps.h"

typedef struct {
  void *start;
  size_t bytes;
} array;

enum { MOST_ARRAYS = MAX_FIELDS + 1 + EDGE_COUNT };

static size_t bytes_of_edge(const initial_edges *edges, int n) {
  return edges->length[n] * (size_t)edges->fields * sizeof(double);
}

// A plane goes whole, with its margins and the pieces of its split cells. Returns their count.
static int list_arrays(const flow_state *state, array all[MOST_ARRAYS]) {
  const storage *store = &state->storage;
  const patch *local = &store->context.patch;
  const size_t lead = (size_t)values_before_domain(store) * store->value_size,
               bytes = values_in_plane(store) * store->value_size +
                       (size_t)local->piece_rows * local->pitch;
  int count = 0;
  for (int n = 0; n < state->table.count; n++)
    all[count++] = (array){(char *)local->planes.field[n] - lead, bytes};
  all[count++] = (array){local->maps, bytes_of_maps(state)};
  for (int n = 0; n < EDGE_COUNT; n++)
    all[count++] = (array){state->edges.device[n], bytes_of_edge(&state->edges, n)};
  return count;
}

static void move_arrays(flow_state *state, char *kept, bool is_return) {
  storage *store = &state->storage;
  array all[MOST_ARRAYS];
  for (int n = 0, count = list_arrays(state, all); n < count; kept += all[n++].bytes)
    if (all[n].bytes > 0)
      store->backend->queue_copy(&store->device, is_return ? all[n].start : kept,
                                 is_return ? kept : all[n].start, all[n].bytes);
}

bool copy_state(flow_state *state, state_copy *copy, report *r) {
  storage *store = &state->storage;
  array all[MOST_ARRAYS];
  size_t bytes = 0;
  for (int n = 0, count = list_arrays(state, all); n < count; n++)
    bytes += all[n].bytes;
  *copy = (state_copy){try_device_array(store, bytes), *state};
  if (copy->arrays)
    move_arrays(state, copy->arrays, false);
  else if (finish_device(store, r))
    refuse(r, "there is no room for another saved flow, of %s", bytes_text((double)bytes).text);
  return finish_and_agree(state, r);
}

bool return_to_copy(flow_state *state, const state_copy *copy, report *r) {
  const initial_edges *edges = &state->edges;
  move_arrays(state, copy->arrays, true);
  for (int n = 0; n < EDGE_COUNT; n++)
    if (edges->host[n])
      copy_bytes(&state->storage, edges->host[n], edges->device[n], bytes_of_edge(edges, n));
  note_returned(state, &copy->facts);
  return finish_and_agree(state, r);
}

void release_copy(flow_state *state, state_copy *copy) {
  release_array(&state->storage, copy->arrays);
  copy->arrays = NULL;
}
