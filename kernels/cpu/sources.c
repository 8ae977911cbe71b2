// The sources before a stage, and what is left of a step after its march.
#define FORMULA_LANES 16
#include "physics/sources.h"
#include "tiles.h"

typedef struct {
  const subdomain *subdomain;
  const planes *planes;
  const scheme *scheme;
  step_clock now;
  bool is_after;
} source_job;

VECTORIZED static double OPERATION(source_patch)(const void *context, patch row) {
  const source_job *job = context;
  const subdomain *sub = job->subdomain;
  const gas g = gas_of(sub);
  const planes results = results_of(job->planes);
  const step_plan plan = plan_step(job->now, sub, job->scheme);
  real fastest = 0;
  for (int i = row.i; i < row.i + row.width; i += FORMULA_LANES)
    fastest = greater(
        fastest, job->is_after
                     ? complete_step(sub, g, job->planes, &results, job->scheme, plan, i, 1, row.j)
                     : find_sources(sub, g, job->planes, job->scheme, job->now, i, 1, row.j));
  return fastest;
}

static void run(device *d, source_job job, double *speed) {
  const subdomain *sub = job.subdomain;
  *speed = fmax(*speed, for_each_tile(d, sub->grid.nx, all_rows(sub), (tile){64 * FORMULA_LANES, 1},
                                      OPERATION(source_patch), &job));
}

void OPERATION(find_sources)(device *d, const subdomain *sub, const planes *p, const scheme *s,
                             step_clock *clock) {
  if (takes_step(clock, s))
    run(d, (source_job){sub, p, s, *clock, false}, &clock->source_speed);
}

void OPERATION(complete_step)(device *d, const subdomain *sub, const planes *p, const scheme *s,
                              step_clock *clock) {
  if (takes_step(clock, s))
    run(d, (source_job){sub, p, s, *clock, true}, &clock[1].speed);
}
