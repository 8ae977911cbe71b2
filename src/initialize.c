// Fills the planes from the config's `initial`, or from the restart snapshot.
#include <stdlib.h>

#include "run.h"

static void note_other_domain(flowinit_run *run) {
  const config *c = &run->config;
  snapshot_header h;
  report if_no_snapshot = {0};
  if (read_header(c->initial.file, &h, &if_no_snapshot) && !has_same_domain(&h, c))
    tell(run, "%s covers [%g, %g] x [%g, %g], and is being stretched to this grid.x and grid.y",
         c->initial.file, h.x[0], h.x[1], h.y[0], h.y[1]);
  free(h.config_text);
}

static void fill_from_config(flowinit_run *run) {
  fields *f = &run->fields;
  const config *c = &run->config;
  const initial_condition whole = {c->initial.base, c->initial.tube, run->formulas,
                                   c->initial.regions.compiled, (int)c->initial.samples};
  if (whole.base == BASE_PLANES && !import_fields(c->initial.file, c, f, &run->report))
    return;
  if (whole.base == BASE_PLANES)
    note_other_domain(run);
  if (whole.regions.count > 0 || (whole.base == BASE_SHOCK_TUBE && whole.samples > 1))
    f->backend->initialize(&f->device, &f->subdomain, &f->planes, &whole);
  else if (whole.base == BASE_SHOCK_TUBE)
    f->backend->init_shock_tube(&f->device, &f->subdomain, &f->planes, &whole.tube,
                                c->compute.init_tile, false);
}

bool initialize_state(flowinit_run *run) {
  const bool restarts = *run->restart_path;
  run->time = restarts ? run->restart.time : 0;
  run->step = run->first_step = restarts ? run->restart.step : 0;
  run->recoveries = 0;
  run->filter = run->stepping = (stage_cost){0};
  run->has_state = run->was_edited = false;
  show_progress(run, "init", 0);

  const double start = seconds_now();
  if (restarts)
    import_fields(run->restart_path, &run->config, &run->fields, &run->report);
  else
    fill_from_config(run);
  if (!finish_and_agree(run))
    return false;
  run->init = (stage_cost){seconds_now() - start, FLOW_FIELDS * field_bytes(&run->config)};
  run->currency = ALL_CURRENT;
  return run->has_state = survey_state(run);
}
