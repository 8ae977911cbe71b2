// The band of cells round the bodies.
#include "physics/band.h"
#include "tiles.h"

enum { CELLS_PER_TASK = 64 };

typedef struct {
  boundary boundary;
  band_stage stage;
  step_clock now;
} band_job;

VECTORIZED static double OPERATION(band_patch)(const void *context, patch part) {
  const band_job *job = context;
  real fastest = 0;
  for (int n = part.i; n < part.i + part.width; n++)
    fastest = greater(fastest, work_in_band(&job->boundary, job->stage, job->now, n));
  return fastest;
}

static double run_stage(device *d, const subdomain *sub, const planes *p, const scheme *s,
                        step_clock now, band_stage stage) {
  const band_job job = {{sub, p, s, gas_of(sub)}, stage, now};
  return for_each_item(d, sub->bodies.count, CELLS_PER_TASK, OPERATION(band_patch), &job);
}

void OPERATION(step_band)(device *d, const subdomain *sub, const planes *p, const scheme *s,
                          step_clock *clock, band_stage stage) {
  if (!takes_step(clock, s))
    return;
  const double fastest = run_stage(d, sub, p, s, *clock, stage);
  if (measures_speed(sub, s))
    clock[1].speed = fmax(clock[1].speed, fastest);
}

void OPERATION(measure_walls)(device *d, const subdomain *sub, const planes *p, const scheme *s,
                              int count, double *forces) {
  run_stage(d, sub, p, s, (step_clock){0}, BAND_LOADS);
  for (int n = 0; n < count; n++)
    forces[n] = force_in_row(sub, n);
}

void OPERATION(initialize_cut_cells)(device *d, const subdomain *sub, const planes *p,
                                     const initial_condition *s) {
  (void)d;
  for (int n = 0; n < sub->bodies.count; n++)
    initialize_band_cell(sub, gas_of(sub), p, s, n);
}
