// One Euler step, and its repair. A task marches up its tile.
#include "march/muscl.h"
#include "physics/ghost_cells.h"
#include "physics/repair.h"
#include "tiles.h"

typedef struct {
  subdomain subdomain;
  planes planes;
  march_features features;
  const cell_mark *marks;
  step_plan plan;
} step_job;

static bool touches_a_mark(const step_job *job, patch cells) {
  cell_mark any = 0;
  for (int j = cells.j - 1; j <= cells.j + cells.height; j++)
    for (int i = cells.i - 1; i <= cells.i + cells.width; i++)
      any |= job->marks[cell_offset(&job->subdomain, i, j)];
  return any;
}

VECTORIZED static double OPERATION(step_patch)(const void *context, patch cells) {
  const step_job job = *(const step_job *)context;
  if (job.features.repairs && !touches_a_mark(context, cells))
    return 0;
  const molar_masses masses = molar_masses_of(&job.subdomain.mixture);
  march m = {.planes = &job.planes,
             .marks = job.marks,
             .gas = gas_of(&job.subdomain),
             .masses = &masses,
             .dt_over_dx = (real)job.plan.dt_over_dx,
             .dt_over_dy = (real)job.plan.dt_over_dy,
             .cells = {cells.width},
             .stride = cell_offset(&job.subdomain, 0, 1),
             .at = cell_offset(&job.subdomain, cells.i, cells.j + FIRST_MARCHED_ROW)};
  row_memory memory[2];
  row_work work;
  lanes fastest;
  start_march(&m, job.features, &memory[0], fastest);
  for (int round = 0, rounds = rounds_for(cells.height); round < rounds; round++)
    march_row(&m, job.features, stage_of_round(round), round + 1 == rounds, &memory[round % 2],
              &memory[1 - round % 2], &work, fastest);

  real speed = 0;
  EACH_RARE_CELL(m.cells, 0, 0) { speed = greater(speed, fastest[n]); }
  return speed;
}

static step_job job_for(const subdomain *sub, const planes *p, const scheme *s,
                        const step_clock *clock, const cell_mark *marks) {
  return (step_job){subdomain_for_step(*sub), *p, features_of(sub, s, marks), marks,
                    plan_step(*clock, sub, s)};
}

tile_rule OPERATION(step_tile_rule)(void) {
  return (tile_rule){1, MAX_STRIP, MAX_TILE_SIDE, MAX_STRIP / 8, 32};
}

tile OPERATION(step)(device *d, const subdomain *sub, const planes *p, const scheme *s,
                     step_clock *clock, span rows, tile shape) {
  shape = tile_or(d, shape, (tile){MAX_STRIP, 128}, rows.count);
  if (!is_running(*clock, s))
    return shape;
  const step_job job = job_for(sub, p, s, clock, NULL);
  clock[1].time = job.plan.end;
  clock[1].speed = fmax(clock[1].speed,
                        for_each_tile(d, sub->grid.nx, rows, shape, OPERATION(step_patch), &job));
  return shape;
}

void OPERATION(repair)(device *d, const subdomain *sub, const planes *p, const scheme *s,
                       step_clock *clock, const cell_mark *marks, int round) {
  if (!needs_repair(clock + 1, round))
    return;
  const step_job job = job_for(sub, p, s, clock, marks);
  for_each_tile(d, sub->grid.nx, all_rows(sub), (tile){62, 8}, OPERATION(step_patch), &job);
  clock[1].speed = 0; // for the next inspection to raise
}
