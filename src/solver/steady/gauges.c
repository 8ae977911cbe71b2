// The few numbers by which a steady run is judged.
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "gas/mixture.h"
#include "grid/grid.h"
#include "solver/wall_loads.h"
#include "steady.h"

// A load near 0 is judged against these shares of the body's whole force and of its dynamic
// pressure's; a moment, against that force at the stream's length; and gas nearly at rest, against
// a momentum of about this Mach number.
static const double SHARE_OF_FORCE = 0.05, LEAST_COEFFICIENT = 0.01, LEAST_MACH = 1e-4;
// Forces may be still long before a wall's heat is, but the fields at a shock never quite are.
static const double SLACK_BESIDE_FORCES = 10;
static const double ROUNDINGS = 4; // of a field's value

static double longest_extent(const body_summary *b) {
  return fmax(b->box[0][1] - b->box[0][0], b->box[1][1] - b->box[1][0]);
}

int smallest_body(const flow_state *state) {
  const body_summary *all = state->geometry.bodies;
  int smallest = 0;
  for (int n = 1; n < state->problem->bodies.count; n++)
    if (longest_extent(&all[n]) > 0 && !(longest_extent(&all[smallest]) > 0 &&
                                         longest_extent(&all[smallest]) <= longest_extent(&all[n])))
      smallest = n;
  return smallest;
}

int cells_along_body(const flow_state *state, int body) {
  const mesh *m = &state->problem->mesh;
  int most = 0;
  for (int axis = 0; axis < 2; axis++) {
    const double *ends = state->geometry.bodies[body].box[axis], centre = centre_along(m, axis);
    most = greatest_int(most, cell_holding(m, axis, ends[1] - centre) -
                                  cell_holding(m, axis, ends[0] - centre));
  }
  return most;
}

static double rounding_of(const flow_state *state) {
  return ROUNDINGS * (state->storage.value_size == sizeof(float) ? FLT_EPSILON : DBL_EPSILON);
}

static void add_gauge(gauges *g, double value, double size, double noise) {
  g->value[g->count] = value;
  g->size[g->count] = size;
  g->noise[g->count++] = noise;
}

static void add_coefficients(const flow_state *state, gauges *g) {
  const problem *p = state->problem;
  for (int body = 0; body < p->bodies.count; body++) {
    double found[COEFFICIENTS];
    find_coefficients(p, &state->geometry, body, g->loads[body], found);
    const double force = fmax(fabs(found[LIFT]), fabs(found[DRAG])),
                 least = fmax(LEAST_COEFFICIENT, SHARE_OF_FORCE * force);
    for (int n = 0; n < COEFFICIENTS; n++)
      add_gauge(g, found[n], fmax(fabs(found[n]), n == MOMENT ? fmax(force, least) : least),
                rounding_of(state) * p->stream.state[W_PRESSURE] / dynamic_pressure(&p->stream));
  }
}

static void add_forces(const flow_state *state, double least_stress, double energy, gauges *g) {
  const problem *p = state->problem;
  for (int body = 0; body < p->bodies.count; body++) {
    const double *force = g->loads[body], area = state->geometry.bodies[body].area / 2,
                 least = fmax(least_stress * area,
                              SHARE_OF_FORCE * fmax(fabs(force[0]), fabs(force[1])));
    for (int axis = 0; axis < 2; axis++)
      add_gauge(g, force[axis], fmax(fabs(force[axis]), least), rounding_of(state) * energy * area);
  }
}

typedef struct {
  double cells, sums[STATE_SIZE + MAX_SCALARS];
} stretch_of_row;

