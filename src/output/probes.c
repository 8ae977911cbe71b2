// Probes: quantities at fixed points, at the start and after every step.
#include <math.h>
#include <stdlib.h>

#include "state/point_sampler.h"
#include "table.h"

enum { STEP_COLUMN, TIME_COLUMN, FIRST_VALUE };

typedef struct {
  point_sampler sampler; // a batch's steps take its slots in turn
  table table;
  int64_t last_step;     // that has been fetched
  step_record unwritten; // the steps whose samples wait on the host
  double *row;
} probe_watch;

static void print_header(const void *subject, FILE *out) {
  const output_context *c = subject;
  fputs("step,time", out);
  for (int n = 0; n < c->output->probes.count; n++) {
    const probe_settings *probe = &c->output->probes.items[n];
    for (int shown = 0; shown < probe->show.count; shown++)
      fprintf(out, ",%s_%s", probe->name, probe->show.items[shown].name);
  }
}

// Counts them, and lists them unless `points` is NULL.
static int list_points(const output_context *c, sample_point *points) {
  int count = 0;
  for (int n = 0; n < c->output->probes.count; n++) {
    const probe_settings *probe = &c->output->probes.items[n];
    for (int shown = 0; shown < probe->show.count; shown++, count++)
      if (points)
        points[count] = (sample_point){probe->at[0], probe->at[1], probe->show.items[shown].code};
  }
  return count;
}

static void close_probes(scene *s, void *own) {
  probe_watch *w = own;
  close_sampler(&w->sampler, s->state);
  close_table(&w->table);
  free(w->row);
}

static bool start(scene *s, void *own, report *r) {
  probe_watch *w = own;
  const output_context *c = &s->context;
  flow_state *state = s->state;
  const int count = list_points(c, NULL);
  sample_point *points = allocate_or_fail(r, (size_t)count, sizeof *points);
  w->row = allocate_or_fail(r, FIRST_VALUE + (size_t)count, sizeof *w->row);
  double last = 0;
  const bool is_open =
      scene_agrees(s, r) &&
      open_sampler(&w->sampler, state, c->problem, points, list_points(c, points), MAX_BATCH, r) &&
      open_table(s, &w->table, "probes", print_header, c,
                 fmin((double)state->step, (double)s->branch_point.step), &last, r);
  free(points);
  if (!is_open)
    return false;
  w->last_step = state->step;
  if (last != (double)state->step && sample_state(&w->sampler, state, r))
    w->unwritten = (step_record){state->step - 1, 1, {0, state->time}};
  return is_clean(r);
}

static void after_step(scene *s, void *own, const planes *p, const step_clock *clock,
                       int64_t step) {
  probe_watch *w = own;
  const evaluation e = prepare_quantities_in_batch(s->state, p, clock);
  queue_samples(&w->sampler, s->state, p, &e, (int)(step - w->last_step - 1));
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
static bool observe(scene *s, void *own, event now, report *r) {
  probe_watch *w = own;
  if (now != AT_START && brings_states(now) && s->state->step > w->last_step) {
    add_rows(w);
    if (!fetch_samples(&w->sampler, s->state, s->stepper->latest.count, r))
      return false;
    w->unwritten = s->stepper->latest;
    w->last_step = s->state->step;
  }
  if (now == AT_START || now == AFTER_STEPS || now == AT_STOP)
    return true;
  add_rows(w);
  return settle_table(s, &w->table, now, r);
}

static bool is_wanted(const scene *s) { return s->context.output->probes.count > 0; }

const watcher probe_watcher = {
    sizeof(probe_watch),  true, is_wanted, start, observe, .after_step = after_step,
    .close = close_probes};
