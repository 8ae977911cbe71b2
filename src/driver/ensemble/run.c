// The ensemble's files, from making way for them to the picture; and the watch over its members.
#include <math.h>
#include <stdlib.h>

#include "base/hash.h"
#include "ensemble.h"
#include "state/context.h"
#include "state/device.h"

static const double LONGEST_NAP = 0.02; // seconds

// Without what changes no result. Free it.
static char *text_of_config(config c, report *r) {
  c.compute = (compute_settings){.threads = UNSET};
  c.output.prefix.directory = DEFAULT_DIRECTORY;
  c.output.keep = UNSET;
  c.problem.solver.max_seconds = NAN;
  return stored_config_text(&c, r);
}

static uint64_t hash_config(uint64_t so_far, config c, report *r) {
  char *text = text_of_config(c, r);
  so_far = text ? hash_bytes(so_far, text, strlen(text)) : so_far;
  free(text);
  return so_far;
}

// A resolved config has only numbers where the constants stood, so this takes in a few members'.
static uint64_t fingerprint_of(const config *all, report *r) {
  uint64_t hash = hash_config(EMPTY_HASH, *all, r);
  struct stat start;
  if (all->problem.initial.file && stat(all->problem.initial.file, &start) == 0)
    hash = hash_bytes(hash, &start.st_mtim, sizeof start.st_mtim);
  for (int64_t part = 1; part <= 3; part++) {
    config member;
    if (read_member(&member, all, (member_choice){(all->ensemble.count - 1) * part / 3},
                    &(report){0}))
      hash = hash_config(hash, member, r);
    free_config(&member);
  }
  return hash;
}

static const char **name_columns(const config *c, report *r) {
  const definition_list *varied = &c->ensemble.constants;
  const char **names =
      (const char **)allocate_or_fail(r, FIRST_CONSTANT + (size_t)varied->count, sizeof *names);
  for (int n = 0; n < FIRST_CONSTANT + varied->count && names; n++)
    names[n] = n == SEED_VALUE     ? "seed"
               : n == STATUS_VALUE ? "status"
                                   : varied->items[n - FIRST_CONSTANT].name;
  return names;
}

static dataset_layout layout_of(const ensemble_run *e) {
  const config *c = &e->whole->config;
  return (dataset_layout){&c->problem, &c->output.dataset, c->ensemble.count, e->journal.columns,
                          e->journal.column_count};
}

// It may have been the disk or the machine that failed them.
static void forget_failed_members(ensemble_run *e, report *r) {
  member_record *record = allocate_or_fail(r, 1, bytes_in_record(&e->journal));
  int64_t kept = 0;
  for (int64_t n = 0; n < e->journal.members && is_clean(r); n++)
    if (read_member_record(&e->journal, n, record, r))
      kept += record->status == 0 || !erase_member_record(&e->journal, n, r);
  free(record);
  tell(&e->whole->progress, "keeping the %lld member%s that ended well", (long long)kept,
       plural(kept));
}

// An earlier ensemble's members would otherwise pass for this one's.
static bool clear_member_folders(const output_context *c, report *r) {
  const listing all = list_folder(c->output->prefix.directory, r);
  for (int n = 0; n < all.count && is_clean(r); n++) {
    const char *name = all.entries[n]->d_name;
    char folder[PATH_MAX];
    const output_settings output = {
        {join_path(folder, c->output->prefix.directory, name), c->output->prefix.name},
        c->output->keep};
    if (starts_with(name, "member") && number_in(name + strlen("member"), "") >= 0)
      make_way_for_series(&(output_context){&(problem){0}, &output, c->ranks, &(progress){0},
                                            .add_stored_outputs = c->add_stored_outputs},
                          NULL, r);
  }
  free_listing(all);
  return is_clean(r);
}

// On the first rank.
static void prepare_files(ensemble_run *e, uint64_t fingerprint, report *r) {
  const simulation *sim = e->whole;
  const output_context *c = &sim->scene.context;
  if (sim->resumes_ensemble && open_journal(&e->journal, false, fingerprint, r)) {
    forget_failed_members(e, r);
  } else if (is_clean(r) && make_way_for_series(c, NULL, r) && clear_member_folders(c, r)) {
    const file_name name = name_file(&c->output->prefix, FILE_DATASET, 0, NULL);
    const dataset_layout layout = layout_of(e);
    e->is_unpublished = true;
    char *text = text_of_config(sim->config, r);
    if (text && (!c->output->dataset.is_given || create_dataset_file(&name, &layout, text, r)))
      create_journal(&e->journal, fingerprint, r);
    free(text);
  }
  close_journal(&e->journal, r);
}