// The gas in stretches of a few rows, which are evenly spaced among the cells.
static void sum_stretches(flow_state *state, stretch_of_row all[LATTICE * LATTICE], report *r) {
  const patch *local = &state->storage.context.patch;
  const int nx = local->grid.nx;
  double *row = allocate_or_fail(r, (size_t)nx, sizeof *row);
  conserved_planes(state);
  for (int b = 0; b < LATTICE && row; b++) {
    const int j = (int)((2 * b + 1) * (int64_t)local->grid.ny / (2 * LATTICE)) - local->first_row;
    for (int v = 0; v < state->table.independent && j >= 0 && j < local->rows; v++) {
      fetch_doubles(&state->storage, conserved_field(v), (block){0, j, nx, 1}, row);
      for (int i = 0; i < nx; i++) {
        stretch_of_row *own = &all[b * LATTICE + (int)((int64_t)i * LATTICE / nx)];
        const bool is_gas = !is_solid_cell(&state->geometry, i, local->first_row + j);
        own->sums[v] += is_gas ? row[i] : 0;
        own->cells += is_gas && v == 0;
      }
    }
  }
  free(row);
  share_sum(state->ranks, (double *)all, sizeof *all / sizeof(double) * LATTICE * LATTICE);
}

// The density and the energy are judged by how far the flow is from uniform rest, so that a
// difference of 1 K in 300 settles as well as a large one.
static void add_fields(flow_state *state, gauges *g, report *r) {
  stretch_of_row all[LATTICE * LATTICE] = {{0}};
  double size[STATE_SIZE + MAX_SCALARS] = {0}, least[STATE_SIZE + MAX_SCALARS] = {0};
  sum_stretches(state, all, r);
  const stretch_of_row *end = all + LENGTH_OF(all);
  for (int v = 0; v < state->table.independent; v++) {
    least[v] = INFINITY;
    for (const stretch_of_row *s = all; s < end; s++)
      if (s->cells > 0) {
        size[v] = fmax(size[v], fabs(s->sums[v] / s->cells));
        least[v] = fmin(least[v], fabs(s->sums[v] / s->cells));
      }
  }
  const double momentum = fmax(size[MOMENTUM_X], size[MOMENTUM_Y]),
               sonic = sqrt(size[DENSITY] * size[TOTAL_ENERGY]),
               departure = fmin(fmax(fmax(1 - least[DENSITY] / size[DENSITY],
                                          1 - least[TOTAL_ENERGY] / size[TOTAL_ENERGY]),
                                     fmax(momentum / sonic, LEAST_MACH)),
                                1),
               slack = state->problem->bodies.count > 0 ? SLACK_BESIDE_FORCES : 1;
  for (int v = 0; v < state->table.independent; v++) {
    const bool is_momentum = v == MOMENTUM_X || v == MOMENTUM_Y;
    const double own = is_momentum      ? fmax(momentum, LEAST_MACH * sonic)
                       : v < STATE_SIZE ? departure * size[v]
                                        : size[v];
    for (const stretch_of_row *s = all; s < end; s++)
      if (s->cells > 0)
        add_gauge(g, s->sums[v] / s->cells, slack * own,
                  rounding_of(state) * (is_momentum ? sonic : size[v]));
  }
  const double dynamic = momentum > 0 ? 0.5 * momentum * momentum / size[DENSITY] : 0,
               nearly_at_rest = 0.5 * LEAST_MACH * LEAST_MACH * size[TOTAL_ENERGY];
  add_forces(state, fmax(LEAST_COEFFICIENT * dynamic, nearly_at_rest), size[TOTAL_ENERGY], g);
}

bool read_gauges(flow_state *state, gauges *g, report *r) {
  const problem *p = state->problem;
  g->count = 0;
  if (!measure_forces(state, p, g->loads, r))
    return false;
  if (p->stream.is_given && p->bodies.count > 0 && takes_local_steps(state))
    add_coefficients(state, g);
  else
    add_fields(state, g, r);
  return finish_and_agree(state, r);
}

bool measure_grid(flow_state *state, grid_result *result, report *r) {
  const problem *p = state->problem;
  double loads[MAX_BODIES][LOAD_PARTS];
  *result = (grid_result){p->mesh.nx, p->mesh.ny, (double)state->step};
  if (!measure_forces(state, p, loads, r))
    return false;
  for (int body = 0; body < p->bodies.count; body++) {
    for (int axis = 0; axis < 2; axis++)
      result->forces[body][axis] = loads[body][axis];
    if (p->stream.is_given)
      find_coefficients(p, &state->geometry, body, loads[body], result->coefficients[body]);
  }
  return true;
}
