#include "watch_history.h"

#include <math.h>
#include <stdlib.h>

#include "solver/wall_loads.h"
#include "tables.h"

enum { STEP_COLUMN, TIME_COLUMN, DT_COLUMN, FIRST_VALUE };
static const double BUFFER_BYTES = 16e6; // a batch takes no more steps than fill this

// A slot holds one row of the table, as a result for each fold and each row of the grid. The
// bodies' forces come last there, but before the named columns in the table.
typedef struct history_watch {
  int count, force_count, slots;
  quantity_fold *folds, *folds_on_device;
  double *on_device, *on_host;
  table table;
  int64_t last_step, last_row_step; // that has been fetched; that has a row
  bool ends_off_schedule;           // its last row is there only because the steps ended
  int unwritten;                    // slots that wait on the host
  double leading[MAX_BATCH][FIRST_VALUE];
  double *values, *row;
} history_watch;

static void print_header(const void *subject, FILE *out) {
  const flowinit_run *run = subject;
  const field_table *fields = &run->state.table;
  fputs("step,time,dt", out);
  for (int v = 0; v < STATE_SIZE; v++)
    fprintf(out, ",%s", fields->fields[fields->variables[CONSERVED_VARIABLES][v]].total);
  for (int n = 0; n < 2 * run->config.problem.bodies.count; n++)
    fprintf(out, ",%s_force_%c", run->config.problem.bodies.items[n / 2].name, "xy"[n % 2]);
  for (int n = 0; n < run->config.output.history.count; n++)
    fprintf(out, ",%s", run->config.output.history.items[n].name);
}

static void list_folds(const config *c, quantity_fold *folds) {
  for (int v = 0; v < STATE_SIZE; v++)
    folds[v] = (quantity_fold){c->output.total_code[v], FOLD_SUM};
  for (int n = 0; n < c->output.history.count; n++)
    for (fold_kind kind = FOLD_SUM; kind <= FOLD_MAX; kind++)
      if (c->output.history.items[n].value[kind].text)
        folds[STATE_SIZE + n] = (quantity_fold){c->output.history.items[n].value[kind].code, kind};
}

static size_t results_in(const flowinit_run *run, int slots) {
  return (size_t)slots * (size_t)run->history->count * (size_t)run->state.storage.subdomain.rows;
}

static void close_history(flowinit_run *run) {
  history_watch *w = run->history;
  storage *store = &run->state.storage;
  if (!w)
    return;
  release_array(store, w->folds_on_device);
  release_array(store, w->on_device);
  store->backend->runtime->release_staging(&store->device, w->on_host);
  close_table(&w->table);
  free(w->folds);
  free(w->values);
  free(w->row);
  free(w);
  run->history = NULL;
}

static bool allocate(flowinit_run *run, report *r) {
  const config *c = &run->config;
  storage *store = &run->state.storage;
  history_watch *w = run->history = allocate_or_fail(r, 1, sizeof *w);
  if (w) {
    w->force_count = 2 * c->problem.bodies.count;
    w->count = STATE_SIZE + c->output.history.count + w->force_count;
    const double fitting =
        BUFFER_BYTES * run->ranks.count / ((double)w->count * c->problem.mesh.ny * sizeof(double));
    w->slots =
        (int)fmax(1, fmin(fitting, ceil((double)MAX_BATCH / (double)c->output.history_every)));
    w->folds = allocate_or_fail(r, (size_t)w->count, sizeof *w->folds);
    w->values = allocate_or_fail(r, (size_t)w->slots * (size_t)w->count, sizeof *w->values);
    w->row = allocate_or_fail(r, FIRST_VALUE + (size_t)w->count, sizeof *w->row);
  }
  if (w && is_clean(r)) {
    const size_t bytes = results_in(run, w->slots) * sizeof(double);
    list_folds(c, w->folds);
    w->folds_on_device = device_array(store, w->folds, (size_t)w->count * sizeof *w->folds);
    w->on_device = device_array(store, NULL, bytes);
    w->on_host = store->backend->runtime->allocate_staging(&store->device, bytes);
  }
  return finish_and_agree(&run->state, r);
}

static void queue_folds(flowinit_run *run, const planes *p, const evaluation *e, int slot) {
  const history_watch *w = run->history;
  storage *store = &run->state.storage;
  store->backend->fold(&store->device, &store->subdomain, p, e, w->folds_on_device,
                       w->count - w->force_count, w->on_device + results_in(run, slot));
  queue_forces(&run->state, &run->config.problem, p,
               w->on_device + results_in(run, slot + 1) -
                   (size_t)w->force_count * (size_t)store->subdomain.rows);
}

static void after_step(flowinit_run *run, const planes *p, const step_clock *clock, int64_t step) {
  const int64_t every = run->config.output.history_every;
  if (!run->history || step % every != 0)
    return;
  const evaluation e = prepare_quantities_in_batch(&run->state, p, clock);
  queue_folds(run, p, &e, (int)(step / every - run->history->last_step / every - 1));
}

