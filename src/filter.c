// Smooths four fields, several passes to a trip through memory.
#include <math.h>

#include "run.h"

// The sound speed's plane takes each result, and then changes places with its source.
static void filter_sweep(flowinit_run *run, int passes) {
  fields *f = &run->fields;
  const config *c = &run->config;
  int which[STATE_SIZE];
  for (int v = 0; v < STATE_SIZE; v++)
    which[v] = c->filter.variables == CONSERVED_VARIABLES ? v : (int)primitive_fields[v];
  start_halo(&run->halo, f, &run->ranks, (span){which[0], 1}, passes);
  for (int v = 0; v < STATE_SIZE; v++) {
    finish_halo(&run->halo, f, &run->ranks);
    if (v + 1 < STATE_SIZE)
      start_halo(&run->halo, f, &run->ranks, (span){which[v + 1], 1}, passes);
    void *from = f->planes.field[which[v]], *to = f->planes.field[SOUND_SPEED];
    f->backend->filter(&f->device, &f->subdomain, from, to, (stencil_kind)c->filter.stencil, passes,
                       passes == 1 ? c->compute.filter_tile : c->compute.blocked_filter_tile,
                       false);
    f->planes.field[which[v]] = to;
    f->planes.field[SOUND_SPEED] = from;
  }
  run->filter.bytes += 2 * STATE_SIZE * field_bytes(c);
}

bool filter_state(flowinit_run *run) {
  const config *c = &run->config;
  const backend *kernels = run->fields.backend;
  if (c->filter.passes == 0)
    return true;
  derive_stale_fields(run);
  run->currency =
      c->filter.variables == CONSERVED_VARIABLES ? CONSERVED_CURRENT : PRIMITIVE_CURRENT;
  run->speed = NAN;

  const double start = seconds_now();
  const int thinnest_subdomain = c->mesh.ny / run->ranks.count;
  const double work_between_reports = kernels->runtime->is_host ? 1e8 : 2e10;
  int trips_unreported = 0;
  double work = 0;
  for (int64_t left = c->filter.passes; left > 0;) {
    const int passes =
        kernels->filter_depth(left < thinnest_subdomain ? (int)left : thinnest_subdomain);
    filter_sweep(run, passes);
    left -= passes;
    work += passes * cell_count(c) / run->ranks.count;
    if (left > 0 && work < work_between_reports && ++trips_unreported < MAX_BATCH)
      continue;
    work = trips_unreported = 0;
    if (!finish_and_agree(run))
      return false;
    if (show_progress(run, "filter", 1 - (double)left / (double)c->filter.passes) ==
            FLOWINIT_STOP &&
        left > 0)
      return stop_run(run);
  }
  run->filter.seconds += seconds_now() - start;
  return survey_state(run);
}
