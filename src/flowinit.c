// The public functions: each checks its arguments and calls a stage of run.h.
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "run.h"

// Numbers are read and written the C way, whatever the caller's locale.
typedef struct {
  flowinit_run *run;
  locale_t ours, callers;
} call;

static call enter(flowinit_run *run) {
  call c = {run, newlocale(LC_ALL_MASK, "C", (locale_t)0), (locale_t)0};
  c.callers = uselocale(c.ours);
  if (run) {
    run->report.status = FLOWINIT_OK;
    run->report.message[0] = '\0';
    if (run->fields.backend)
      run->fields.backend->runtime->select(&run->fields.device);
  }
  return c;
}

static flowinit_status leave(call c) {
  uselocale(c.callers);
  if (c.ours)
    freelocale(c.ours);
  return c.run ? c.run->report.status : FLOWINIT_BAD_INPUT;
}

static bool is_valid(flowinit_run *run) {
  return run && (run->is_valid || refuse(&run->report, "flowinit_create() failed for this run"));
}

static bool has_state(flowinit_run *run) {
  return is_valid(run) &&
         (run->has_state || refuse(&run->report, "call flowinit_initialize() first"));
}

const char *flowinit_version(void) { return FLOWINIT_VERSION; }

flowinit_status flowinit_create(flowinit_run **run, const flowinit_source *sources, size_t count) {
  if (!run)
    return FLOWINIT_BAD_INPUT;
  *run = calloc(1, sizeof **run);
  if (!*run)
    return FLOWINIT_FAILED;
  const call c = enter(*run);
  create_run(*run, sources, count);
  return leave(c);
}

void flowinit_destroy(flowinit_run *run) {
  if (!run)
    return;
  leave(enter(run));
  close_writer(&run->writer);
  release_run(run);
  close_ranks(&run->ranks);
  free_config(&run->config);
  free(run->restart.config_text);
  free(run->description);
  free(run);
}

const char *flowinit_message(const flowinit_run *run) {
  return !run                     ? "there is no run: no memory for one?"
         : is_clean(&run->report) ? ""
                                  : run->report.message;
}

void flowinit_observe(flowinit_run *run, flowinit_observer observer, void *context) {
  if (!run)
    return;
  run->observer = observer;
  run->observer_context = context;
}

flowinit_status flowinit_initialize(flowinit_run *run) {
  const call c = enter(run);
  if (is_valid(run)) {
    release_run(run);
    run->writer.saved_step = UNSET;
    if (open_run_device(run) && allocate_run(run))
      initialize_state(run);
  }
  return leave(c);
}

flowinit_status flowinit_filter(flowinit_run *run) {
  const call c = enter(run);
  if (has_state(run)) {
    run->writer.saved_step = UNSET;
    filter_state(run);
  }
  return leave(c);
}

flowinit_status flowinit_advance(flowinit_run *run, double time) {
  const call c = enter(run);
  if (has_state(run) && !(time >= run->time && isfinite(time)))
    refuse(&run->report, "cannot advance from time %.17g to %g", run->time, time);
  if (run && is_clean(&run->report)) {
    flowinit_request request = FLOWINIT_SAVE;
    while (request == FLOWINIT_SAVE && advance_state(run, time, &request))
      continue;
    if (is_clean(&run->report) && survey_state(run) && request == FLOWINIT_STOP)
      stop_run(run);
  }
  return leave(c);
}

flowinit_status flowinit_write_snapshot(flowinit_run *run) {
  const call c = enter(run);
  if (has_state(run) && survey_state(run) && open_writer(run) && claim_output(run) &&
      save_snapshot(run, SAVE_NOW))
    flush_writer(run);
  return leave(c);
}

flowinit_status flowinit_execute(flowinit_run *run) {
  const call c = enter(run);
  if (is_valid(run) && (!run->has_state || survey_state(run)))
    execute_run(run);
  return leave(c);
}

// The field's number, or -1.
static int find_field(flowinit_run *run, const char *name, const void *argument) {
  if (!has_state(run))
    return -1;
  for (int n = 0; n < FLOW_FIELDS && name && argument; n++)
    if (strcmp(name, image_names[n]) == 0)
      return n;
  if (name && argument)
    refuse(&run->report, "there is no field \"%.100s\"", name);
  refuse(&run->report, "an argument is NULL");
  return -1;
}

static bool holds_subdomain(flowinit_run *run, size_t count) {
  const subdomain *sub = &run->fields.subdomain;
  return count == (size_t)sub->grid.nx * (size_t)sub->rows ||
         refuse(&run->report, "the field has %d x %d values, not %zu", sub->grid.nx, sub->rows,
                count);
}

