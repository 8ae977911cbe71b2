// One member, from its config to its record.
#include <math.h>
#include <stdlib.h>

#include "ensemble.h"
#include "output/history.h"
#include "state/quantities.h"

void stop_for_failure(ensemble_run *e, const report *cause) {
  if (is_clean(cause) || pthread_mutex_lock(&e->lock) != 0)
    return;
  if (is_clean(&e->failure))
    e->failure = *cause;
  e->must_stop = true;
  (void)pthread_mutex_unlock(&e->lock); // its holder cannot fail to
}

static void note_warning(ensemble_run *e, int64_t number, const char *warning) {
  if (!*warning || pthread_mutex_lock(&e->lock) != 0)
    return;
  if (e->warned_members++ == 0 || number < e->warned_member) {
    e->warned_member = number;
    snprintf(e->warning, sizeof e->warning, "%.1000s", warning);
  }
  (void)pthread_mutex_unlock(&e->lock);
}

static flowinit_request watch_member(const flowinit_progress *shown, void *given) {
  const ensemble_run *e = given;
  (void)shown;
  return e->must_stop ? FLOWINIT_STOP : FLOWINIT_GO_ON;
}

// Images come only with snapshots, and the tables that bodies bring are not asked for.
static bool asks_for_files(const output_settings *output) {
  return output->snapshots || output->names_history ||
         output->movies.count + output->probes.count + output->lines.count > 0;
}

static bool create_member(ensemble_run *e, simulation *sim, int64_t number, const member_seat *seat,
                          char folder[PATH_MAX]) {
  const simulation *whole = e->whole;
  config *c = &sim->config;
  sim->created = seconds_now();
  sim->ranks = (ranks){.count = 1, .node_count = 1, .cores = seat->threads};
  sim->progress = (progress){watch_member, e};
  if (!read_member(c, &whole->config, (member_choice){number}, &sim->report) ||
      !check_member(&whole->config, c, &sim->report))
    return false;
  c->output.prefix.directory = name_member_folder(&whole->config.output.prefix, number, folder);
  c->problem.solver.max_seconds = NAN;                          // which is the whole ensemble's
  c->problem.initial.file = whole->config.problem.initial.file; // which may have been set aside
  c->compute.seat = seat;
  return create_from_config(sim, (member_output){true, number,
                                                 c->output.dataset.is_given ? &e->dataset : NULL,
                                                 !asks_for_files(&c->output)});
}

static void store_thumbnail(const ensemble_run *e, simulation *sim, int64_t number, report *r) {
  double *values = allocate_or_fail(r, THUMBNAIL_VALUES, sizeof *values);
  const evaluation now = prepare_quantities(&sim->state);
  if (values)
    average_over_bins(&sim->state, &now, quantity_on_sheet(&sim->scene.context).code,
                      bins_of_thumbnail(&sim->config.problem), values);
  if (finish_device(&sim->state.storage, r))
    write_thumbnail(&e->journal, number, values, r);
  free(values);
}

// A member that failed has no final values.
static void fill_record(const ensemble_run *e, simulation *sim, member_record *record, report *r) {
  const member_facts *own = &sim->config.member;
  memset(record, 0, bytes_in_record(&e->journal));
  record->status = sim->report.status;
  record->steps = sim->state.step;
  record->time = sim->state.time;
  record->is_converged = sim->scene.found.settling.verdict == SETTLED;
  snprintf(record->reason, sizeof record->reason, "%.500s",
           is_clean(&sim->report) ? "" : sim->report.message);
  record->values[SEED_VALUE] = (double)own->seed;
  record->values[STATUS_VALUE] = record->status == 0 && sim->scene.member.is_cut_short
                                     ? FLOWINIT_STOPPED
                                     : (double)record->status;
  for (int n = FIRST_CONSTANT; n < values_in_record(&e->journal); n++)
    record->values[n] =
        n < e->journal.column_count && own->values ? own->values[n - FIRST_CONSTANT] : NAN;
  if (is_clean(&sim->report))
    measure_history_columns(&sim->scene, record->values + e->journal.column_count, r);
}

static void run_member(ensemble_run *e, int64_t number, const member_seat *seat,
                       member_record *record, report *r) {
  char folder[PATH_MAX];
  simulation *sim = allocate_or_fail(r, 1, sizeof *sim);
  if (!sim)
    return;
  if (create_member(e, sim, number, seat, folder))
    execute_simulation(sim);
  if (sim->scene.member.has_lost_frame || *sim->state.storage.device.failure) {
    fail(r, "member %lld: %s", (long long)number, sim->report.message);
  } else if (sim->report.status != FLOWINIT_STOPPED) {
    fill_record(e, sim, record, r);
    if (record->status == 0 && number < SHEET_MEMBERS && !shows_polar(&e->journal))
      store_thumbnail(e, sim, number, r);
    if (is_clean(r) && e->dataset.offsets)
      write_columns(&e->dataset, number, record->values, r);
    if (is_clean(r) && write_member_record(&e->journal, number, record, r))
      e->ended++;
    e->steps += sim->stepper.steps;
    note_warning(e, number, sim->scene.found.warning);
  }
  destroy_simulation(sim);
  free(sim);
}

// The ranks take the members in turn.
void run_next_members(ensemble_run *e, const member_seat *seat) {
  const ranks *all = &e->whole->ranks;
  report r = {0};
  member_record *record = allocate_or_fail(&r, 1, bytes_in_record(&e->journal));
  while (is_clean(&r) && !e->must_stop) {
    const int64_t turn = e->taken++, number = turn * all->count + all->rank;
    while (number < e->journal.members && turn >= e->ready && !e->must_stop)
      nap(1e-3);
    if (number >= e->journal.members || e->must_stop)
      break;
    if (read_member_record(&e->journal, number, record, &r))
      e->ended++;
    else if (is_clean(&r))
      run_member(e, number, seat, record, &r);
  }
  free(record);
  stop_for_failure(e, &r);
}
