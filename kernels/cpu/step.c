// A stage of a step, or of its repair. A task marches up its tile.
#include "march/round.h"
#include "physics/ghost_cells.h"
#include "physics/repair.h"
#include "tiles.h"

typedef struct {
  subdomain subdomain;
  const planes *planes;
  const scheme *scheme;
  step_plan plan;
} step_job;

static bool touches_a_mark(const step_job *job, patch cells) {
  cell_mark any = 0;
  for (int j = cells.j - 1; j <= cells.j + cells.height; j++)
    for (int i = cells.i - 1; i <= cells.i + cells.width; i++)
      any |= job->scheme->marks[cell_offset(&job->subdomain, i, j)];
  return any;
}

VECTORIZED static double OPERATION(step_patch)(const void *context, patch cells) {
  const step_job *job = context;
  const subdomain *sub = &job->subdomain;
  march_features f = features_of(sub, job->scheme);
  f.has_bodies = is_near_bodies(sub, (block){cells.i, cells.j, cells.width, cells.height});
  if (f.repairs && !repairs_everywhere(sub, job->scheme) && !touches_a_mark(job, cells))
    return 0;
  const molar_masses masses = molar_masses_of(&sub->mixture);
  march m = {.subdomain = sub,
             .scheme = job->scheme,
             .planes = job->planes,
             .gas = gas_of(sub),
             .masses = &masses,
             .dt = (real)job->plan.dt,
             .dt_over_dx = (real)job->plan.dt_over_dx,
             .dt_over_dy = (real)job->plan.dt_over_dy,
             .cells = {cells.width},
             .stride = cell_offset(sub, 0, 1),
             .at = cell_offset(sub, cells.i, cells.j + first_marched_row(f)),
             .i = cells.i,
             .j = cells.j + first_marched_row(f)};
  march_memory memory;
  round_work work;
  start_march(&m, f, &memory);
  for (int round = 0, rounds = rounds_before_updating(f) + cells.height; round < rounds; round++)
    march_row(&m, f, phase_of_round(f, round), round + 1 == rounds, &memory, &work);

  real speed = 0;
  EACH_RARE_CELL(m.cells, 0, 0) { speed = greater(speed, memory.fastest[n]); }
  return speed;
}

tile_rule OPERATION(step_tile_rule)(int stages) {
  (void)stages;
  return (tile_rule){1, MAX_STRIP, MAX_TILE_SIDE, MAX_STRIP / 8, 32};
}

tile OPERATION(step)(device *d, const subdomain *sub, const planes *p, const scheme *s,
                     step_clock *clock, span rows, tile shape) {
  const bool is_local_repair = s->marks && !repairs_everywhere(sub, s);
  shape = is_local_repair ? (tile){62, 8} : tile_or(d, shape, (tile){MAX_STRIP, 128}, rows.count);
  if (!takes_step(clock, s))
    return shape;
  const step_job job = {subdomain_for_step(*sub), p, s, plan_step(*clock, sub, s)};
  const double fastest = for_each_tile(d, sub->grid.nx, rows, shape, OPERATION(step_patch), &job);
  clock[1].time = job.plan.end;
  if (s->marks)
    clock[1].speed = 0; // for the next inspection to raise
  if (measures_speed(sub, s))
    clock[1].speed = fmax(clock[1].speed, fastest);
  return shape;
}
