// The history: integrals and extremes over the domain, every few steps.
#include "history.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "solver/wall_loads.h"
#include "table.h"

enum { STEP_COLUMN, TIME_COLUMN, DT_COLUMN, FIRST_VALUE };
static const double BUFFER_BYTES = 16e6; // a batch takes no more steps than fill this

// A slot holds one row of the table, as a result for each reduction and each row of the grid. The
// bodies' forces come last there, but before the named columns in the table.
typedef struct {
  int count, force_count, slots;
  quantity_reduction *reductions, *reductions_on_device;
  double *on_device, *on_host;
  table table;
  int64_t last_step, last_row_step; // that has been fetched; that has a row
  bool ends_off_schedule;           // its last row is there only because the steps ended
  int unwritten;                    // slots that wait on the host
  double leading[MAX_BATCH][FIRST_VALUE];
  double *values, *row;
} history_watch;

static int count_of_coefficients(const problem *p) {
  return p->stream.is_given ? COEFFICIENTS * p->bodies.count : 0;
}

int count_history_columns(const output_context *c) {
  return STATE_SIZE + 2 * c->problem->bodies.count + count_of_coefficients(c->problem) +
         c->output->history.count;
}

void print_history_columns(const output_context *c, FILE *out) {
  const field_table fields = field_table_of(c->problem);
  for (int v = 0; v < STATE_SIZE; v++)
    fprintf(out, ",%s", fields.fields[fields.variables[CONSERVED_VARIABLES][v]].total);
  for (int n = 0; n < 2 * c->problem->bodies.count; n++)
    fprintf(out, ",%s_force_%c", c->problem->bodies.items[n / 2].name, "xy"[n % 2]);
  for (int n = 0; n < count_of_coefficients(c->problem); n++)
    fprintf(out, ",%s_%s", c->problem->bodies.items[n / COEFFICIENTS].name,
            coefficient_names[n % COEFFICIENTS]);
  for (int n = 0; n < c->output->history.count; n++)
    fprintf(out, ",%s", c->output->history.items[n].name);
}

static void print_header(const void *subject, FILE *out) {
  fputs("step,time,dt", out);
  print_history_columns(&((const scene *)subject)->context, out);
}

static void list_reductions(const output_context *c, quantity_reduction *reductions) {
  for (int v = 0; v < STATE_SIZE; v++)
    reductions[v] = (quantity_reduction){c->output->total_code[v], REDUCE_SUM};
  for (int n = 0; n < c->output->history.count; n++)
    for (reduction_kind kind = REDUCE_SUM; kind <= REDUCE_MAX; kind++)
      if (c->output->history.items[n].value[kind].text)
        reductions[STATE_SIZE + n] =
            (quantity_reduction){c->output->history.items[n].value[kind].code, kind};
}

static size_t results_in(const scene *s, const history_watch *w, int slots) {
  return (size_t)slots * (size_t)w->count * (size_t)s->state->storage.context.patch.rows;
}

static void close_history(scene *s, void *own) {
  history_watch *w = own;
  storage *store = &s->state->storage;
  release_array(store, w->reductions_on_device);
  release_array(store, w->on_device);
  store->backend->release_staging(&store->device, w->on_host);
  close_table(&w->table);
  free(w->reductions);
  free(w->values);
  free(w->row);
}

static bool allocate(scene *s, history_watch *w, report *r) {
  const output_context *c = &s->context;
  storage *store = &s->state->storage;
  w->force_count = LOAD_PARTS * c->problem->bodies.count;
  w->count = STATE_SIZE + c->output->history.count + w->force_count;
  const double fitting = BUFFER_BYTES * s->context.ranks->count /
                         ((double)w->count * c->problem->mesh.ny * sizeof(double));
  w->slots =
      (int)fmax(1, fmin(fitting, ceil((double)MAX_BATCH / (double)c->output->history_every)));
  w->reductions = allocate_or_fail(r, (size_t)w->count, sizeof *w->reductions);
  w->values = allocate_or_fail(r, (size_t)w->slots * (size_t)w->count, sizeof *w->values);
  w->row = allocate_or_fail(r, FIRST_VALUE + (size_t)(w->count + count_of_coefficients(c->problem)),
                            sizeof *w->row);
  if (is_clean(r)) {
    const size_t bytes = results_in(s, w, w->slots) * sizeof(double);
    list_reductions(c, w->reductions);
    w->reductions_on_device =
        device_array(store, w->reductions, (size_t)w->count * sizeof *w->reductions);
    w->on_device = device_array(store, NULL, bytes);
    w->on_host = store->backend->allocate_staging(&store->device, bytes);
  }
  return finish_and_agree(s->state, r);
}

static void queue_slot(scene *s, const history_watch *w, const planes *p, const evaluation *e,
                       int slot) {
  storage *store = &s->state->storage;
  queue_reductions(s->state, p, e, w->reductions_on_device, w->count - w->force_count,
                   w->on_device + results_in(s, w, slot));
  queue_forces(s->state, s->context.problem, p, e,
               w->on_device + results_in(s, w, slot + 1) -
                   (size_t)w->force_count * (size_t)store->context.patch.rows);
}

static void after_step(scene *s, void *own, const planes *p, const step_clock *clock,
                       int64_t step) {
  const history_watch *w = own;
  const int64_t every = s->context.output->history_every;
  if (step % every != 0)
    return;
  const evaluation e = prepare_quantities_in_batch(s->state, p, clock);
  queue_slot(s, w, p, &e, (int)(step / every - w->last_step / every - 1));
}

static void limit_horizon(const scene *s, const void *own, horizon *ahead) {
  const history_watch *w = own;
  const int64_t every = s->context.output->history_every;
  if (every < MAX_BATCH && w->slots * every < ahead->most_steps)
    ahead->most_steps = w->slots * every;
}