static size_t offset_of(const subdomain *sub, block at) {
  return (size_t)at.j * (size_t)sub->grid.nx + (size_t)at.i;
}

flowinit_status flowinit_get_field(flowinit_run *run, const char *name, double *values,
                                   size_t count) {
  const call c = enter(run);
  const int which = find_field(run, name, values);
  if (which >= 0 && holds_subdomain(run, count)) {
    fields *f = &run->fields;
    derive_stale_fields(run);
    for (block at = {0}; next_block(&f->subdomain, STAGE_BYTES, sizeof(double), &at);)
      fetch_doubles(f, which, at, values + offset_of(&f->subdomain, at));
    finish_device(f, &run->report);
  }
  return leave(c);
}

flowinit_status flowinit_set_field(flowinit_run *run, const char *name, const double *values,
                                   size_t count) {
  const call c = enter(run);
  const int which = find_field(run, name, values);
  if (which == SOUND_SPEED) {
    refuse(&run->report, "the sound speed follows from the density and the pressure: set those");
  } else if (which >= 0 && holds_subdomain(run, count)) {
    fields *f = &run->fields;
    const currency kept = which < STATE_SIZE ? CONSERVED_CURRENT : PRIMITIVE_CURRENT;
    // Deriving between two fields of one set could spoil the second with half a state.
    const bool goes_on = isnan(run->speed) && (which == DENSITY || run->currency == kept ||
                                               run->currency == DENSITY_CHANGED);
    if (!goes_on)
      derive_stale_fields(run);
    for (block at = {0}; next_block(&f->subdomain, STAGE_BYTES, sizeof(double), &at);)
      store_doubles(f, which, at, values + offset_of(&f->subdomain, at));
    if (which != DENSITY || run->currency == ALL_CURRENT)
      run->currency = which == DENSITY ? DENSITY_CHANGED : kept;
    run->speed = NAN;
    run->writer.saved_step = UNSET;
    run->was_edited = true;
    finish_device(f, &run->report);
  }
  return leave(c);
}

flowinit_status flowinit_view_field(flowinit_run *run, const char *name, flowinit_view *view) {
  const call c = enter(run);
  const int which = find_field(run, name, view);
  if (which >= 0) {
    fields *f = &run->fields;
    derive_stale_fields(run);
    finish_device(f, &run->report);
    *view = (flowinit_view){
        f->planes.field[which], f->subdomain.pitch,
        f->backend->value_size, f->subdomain.grid.nx,
        f->subdomain.grid.ny,   f->subdomain.first_row,
        f->subdomain.rows,      f->backend->runtime->is_host ? -1 : f->device.index};
  }
  return leave(c);
}

static bool print_topic(flowinit_run *run, flowinit_topic topic, FILE *out) {
  if (topic == FLOWINIT_KEY_REFERENCE) {
    print_key_reference(out);
  } else if (topic == FLOWINIT_RESOLVED_CONFIG && is_valid(run)) {
    print_config(&run->config, out);
    print_needs(run, out);
  } else if (topic == FLOWINIT_RESOLVED_CONFIG_JSON && (run->config.is_resolved || is_valid(run))) {
    return print_config_json(&run->config, out);
  } else if (topic == FLOWINIT_SUMMARY_TEXT && has_state(run)) {
    print_summary(run, out);
  } else if (topic == FLOWINIT_SUMMARY_JSON && has_state(run)) {
    return print_json_summary(run, out);
  } else {
    refuse(&run->report, "there is no topic %d", (int)topic);
  }
  return true;
}

flowinit_status flowinit_describe(flowinit_run *run, flowinit_topic topic, const char **text) {
  const call c = enter(run);
  if (run && !text) {
    refuse(&run->report, "an argument is NULL");
  } else if (run) {
    free(run->description);
    run->description = NULL;
    size_t size;
    FILE *out = open_memstream(&run->description, &size);
    const bool printed = out && print_topic(run, topic, out);
    if (!out || fclose(out) != 0 || !printed)
      fail(&run->report, "cannot make the description");
    *text = is_clean(&run->report) ? run->description : "";
  }
  return leave(c);
}

// A parallel HDF5 that starts after MPI is shut down by MPI_Finalize, and crashes there if it has
// ever failed to close a file.
int flowinit_join_ranks(void) { return start_hdf5() ? join_ranks() : -1; }

void flowinit_leave_ranks(void) { leave_ranks(); }