static bool open_files(ensemble_run *e, uint64_t fingerprint, report *r) {
  const output_settings *output = &e->whole->config.output;
  const file_name name = name_file(&output->prefix, FILE_DATASET, 0, NULL);
  const dataset_layout layout = layout_of(e);
  e->is_unpublished = holds_on_first_rank(&e->whole->ranks, e->is_unpublished);
  e->ready = e->is_unpublished && output->dataset.is_given ? 0 : MOST_MEMBERS;
  if (!open_journal(&e->journal, e->is_unpublished, fingerprint, r))
    fail(r, "rank %d cannot see %s; all ranks must share the output folder", e->whole->ranks.rank,
         e->journal.name.final);
  else if (output->dataset.is_given &&
           !open_dataset_file(&e->dataset, e->is_unpublished ? name.temporary : name.final, &layout,
                              r))
    refuse(r, "%s is missing, or not this ensemble's; to start afresh, leave out --restart",
           name.final);
  memcpy(e->dataset.path, name.final, sizeof name.final);
  return all_agree(&e->whole->ranks, r);
}

// The journal comes last, so one that is there has its data set. A failure removes both.
static void publish_files(ensemble_run *e, report *r) {
  const output_settings *output = &e->whole->config.output;
  const file_name dataset = name_file(&output->prefix, FILE_DATASET, 0, NULL),
                  records = name_file(&output->prefix, FILE_JOURNAL, 0, NULL);
  if (e->whole->ranks.rank == 0 && output->dataset.is_given)
    publish_file(&dataset, r);
  if (e->whole->ranks.rank == 0)
    publish_file(&records, r);
  e->is_unpublished = false;
}

// Collective. Fills this rank's members' frames with NaN for a moment, ahead of the crews, and
// publishes the files once all have been. Returns whether it has more to fill.
static bool make_members_ready(ensemble_run *e, member_table *table, report *r) {
  const ranks *all = &e->whole->ranks;
  const double start = seconds_now();
  int64_t next = e->ready * all->count + all->rank;
  for (; next < e->journal.members && seconds_now() < start + LONGEST_NAP &&
         erase_frames(&e->dataset, next, 0, r);
       next += all->count)
    e->ready++;
  if (e->is_unpublished && !holds_on_any_rank(all, next < e->journal.members))
    publish_files(e, r);
  if (!e->is_unpublished && all->rank == 0 && !table->file && is_clean(r))
    begin_member_table(table, &e->journal, r);
  return next < e->journal.members;
}

// Collective. Returns whether any rank has a crew at work.
static bool look_at_members(ensemble_run *e, member_table *table, report *r) {
  simulation *sim = e->whole;
  const problem *p = &sim->config.problem;
  if (table->file && is_clean(r))
    add_ended_members(table, &e->journal, r);
  const double seconds = seconds_now() - sim->scene.began;
  enum { AT_WORK, ENDED, STEPS, MUST_STOP, IS_LATE, COUNTS };
  double counts[COUNTS] = {e->crews_at_work, (double)e->ended, (double)e->steps,
                           e->must_stop || !is_clean(r), seconds >= p->solver.max_seconds};
  share_sum(&sim->ranks, counts, COUNTS);
  char detail[96];
  snprintf(detail, sizeof detail, "%.0f of %lld ended", counts[ENDED],
           (long long)e->journal.members);
  sim->ensemble.steps = counts[STEPS];
  sim->progress.shown = (flowinit_progress){
      .cell_updates_per_second = cell_count(&p->mesh) * counts[STEPS] / seconds, .detail = detail};
  const flowinit_request request = show_progress(&sim->progress, &sim->ranks, "members",
                                                 counts[ENDED] / (double)e->journal.members);
  sim->progress.shown.detail = NULL;
  sim->ensemble.ended = (int64_t)counts[ENDED];
  sim->scene.found.ran_out_of_time |= counts[IS_LATE] > 0 && !e->must_stop;
  if (request == FLOWINIT_STOP || counts[MUST_STOP] + counts[IS_LATE] > 0)
    e->must_stop = true;
  return counts[AT_WORK] > 0;
}