static void note_row(history_watch *w, int64_t step, double time, double dt) {
  double *leading = w->leading[w->unwritten++];
  leading[STEP_COLUMN] = (double)step;
  leading[TIME_COLUMN] = time;
  leading[DT_COLUMN] = dt;
  w->last_row_step = step;
}

static bool fetch_rows(scene *s, history_watch *w, report *r) {
  copy_bytes(&s->state->storage, w->on_host, w->on_device,
             results_in(s, w, w->unwritten) * sizeof(double));
  if (!finish_and_agree(s->state, r))
    w->unwritten = 0;
  return is_clean(r);
}

// Returns its length.
static size_t fill_row(const scene *s, const history_watch *w, int slot) {
  const problem *p = s->context.problem;
  const double *values = w->values + slot * w->count, *loads = values + w->count - w->force_count;
  double *end = mempcpy(w->row, w->leading[slot], sizeof w->leading[slot]);
  end = mempcpy(end, values, STATE_SIZE * sizeof *end);
  for (int body = 0; body < p->bodies.count; body++)
    end = mempcpy(end, loads + LOAD_PARTS * body, 2 * sizeof *end);
  for (int body = 0; body < p->bodies.count && p->stream.is_given; body++, end += COEFFICIENTS)
    find_coefficients(p, &s->state->geometry, body, loads + LOAD_PARTS * body, end);
  end = mempcpy(end, values + STATE_SIZE, (size_t)s->context.output->history.count * sizeof *end);
  return (size_t)(end - w->row);
}

static bool add_rows(scene *s, history_watch *w, report *r) {
  if (w->unwritten > 0)
    reduce_down_rows(s->state, w->reductions, w->count, w->on_host, w->unwritten * w->count,
                     w->values, r);
  for (int slot = 0; slot < w->unwritten && is_clean(r); slot++) {
    add_row(&w->table, w->row, fill_row(s, w, slot));
  }
  w->unwritten = is_clean(r) ? 0 : w->unwritten;
  return is_clean(r);
}

// For the first and the last state, whatever their steps.
static bool take_row_now(scene *s, history_watch *w, double dt, report *r) {
  if (w->last_row_step == s->state->step)
    return true;
  if (!add_rows(s, w, r))
    return false;
  const evaluation e = prepare_quantities(s->state);
  queue_slot(s, w, &s->state->storage.context.patch.planes, &e, 0);
  w->ends_off_schedule =
      w->last_row_step != UNSET && s->state->step % s->context.output->history_every != 0;
  note_row(w, s->state->step, s->state->time, dt);
  return fetch_rows(s, w, r);
}

bool measure_history_columns(scene *s, double *values, report *r) {
  history_watch w = {0};
  if (allocate(s, &w, r)) {
    const evaluation e = prepare_quantities(s->state);
    queue_slot(s, &w, &s->state->storage.context.patch.planes, &e, 0);
    note_row(&w, s->state->step, s->state->time, 0);
    if (fetch_rows(s, &w, r))
      reduce_down_rows(s->state, w.reductions, w.count, w.on_host, w.count, w.values, r);
    if (is_clean(r))
      memcpy(values, w.row + FIRST_VALUE, (fill_row(s, &w, 0) - FIRST_VALUE) * sizeof *values);
  }
  close_history(s, &w);
  return is_clean(r);
}

static bool start(scene *s, void *own, report *r) {
  history_watch *w = own;
  const int64_t step = s->state->step;
  // The row that ended a shorter run is not one that a longer run has.
  const bool keeps_last = is_over(s) || step % s->context.output->history_every == 0;
  double last;
  if (!allocate(s, w, r) ||
      !open_table(s, &w->table, "history", print_header, s,
                  fmin((double)(step - !keeps_last), (double)s->branch_point.step), &last, r))
    return false;
  w->last_step = step;
  w->last_row_step = isnan(last) ? UNSET : (int64_t)last;
  return !(isnan(last) || keeps_last) || take_row_now(s, w, 0, r);
}

static bool take_rows_of_batch(scene *s, history_watch *w, report *r) {
  const step_record *steps = &s->stepper->latest;
  const double *times = steps->times;
  if (!add_rows(s, w, r))
    return false;
  w->last_step = s->state->step;
  for (int n = 1; n <= steps->count; n++)
    if ((steps->first_step + n) % s->context.output->history_every == 0)
      note_row(w, steps->first_step + n, times[n], times[n] - times[n - 1]);
  return fetch_rows(s, w, r) &&
         (!is_over(s) || take_row_now(s, w, times[steps->count] - times[steps->count - 1], r));
}

// The table is always that of a run which ended where the flow stands.
static bool go_on(scene *s, history_watch *w, report *r) {
  if (!is_over(s) && w->ends_off_schedule) {
    take_back_row(&w->table);
    w->ends_off_schedule = false;
  }
  return settle_table(s, &w->table, AT_START, r);
}

// Reducing a batch's rows waits for the next batch, when the host has nothing else to do.
static bool observe(scene *s, void *own, event now, report *r) {
  history_watch *w = own;
  if (now == AT_START)
    return go_on(s, w, r);
  if (brings_states(now) && s->state->step > w->last_step && !take_rows_of_batch(s, w, r))
    return false;

  return now == AFTER_STEPS || now == AT_STOP ||
         (add_rows(s, w, r) && settle_table(s, &w->table, now, r));
}

// Bodies alone start no history in a loop that only advances.
static bool is_wanted(const scene *s) {
  return is_executing(s) ? s->context.output->has_history : s->context.output->names_history;
}

const watcher history_watcher = {sizeof(history_watch), true,       is_wanted,    start, observe,
                                 limit_horizon,         after_step, close_history};
