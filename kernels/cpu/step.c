// One Euler step. A task marches up its tile; each stage is a short loop over rows held in cache.
#include "physics/ghost_cells.h"
#include "physics/muscl_hancock.h"
#include "physics/time_step.h"
#include "tiles.h"

// Most loops start at column -1, so that is the one on a cache line's boundary.
enum { MAX_WIDTH = 512, MARGIN = 17, ROW_LENGTH = MAX_WIDTH + 48 };

// Four values per cell, for columns -MARGIN and up.
typedef struct {
  _Alignas(64) real value[STATE_SIZE][ROW_LENGTH];
} state_row;

typedef struct {
  subdomain subdomain;
  planes planes;
  const scheme *scheme;
  gas gas;
  real dt_over_dx, dt_over_dy;
} step_job;

#define VALUES_AT(row, i)                                                                          \
  {                                                                                                \
    (row)->value[0][MARGIN + (i)], (row)->value[1][MARGIN + (i)], (row)->value[2][MARGIN + (i)],   \
        (row)->value[3][MARGIN + (i)]                                                              \
  }

INLINE primitive state_at(const state_row *row, int i) { return (primitive)VALUES_AT(row, i); }
INLINE conserved flux_at(const state_row *row, int i) { return (conserved)VALUES_AT(row, i); }

INLINE void put(state_row *row, int i, real a, real sub, real c, real d) {
  row->value[0][MARGIN + i] = a;
  row->value[1][MARGIN + i] = sub;
  row->value[2][MARGIN + i] = c;
  row->value[3][MARGIN + i] = d;
}

INLINE void put_state(state_row *row, int i, primitive w) {
  put(row, i, w.density, w.velocity_x, w.velocity_y, w.pressure);
}

INLINE void put_flux(state_row *row, int i, conserved f) {
  put(row, i, f.density, f.momentum_x, f.momentum_y, f.energy);
}

INLINE void load_cell(const step_job *job, ptrdiff_t start, int i, state_row *states,
                      real *specific_volumes) {
  const conserved u = load_conserved(&job->planes, start + i);
  const real specific_volume = reciprocal(u.density);
  specific_volumes[MARGIN + i] = specific_volume;
  put_state(states, i, to_primitive(job->gas, u, specific_volume));
}

INLINE void load_row(const step_job *job, patch cells, int j, state_row *states,
                     real *specific_volumes) {
  const ptrdiff_t start = cell_offset(&job->subdomain, cells.i, j);
  INDEPENDENT
  for (int i = -1; i < cells.width + MUSCL_GHOST_DEPTH; i++)
    load_cell(job, start, i, states, specific_volumes);
  load_cell(job, start, -MUSCL_GHOST_DEPTH, states, specific_volumes);
}

INLINE void limit_with(limiter_kind limiter, const real *behind, const real *middle,
                       const real *ahead, real *slopes, int count) {
  INDEPENDENT
  for (int i = MARGIN - 1; i < MARGIN + count + 1; i++)
    slopes[i] = half_slope(limiter, middle[i] - behind[i], ahead[i] - middle[i]);
}

VECTORIZED static void OPERATION(limit_row)(limiter_kind limiter, const real *behind,
                                            const real *middle, const real *ahead, real *slopes,
                                            int count) {
  if (limiter == LIMITER_MC)
    limit_with(LIMITER_MC, behind, middle, ahead, slopes, count);
  else if (limiter == LIMITER_VAN_LEER)
    limit_with(LIMITER_VAN_LEER, behind, middle, ahead, slopes, count);
  else if (limiter == LIMITER_MINMOD)
    limit_with(LIMITER_MINMOD, behind, middle, ahead, slopes, count);
  else
    limit_with(LIMITER_FIRST_ORDER, behind, middle, ahead, slopes, count);
}

// In two loops: a processor overlaps their iterations better than those of one long chain.
INLINE void fluxes_with(flux_kind kind, const step_job *job, bool along_y, const state_row *behind,
                        const state_row *ahead, state_row *fluxes, int count) {
  const int back = along_y ? 0 : 1;
  _Alignas(64) real wave_speeds[ROW_LENGTH];
  INDEPENDENT
  for (int i = back - 1; i < count; i++)
    wave_speeds[i + 1 - back] =
        wave_speed_estimate(job->gas, rotated_state(along_y, state_at(behind, i - back)),
                            rotated_state(along_y, state_at(ahead, i)));
  INDEPENDENT
  for (int i = back - 1; i < count; i++)
    put_flux(fluxes, i,
             flux_given_wave_speed(
                 kind, job->gas, along_y, rotated_state(along_y, state_at(behind, i - back)),
                 rotated_state(along_y, state_at(ahead, i)), wave_speeds[i + 1 - back],
                 along_y ? job->dt_over_dy : job->dt_over_dx));
}

