#include "point_sampler.h"

#include <math.h>
#include <stdlib.h>

#include "fields/sampling.h"

// The centre of cell n is at n, and the place is linear between two centres.
static double place_among_centres(const mesh *m, int axis, double offset) {
  if (!m->axes[axis].is_stretched)
    return offset / spacing_along(m, axis) + 0.5 * (count_along(m, axis) - 1);
  const int own = cell_holding(m, axis, offset),
            below = own - (offset < offset_along(m, axis, own, 0));
  const double from = offset_along(m, axis, below, 0);
  return below + (offset - from) / (offset_along(m, axis, below + 1, 0) - from);
}

// Finds the two cells round a coordinate, and the second's weight.
static double straddle(const problem *p, int axis, double coordinate, int cells[2]) {
  const int length = count_along(&p->mesh, axis);
  const bool wraps = p->boundary[axis ? BOTTOM : LEFT].kind == SIDE_PERIODIC;
  double place = place_among_centres(&p->mesh, axis, coordinate - centre_along(&p->mesh, axis));
  place = fabs(place - round(place)) < 1e-9 ? round(place) : place; // a centre, but for rounding
  for (int n = 0; n < 2; n++) {
    const int near = (int)floor(place) + n;
    cells[n] = wraps ? (near + length) % length : near < 0 ? 0 : near < length ? near : length - 1;
  }
  return place - floor(place);
}

// Returns the corners that are solid, or lie behind a wall.
static unsigned locate(const problem *p, const flow_state *state, sample_point point,
                       double weights[2], cell_sample cells[CORNERS]) {
  const patch *local = &state->storage.context.patch;
  unsigned solid = 0;
  int columns[2], rows[2];
  weights[0] = straddle(p, 0, point.x, columns);
  weights[1] = straddle(p, 1, point.y, rows);
  const int *first = state->geometry.first, // the geometry counts the margins too
      across[] = {columns[0] + first[0], columns[1] + first[0]},
            up[] = {rows[0] + first[1], rows[1] + first[1]};
  int joined[CORNERS];
  join_corners(&state->geometry, (vector){point.x, point.y}, across, up, joined);
  for (int n = 0; n < CORNERS; n++) {
    const int j = rows[n / 2] - local->first_row, rank = joined[n];
    cells[n] =
        (cell_sample){point.code, columns[n % 2], j < local->rows && rank != UNSET ? j : -1, rank};
    solid |= (unsigned)(rank == UNSET) << n;
  }
  return solid;
}

static size_t values_in(const point_sampler *s, int slots) {
  return (size_t)slots * (size_t)s->count * CORNERS;
}

bool open_sampler(point_sampler *s, flow_state *state, const problem *p, const sample_point *places,
                  int count, int slots, report *r) {
  storage *store = &state->storage;
  *s = (point_sampler){count, allocate_or_fail(r, (size_t)count, sizeof *s->weights),
                       allocate_or_fail(r, (size_t)count, sizeof *s->solid)};
  cell_sample *cells = allocate_or_fail(r, values_in(s, 1), sizeof *cells);
  for (int n = 0; n < count && is_clean(r); n++)
    s->solid[n] = locate(p, state, places[n], s->weights[n], &cells[n * CORNERS]);
  s->cells = device_array(store, cells, values_in(s, 1) * sizeof *cells);
  s->on_device = device_array(store, NULL, values_in(s, slots) * sizeof(double));
  s->on_host =
      store->backend->allocate_staging(&store->device, values_in(s, slots) * sizeof(double));
  free(cells);
  return finish_and_agree(state, r);
}

void close_sampler(point_sampler *s, flow_state *state) {
  storage *store = &state->storage;
  free(s->weights);
  free(s->solid);
  release_array(store, s->cells);
  release_array(store, s->on_device);
  store->backend->release_staging(&store->device, s->on_host);
}

void queue_samples(point_sampler *s, flow_state *state, const planes *p, const evaluation *e,
                   int slot) {
  job *sampling =
      JOB(sample_cells, items(s->count * CORNERS), *e, s->cells, s->on_device + values_in(s, slot));
  sampling->runs_beside = state->storage.is_behind_next_step;
  launch_on_planes(&state->storage, p, sampling);
}

bool fetch_samples(point_sampler *s, flow_state *state, int slots, report *r) {
  copy_bytes(&state->storage, s->on_host, s->on_device, values_in(s, slots) * sizeof(double));
  share_sum(state->ranks, s->on_host, values_in(s, slots));
  return finish_and_agree(state, r);
}

bool sample_state(point_sampler *s, flow_state *state, report *r) {
  const evaluation e = prepare_quantities(state);
  queue_samples(s, state, &state->storage.context.patch.planes, &e, 0);
  return fetch_samples(s, state, 1, r);
}

static double between(double a, double b, double weight) {
  return weight == 0 ? a : a + weight * (b - a);
}

// Every corner of gas has some weight, for a point that lies level with the solid ones.
static double among_gas(const double *corners, const double weights[2], unsigned solid) {
  double sum = 0, total = 0;
  for (int n = 0; n < CORNERS; n++) {
    const double weight =
        (n % 2 ? weights[0] : 1 - weights[0]) * (n / 2 ? weights[1] : 1 - weights[1]) + 1e-12;
    sum += solid >> n & 1 ? 0 : weight * corners[n];
    total += solid >> n & 1 ? 0 : weight;
  }
  return total > 0 ? sum / total : (double)NAN;
}

void interpolate_samples(const point_sampler *s, int slot, double *values) {
  const double *corner = s->on_host + values_in(s, slot);
  for (int n = 0; n < s->count; n++, corner += CORNERS) {
    const double south = between(corner[0], corner[1], s->weights[n][0]);
    const double north = between(corner[2], corner[3], s->weights[n][0]);
    values[n] = s->solid[n] ? among_gas(corner, s->weights[n], s->solid[n])
                            : between(south, north, s->weights[n][1]);
  }
}