static void run_members(ensemble_run *e, member_table *table, report *r) {
  make_members_ready(e, table, r);
  pthread_t *threads = start_crews(e, r);
  for (double pause = 1e-3; look_at_members(e, table, r); pause = fmin(2 * pause, LONGEST_NAP))
    if (!make_members_ready(e, table, r))
      nap(pause);
  make_members_ready(e, table, r);
  join_crews(e, threads, r);
  if (is_clean(r) && !is_clean(&e->failure))
    *r = e->failure;
}

// That of the first rank which has one.
static void pass_on_warnings(ensemble_run *e) {
  simulation *sim = e->whole;
  double count = (double)e->warned_members;
  report first = {0};
  share_sum(&sim->ranks, &count, 1);
  if (e->warned_members > 0)
    fail(&first, "%.0f member%s had a warning, such as member %lld: %s", count,
         plural((int64_t)count), (long long)e->warned_member, e->warning);
  if (!all_agree(&sim->ranks, &first))
    add_warning(&sim->scene, first.message);
}

// The journal is opened again, since a shared disk may show other ranks' writes only then.
static void finish_files(ensemble_run *e, member_table *table, uint64_t fingerprint, report *r) {
  simulation *sim = e->whole;
  close_dataset_file(&e->dataset, r);
  close_journal(&e->journal, r);
  if (all_agree(&sim->ranks, r) && table->file &&
      open_journal(&e->journal, false, fingerprint, r) &&
      add_ended_members(table, &e->journal, r) && table->rows == e->journal.members)
    draw_ensemble(&e->journal, r);
  close_journal(&e->journal, r);
  end_member_table(table, r);
  if (e->is_unpublished) {
    publish_files(e, &(report){FLOWINIT_STOPPED});
    sim->ensemble.ended = 0;
  }
  sim->ensemble.failed = table->failures;
  share_from_first(&sim->ranks, &sim->ensemble.failed, sizeof sim->ensemble.failed);
}

static void give_verdict(simulation *sim, const member_table *table) {
  const long long count = sim->config.ensemble.count, ended = sim->ensemble.ended;
  report *r = &sim->report;
  sim->scene.found.ran_out_of_time &= ended < count;
  if (!is_clean(r)) {
    elaborate(r, "\nonce that is mended, --restart latest keeps the members that have ended");
  } else if (sim->scene.found.ran_out_of_time) {
    tell(&sim->progress,
         "solver.max_seconds have passed; to resume, run the same command with --restart latest");
  } else if (ended < count) {
    fail(r,
         "stopped with %lld of %lld members ended\nto resume, run the same command with --restart "
         "latest",
         ended, count);
    r->status = FLOWINIT_STOPPED;
  } else if (table->failures > 0) {
    fail(r, "%lld of %lld members failed, as %s tells; the first is member %lld: %s",
         (long long)table->failures, count, table->name.final, (long long)table->first_failed,
         table->first_reason);
  }
  all_agree(&sim->ranks, r);
}

bool execute_ensemble(simulation *sim) {
  const config *c = &sim->config;
  report *r = &sim->report;
  const bool is_first = sim->ranks.rank == 0;
  const char **columns = name_columns(c, r);
  ensemble_run e = {sim,
                    {&sim->scene.context, c->ensemble.count, columns,
                     FIRST_CONSTANT + c->ensemble.constants.count},
                    .lock = PTHREAD_MUTEX_INITIALIZER};
  folder_lock lock = {0};
  member_table table = {0};
  reset_simulation(sim);
  sim->scene.began = seconds_now();
  const uint64_t fingerprint = fingerprint_of(c, r);
  if (all_agree(&sim->ranks, r) && seat_members(&e, r) && is_first &&
      lock_folder(&lock, &c->output.prefix, 0, r))
    prepare_files(&e, fingerprint, r);
  const bool has_started = all_agree(&sim->ranks, r) && open_files(&e, fingerprint, r);
  if (has_started) {
    sim->ensemble =
        (ensemble_findings){e.lender.backend, .at_once = e.seating.crews * e.seating.seats};
    memcpy(sim->ensemble.device, e.lender.device.name, sizeof sim->ensemble.device);
    follow_start_file(sim);
    run_members(&e, &table, r);
    sim->ensemble.compile_seconds = e.lender.device.compile_seconds;
    pass_on_warnings(&e);
  }
  finish_files(&e, &table, fingerprint, r);
  all_agree(&sim->ranks, r);
  if (has_started)
    give_verdict(sim, &table);
  unlock_folder(&lock);
  close_device(&e.lender);
  free((void *)columns);
  sim->ended = seconds_now();
  return is_clean(r);
}
