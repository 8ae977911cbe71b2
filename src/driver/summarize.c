#include "summarize.h"

#include <stdio.h>
#include <string.h>

#include "solver/wall_loads.h"

bool note_initial_totals(flowinit_run *run) {
  return run->stepper.steps > 0 || reduce_state(&run->state, &run->summary.initial, &run->report);
}

bool measure_run(flowinit_run *run, report *r) {
  return reduce_state(&run->state, &run->summary.final, r) &&
         measure_forces(&run->state, &run->config.problem, run->summary.forces, r) &&
         measure_errors(&run->state, &run->config.problem, &run->errors, r);
}

const run_summary *summarize_run(flowinit_run *run) {
  run_summary *s = &run->summary;
  s->config = &run->config;
  s->state = &run->state;
  s->snapshots = &run->snapshots;
  s->errors = &run->errors;
  s->wrote_profile = run->profile_revision == run->state.revision;
  s->initial = run->stepper.steps > 0 ? s->initial : s->final;
  s->steps = run->stepper.steps;
  s->recoveries = run->stepper.recoveries;
  s->repairs = run->stepper.repairs.cells;
  s->stepping_seconds = run->stepper.seconds;
  s->total_seconds = (run->ended > 0 ? run->ended : seconds_now()) - run->created;
  return s;
}

void add_warning(flowinit_run *run, const char *text) {
  char *all = run->summary.warning;
  const size_t length = strlen(all);
  if (!strstr(all, text))
    snprintf(all + length, sizeof run->summary.warning - length, "%s%s", length ? ". Also, " : "",
             text);
  tell(&run->progress, "warning: %s", text);
}
