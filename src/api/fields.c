// The public functions that read and set fields. Reading a field involves no other rank.
#include "call.h"
#include "grid/grid.h"
#include "problem/axes.h"
#include "state/state.h"

// The field's number, or -1. `argument` is the pointer that goes with the name.
static int named_field(flowinit_run *run, const char *name, const void *argument) {
  if (!name || !argument) {
    refuse(&run->report, "an argument is NULL");
    return -1;
  }
  const int which = find_field(&run->state.table, name);
  if (which < 0)
    refuse(&run->report, "there is no field \"%.100s\"", name);
  return which;
}

static void check_count(flowinit_run *run, size_t count) {
  const patch *local = &run->state.storage.context.patch;
  if (count != (size_t)local->grid.nx * (size_t)local->rows)
    refuse(&run->report, "the field has %d x %d values, not %zu", local->grid.nx, local->rows,
           count);
}

flowinit_status flowinit_get_field(flowinit_run *run, const char *name, double *values,
                                   size_t count) {
  const call c = enter(run);
  if (!is_initialized(run))
    return leave(c);
  const int which = named_field(run, name, values);
  check_count(run, count);
  if (is_clean(&run->report))
    read_field(&run->state, which, values);
  finish_device(&run->state.storage, &run->report);
  return leave(c);
}

flowinit_status flowinit_get_quantity(flowinit_run *run, const char *name, double *values,
                                      size_t count) {
  const call c = enter(run);
  if (!is_initialized(run))
    return leave(c);
  check_count(run, count);
  if (!name || !values)
    refuse(&run->report, "an argument is NULL");
  if (ranks_agree(run) && name)
    read_quantity(run, name, values);
  return leave(c);
}

flowinit_status flowinit_get_edges(flowinit_run *run, int axis, double *edges, size_t count) {
  const call c = enter(run);
  if (!is_initialized(run))
    return leave(c);
  const problem *p = run->state.problem;
  const int cells = count_along(&p->mesh, axis);
  if (!edges)
    refuse(&run->report, "an argument is NULL");
  else if (axis != 0 && axis != 1)
    refuse(&run->report, "the axis must be 0 for x or 1 for y, not %d", axis);
  else if (count != (size_t)cells + 1)
    refuse(&run->report, "there are %d edges along %c, not %zu", cells + 1, "xy"[axis], count);
  else
    for (int n = 0; n <= cells; n++)
      edges[n] = edge_of_domain(p, axis, n);
  return leave(c);
}

flowinit_status flowinit_view_field(flowinit_run *run, const char *name, flowinit_view *view) {
  const call c = enter(run);
  if (!is_initialized(run))
    return leave(c);
  const int which = named_field(run, name, view);
  derive_stale_fields(&run->state);
  if (finish_device(&run->state.storage, &run->report) && view) {
    const storage *store = &run->state.storage;
    const patch *local = &store->context.patch;
    *view = (flowinit_view){.data = store->context.patch.planes.field[which],
                            .pitch = local->pitch,
                            .value_size = store->value_size,
                            .nx = local->grid.nx,
                            .ny = local->grid.ny,
                            .first_row = local->first_row,
                            .rows = local->rows,
                            .cuda_device = store->backend->is_host ? -1 : store->device.index};
  }
  return leave(c);
}

// Returns the fields as a mask.
static unsigned list_fields_to_set(flowinit_run *run, const char *const *names,
                                   const double *const *values, size_t fields) {
  const field_table *table = &run->state.table;
  report *r = &run->report;
  unsigned given = 0;
  if (!names || !values || fields == 0)
    refuse(r, fields == 0 ? "there are no fields to set" : "an argument is NULL");
  for (size_t n = 0; names && values && n < fields && is_clean(r); n++) {
    const int which = named_field(run, names[n], values[n]);
    if (which == SOUND_SPEED)
      refuse(r, "the sound speed follows from the density and the pressure: set those");
    if (which >= 0 && given >> which & 1)
      refuse(r, "%s is given twice", names[n]);
    given |= which >= 0 ? 1U << which : 0;
  }
  const unsigned conserved = given & ~mask_of(table, PRIMITIVE_VARIABLES);
  const unsigned primitive = given & ~mask_of(table, CONSERVED_VARIABLES);
  if (conserved && primitive)
    refuse(r, "%s is a conserved field and %s a primitive one: set fields of one kind together",
           table->fields[__builtin_ctz(conserved)].name,
           table->fields[__builtin_ctz(primitive)].name);
  return given;
}

// Such a run holds Sod's tube only for want of anything else, so a first state must replace it.
static void check_replaces_default(flowinit_run *run, unsigned given) {
  const flow_state *state = &run->state;
  if (!run->config.problem.initial.is_default || is_restart(run) ||
      state->origin != ORIGIN_CONFIG || state->step > 0)
    return;
  const int heat =
      set_of_fields(&state->table, given) == CONSERVED_VARIABLES ? TOTAL_ENERGY : PRESSURE;
  const bool has_density = given >> DENSITY & 1, has_heat = given >> heat & 1;
  if (!has_density || !has_heat)
    refuse(
        &run->report,
        "the first state lacks %s%s%s, and the config has no `initial`, so Sod's jump would stay "
        "in it; set that too, or give the config an initial state",
        has_density ? "" : "density", has_density || has_heat ? "" : " and ",
        has_heat ? "" : state->table.fields[heat].name);
}

static bool check_fields_to_set(flowinit_run *run, const char *const *names,
                                const double *const *values, size_t fields, size_t count) {
  const unsigned given = list_fields_to_set(run, names, values, fields);
  check_count(run, count);
  check_replaces_default(run, given);
  if (!is_as_on_first_rank(&run->ranks, given))
    refuse(&run->report, "the ranks set different fields");
  return ranks_agree(run);
}

flowinit_status flowinit_set_state(flowinit_run *run, const char *const *names,
                                   const double *const *values, size_t fields, size_t count) {
  const call c = enter(run);
  if (is_initialized(run) && check_fields_to_set(run, names, values, fields, count)) {
    const double *by_number[MAX_FIELDS] = {NULL};
    for (size_t n = 0; n < fields; n++)
      by_number[find_field(&run->state.table, names[n])] = values[n];
    set_state(&run->state, by_number, &run->report);
  }
  return leave_after_change(c);
}
