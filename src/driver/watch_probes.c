#include "watch_probes.h"

#include <stdlib.h>

#include "state/point_sampler.h"
#include "tables.h"

enum { STEP_COLUMN, TIME_COLUMN, FIRST_VALUE };

typedef struct probe_watch {
  point_sampler sampler; // a batch's steps take its slots in turn
  table table;
  int64_t last_step;     // that has been fetched
  step_record unwritten; // the steps whose samples wait on the host
  double row[];
} probe_watch;

static void print_header(const void *subject, FILE *out) {
  const config *c = subject;
  fputs("step,time", out);
  for (int n = 0; n < c->output.probes.count; n++) {
    const probe_settings *probe = &c->output.probes.items[n];
    for (int shown = 0; shown < probe->show.count; shown++)
      fprintf(out, ",%s_%s", probe->name, probe->show.items[shown].name);
  }
}

// Counts them, and lists them unless `points` is NULL.
static int list_points(const config *c, sample_point *points) {
  int count = 0;
  for (int n = 0; n < c->output.probes.count; n++) {
    const probe_settings *probe = &c->output.probes.items[n];
    for (int shown = 0; shown < probe->show.count; shown++, count++)
      if (points)
        points[count] = (sample_point){probe->at[0], probe->at[1], probe->show.items[shown].code};
  }
  return count;
}

static void close_probes(flowinit_run *run) {
  if (!run->probes)
    return;
  close_sampler(&run->probes->sampler, &run->state);
  close_table(&run->probes->table);
  free(run->probes);
  run->probes = NULL;
}

static bool start(flowinit_run *run, report *r) {
  const config *c = &run->config;
  flow_state *state = &run->state;
  const int count = list_points(c, NULL);
  sample_point *points = allocate_or_fail(r, (size_t)count, sizeof *points);
  probe_watch *w = run->probes =
      allocate_or_fail(r, 1, sizeof *w + (size_t)(FIRST_VALUE + count) * sizeof *w->row);
  double last = 0;
  const bool is_open =
      all_agree(&run->ranks, r) &&
      open_sampler(&w->sampler, state, &c->problem, points, list_points(c, points), MAX_BATCH, r) &&
      open_run_table(run, &w->table, "probes", print_header, c, (double)state->step, &last, r);
  free(points);
  if (!is_open)
    return false;
  w->last_step = state->step;
  if (last != (double)state->step && sample_state(&w->sampler, state, r))
    w->unwritten = (step_record){state->step - 1, 1, {0, state->time}};
  return is_clean(r);
}

static void after_step(flowinit_run *run, const planes *p, const step_clock *clock, int64_t step) {
  if (!run->probes)
    return;
  const evaluation e = prepare_quantities_in_batch(&run->state, p, clock);
  queue_samples(&run->probes->sampler, &run->state, p, &e,
                (int)(step - run->probes->last_step - 1));
}

static void add_rows(probe_watch *w) {
  for (int n = 0; n < w->unwritten.count && w->table.file; n++) {
    w->row[STEP_COLUMN] = (double)(w->unwritten.first_step + n + 1);
    w->row[TIME_COLUMN] = w->unwritten.times[n + 1];
    interpolate_samples(&w->sampler, n, &w->row[FIRST_VALUE]);
    add_row(&w->table, w->row, FIRST_VALUE + (size_t)w->sampler.count);
  }
  w->unwritten.count = 0;
}

// Printing a batch's rows takes a good part of the time of its steps, so it waits for the next
// batch.
static bool observe(flowinit_run *run, occasion now, report *r) {
  if (now == AT_START)
    return run->config.output.probes.count == 0 || run->probes || start(run, r);
  probe_watch *w = run->probes;
  if (!w)
    return true;
  if (brings_states(now) && run->state.step > w->last_step) {
    add_rows(w);
    if (!fetch_samples(&w->sampler, &run->state, run->stepper.latest.count, r))
      return false;
    w->unwritten = run->stepper.latest;
    w->last_step = run->state.step;
  }
  if (now == AFTER_STEPS || now == AT_STOP)
    return true;
  add_rows(w);
  return settle_table(run, &w->table, now, r);
}

const watcher probe_watcher = {NULL, after_step, NULL, close_probes, observe};