// Flux i is that through the west, or the south, face of cell i.
INLINE void flux_row(const step_job *job, bool along_y, const state_row *behind,
                     const state_row *ahead, state_row *fluxes, int count) {
  if (job->scheme->flux == FLUX_HLLC)
    fluxes_with(FLUX_HLLC, job, along_y, behind, ahead, fluxes, count);
  else
    fluxes_with(FLUX_HLL, job, along_y, behind, ahead, fluxes, count);
}

INLINE void update_row(const step_job *job, patch cells, int j, const state_row *sideways,
                       const state_row *below, const state_row *above, real *fastest) {
  const ptrdiff_t start = cell_offset(&job->subdomain, cells.i, j);
  INDEPENDENT
  for (int i = 0; i < cells.width; i++) {
    const conserved u = advanced(load_conserved(&job->planes, start + i),
                                 outflow(flux_at(sideways, i + 1), flux_at(sideways, i)),
                                 outflow(flux_at(above, i), flux_at(below, i)));
    store_conserved(&job->planes, STATE_SIZE, start + i, u);
    fastest[i] = greater(fastest[i], signal_speed(job->gas, u));
  }
}

VECTORIZED static double OPERATION(step_patch)(const void *context, patch cells) {
  const step_job job = *(const step_job *)context;
  state_row states[3], slopes_x, slopes_y, west, east, south, north[2], sideways, upward[2];
  _Alignas(64) real specific_volumes[3][ROW_LENGTH], fastest[MAX_WIDTH] = {0};
  load_row(&job, cells, cells.j - 2, &states[0], specific_volumes[0]);
  load_row(&job, cells, cells.j - 1, &states[1], specific_volumes[1]);

  // Round n predicts the faces of row j, which completes the fluxes round row j - 1.
  for (int n = 0; n < cells.height + 2; n++) {
    const int j = cells.j - 1 + n, now = n % 2, before = 1 - now;
    const int below = n % 3, middle = (n + 1) % 3, above = (n + 2) % 3;
    load_row(&job, cells, j + 1, &states[above], specific_volumes[above]);
    for (int v = 0; v < STATE_SIZE; v++) {
      const real *row = states[middle].value[v];
      OPERATION(limit_row)
      (job.scheme->limiter, row - 1, row, row + 1, slopes_x.value[v], cells.width);
      OPERATION(limit_row)
      (job.scheme->limiter, states[below].value[v], row, states[above].value[v], slopes_y.value[v],
       cells.width);
    }
    INDEPENDENT
    for (int i = -1; i < cells.width + 1; i++) {
      const faces f = predict_faces(job.gas, state_at(&states[middle], i),
                                    specific_volumes[middle][MARGIN + i], state_at(&slopes_x, i),
                                    state_at(&slopes_y, i), job.dt_over_dx, job.dt_over_dy);
      put_state(&west, i, f.west);
      put_state(&east, i, f.east);
      put_state(&south, i, f.south);
      put_state(&north[now], i, f.north);
    }
    if (n >= 1)
      flux_row(&job, true, &north[before], &south, &upward[now], cells.width);
    if (n >= 2)
      update_row(&job, cells, j - 1, &sideways, &upward[before], &upward[now], fastest);
    if (n >= 1 && n <= cells.height)
      flux_row(&job, false, &east, &west, &sideways, cells.width + 1);
  }

  real speed = 0;
  for (int i = 0; i < cells.width; i++)
    speed = greater(speed, fastest[i]);
  return speed;
}

tile_rule OPERATION(step_tile_rule)(void) {
  return (tile_rule){1, MAX_WIDTH, MAX_TILE_SIDE, MAX_WIDTH / 8, 32};
}

tile OPERATION(step)(device *d, const subdomain *sub, const planes *p, const scheme *s,
                     step_clock *clock, span rows, tile shape) {
  shape = tile_or(d, shape, (tile){MAX_WIDTH, 128}, rows.count);
  if (!is_running(*clock, s))
    return shape;
  const step_plan plan = plan_step(*clock, sub, s);
  const step_job job = {subdomain_for_step(*sub), *p, s, gas_of(sub), (real)plan.dt_over_dx,
                        (real)plan.dt_over_dy};
  clock[1].time = plan.end;
  clock[1].speed = fmax(clock[1].speed,
                        for_each_tile(d, sub->grid.nx, rows, shape, OPERATION(step_patch), &job));
  return shape;
}
