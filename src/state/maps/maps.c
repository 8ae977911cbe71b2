#include "maps.h"

#include "fields/maps.h"

static size_t cells_of(const flow_state *state) {
  return cells_in(all_cells(&state->storage.context.patch));
}

static bool is_sum(const map_settings *map) {
  return map->kind == TIME_INTEGRAL || map->kind == TIME_MEAN;
}

size_t bytes_of_maps(const flow_state *state) {
  size_t arrays = 0;
  for (int n = 0; n < state->maps.count; n++)
    arrays += 1 + is_sum(&state->maps.settings[n]);
  return arrays * cells_of(state) * sizeof(double);
}

bool open_maps(flow_state *state, const output_settings *output, report *r) {
  state->maps = (map_record){output->maps.items, output->maps.count};
  if (state->maps.count > 0)
    state->storage.context.patch.maps = device_array(&state->storage, NULL, bytes_of_maps(state));
  return finish_and_agree(state, r);
}

static void update(flow_state *state, const planes *p, const step_clock *clock, bool starts_anew) {
  update_maps_arguments a = {{state->time, clock}, starts_anew, state->maps.count};
  double *last = state->storage.context.patch.maps + (size_t)a.count * cells_of(state);
  for (int n = 0; n < a.count; n++) {
    const map_settings *map = &state->maps.settings[n];
    a.rules[n] =
        (map_rule){map->value[map->kind].code, map->kind, map->from, is_sum(map) ? last : NULL};
    last += is_sum(map) ? cells_of(state) : 0;
  }
  if (state->formulas_read_rows)
    exchange_rows(state, p, state->table.independent, 1);
  launch_on_planes(&state->storage, p,
                   JOB_OF(update_maps, all_cells(&state->storage.context.patch), a));
}

void bring_maps_up_to_date(flow_state *state) {
  if (state->maps.count == 0 || state->maps.revision == state->revision)
    return;
  update(state, conserved_planes(state), NULL, state->step == 0);
  state->maps.revision = state->revision;
}

void queue_maps(flow_state *state, const planes *p, const step_clock *after) {
  update(state, p, after, false);
}

void fetch_map(flow_state *state, int n, double *values) {
  copy_bytes(&state->storage, values,
             state->storage.context.patch.maps + (size_t)n * cells_of(state),
             cells_of(state) * sizeof *values);
}

void send_map(flow_state *state, int n, const double *values) {
  copy_bytes(&state->storage, state->storage.context.patch.maps + (size_t)n * cells_of(state),
             values, cells_of(state) * sizeof *values);
}