static void limit_horizon(const flowinit_run *run, horizon *ahead) {
  const int64_t every = run->config.output.history_every;
  if (run->history && every < MAX_BATCH && run->history->slots * every < ahead->most_steps)
    ahead->most_steps = run->history->slots * every;
}

static void note_row(history_watch *w, int64_t step, double time, double dt) {
  double *leading = w->leading[w->unwritten++];
  leading[STEP_COLUMN] = (double)step;
  leading[TIME_COLUMN] = time;
  leading[DT_COLUMN] = dt;
  w->last_row_step = step;
}

static bool fetch_rows(flowinit_run *run, report *r) {
  history_watch *w = run->history;
  copy_bytes(&run->state.storage, w->on_host, w->on_device,
             results_in(run, w->unwritten) * sizeof(double));
  if (!finish_and_agree(&run->state, r))
    w->unwritten = 0;
  return is_clean(r);
}

static int fold_of_column(const history_watch *w, int n) {
  return n < STATE_SIZE                    ? n
         : n < STATE_SIZE + w->force_count ? n - STATE_SIZE + w->count - w->force_count
                                           : n - w->force_count;
}

static bool add_rows(flowinit_run *run, report *r) {
  history_watch *w = run->history;
  if (w->unwritten > 0)
    fold_down_rows(&run->state, w->folds, w->count, w->on_host, w->unwritten * w->count, w->values,
                   r);
  for (int slot = 0; slot < w->unwritten && is_clean(r); slot++) {
    for (int n = 0; n < FIRST_VALUE + w->count; n++)
      w->row[n] = n < FIRST_VALUE ? w->leading[slot][n]
                                  : w->values[slot * w->count + fold_of_column(w, n - FIRST_VALUE)];
    add_row(&w->table, w->row, FIRST_VALUE + (size_t)w->count);
  }
  w->unwritten = is_clean(r) ? 0 : w->unwritten;
  return is_clean(r);
}

// For the first and the last state, whatever their steps.
static bool take_row_now(flowinit_run *run, double dt, report *r) {
  if (run->history->last_row_step == run->state.step)
    return true;
  if (!add_rows(run, r))
    return false;
  const evaluation e = prepare_quantities(&run->state);
  queue_folds(run, &run->state.storage.planes, &e, 0);
  run->history->ends_off_schedule = run->history->last_row_step != UNSET &&
                                    run->state.step % run->config.output.history_every != 0;
  note_row(run->history, run->state.step, run->state.time, dt);
  return fetch_rows(run, r);
}

static bool start(flowinit_run *run, report *r) {
  const int64_t step = run->state.step;
  // The row that ended a shorter run is not one that a longer run has.
  const bool keeps_last = is_over(run) || step % run->config.output.history_every == 0;
  double last;
  if (!allocate(run, r) || !open_run_table(run, &run->history->table, "history", print_header, run,
                                           (double)(step - !keeps_last), &last, r))
    return false;
  run->history->last_step = step;
  run->history->last_row_step = isnan(last) ? UNSET : (int64_t)last;
  return !(isnan(last) || keeps_last) || take_row_now(run, 0, r);
}

static bool take_rows_of_batch(flowinit_run *run, report *r) {
  history_watch *w = run->history;
  const step_record *steps = &run->stepper.latest;
  const double *times = steps->times;
  if (!add_rows(run, r))
    return false;
  w->last_step = run->state.step;
  for (int n = 1; n <= steps->count; n++)
    if ((steps->first_step + n) % run->config.output.history_every == 0)
      note_row(w, steps->first_step + n, times[n], times[n] - times[n - 1]);
  return fetch_rows(run, r) &&
         (!is_over(run) || take_row_now(run, times[steps->count] - times[steps->count - 1], r));
}

// The table is always that of a run which ended where the flow stands.
static bool go_on(flowinit_run *run, report *r) {
  history_watch *w = run->history;
  if (!is_over(run) && w->ends_off_schedule) {
    take_back_row(&w->table);
    w->ends_off_schedule = false;
  }
  return settle_table(run, &w->table, AT_START, r);
}

// Folding a batch's rows waits for the next batch, when the host has nothing else to do.
static bool observe_if(bool is_wanted, flowinit_run *run, occasion now, report *r) {
  if (!is_wanted)
    close_history(run);
  else if (now == AT_START)
    return run->history ? go_on(run, r) : start(run, r);
  if (!run->history)
    return true;
  if (brings_states(now) && run->state.step > run->history->last_step &&
      !take_rows_of_batch(run, r))
    return false;

  return now == AFTER_STEPS || now == AT_STOP ||
         (add_rows(run, r) && settle_table(run, &run->history->table, now, r));
}

static bool observe(flowinit_run *run, occasion now, report *r) {
  return observe_if(run->config.output.has_history, run, now, r);
}

static bool observe_if_named(flowinit_run *run, occasion now, report *r) {
  return observe_if(run->config.output.names_history, run, now, r);
}

const watcher history_watcher = {limit_horizon, after_step, NULL, close_history, observe};
const watcher named_history_watcher = {limit_horizon, after_step, NULL, close_history,
                                       observe_if_named};
