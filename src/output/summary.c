#include "summary.h"

#include <jansson.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "state/context.h"
#include "steady/loads_summary.h"

bool measure_results(scene *s, report *r) {
  findings *found = &s->found;
  const bool is_measured = reduce_state(s->state, &found->final, r) &&
                           measure_grid(s->state, &found->own_grid, r) &&
                           measure_errors(s->state, s->context.problem, &found->errors, r);
  found->own_grid.is_settled = found->settling.verdict == SETTLED;
  if (s->stepper->steps == 0)
    found->initial = found->final;
  return is_measured;
}

static bool has_profile(const scene *s) { return s->found.profile_revision == s->state->revision; }

static const char *total_name(const field_table *table, int v) {
  return table->fields[table->variables[CONSERVED_VARIABLES][v]].total;
}

static double cell_update_rate(const scene *s) {
  return s->stepper->steps > 0 ? cell_count(&s->context.problem->mesh) * (double)s->stepper->steps /
                                     s->stepper->seconds
                               : 0;
}

static void print_phase(const char *name, phase_cost cost, FILE *out) {
  fprintf(out, "  %-9s %9.3g s %9.3g GB/s", name, cost.seconds, cost.bytes / cost.seconds / 1e9);
}

static void print_rate(double cells_per_second, FILE *out) {
  const bool is_fast = cells_per_second >= 1e9;
  fprintf(out, " %9.4g %ccell/s\n", cells_per_second / (is_fast ? 1e9 : 1e6), is_fast ? 'G' : 'M');
}

static const char *const part_names[PART_SETUP] = {"march",   "cut_cells",   "sides",
                                                   "sources", "corrections", "watchers"};

static void print_phases(const scene *s, FILE *out) {
  const storage *store = &s->state->storage;
  if (!store->backend->is_host)
    fprintf(out, "  %-9s %9.3g s for %d kernel%s not in the cache\n", "compile",
            store->device.compile_seconds, store->device.compiled_kernels,
            plural(store->device.compiled_kernels));
  const output_context *c = &s->context;
  const snapshot_series *snapshots = &s->snapshots;
  const field_table *table = &s->state->table;
  print_phase("init", s->found.init, out);
  fprintf(out, "\n");
  if (s->found.filter.seconds > 0) {
    print_phase("filter", s->found.filter, out);
    print_rate(table->independent * cell_count(&c->problem->mesh) *
                   (double)c->problem->filter.passes / s->found.filter.seconds,
               out);
  }
  if (s->found.coarser_seconds > 0)
    fprintf(out, "  %-9s %9.3g s for the coarser grids, and the test of stability\n", "start",
            s->found.coarser_seconds);
  if (s->stepper->steps > 0) {
    print_phase("stepping",
                (phase_cost){s->stepper->seconds,
                             (double)s->stepper->steps * table->count * field_bytes(c->problem)},
                out);
    print_rate(cell_update_rate(s), out);
  }
  for (int n = 0; n < PART_SETUP; n++)
    if (store->part_seconds[n] > 0)
      fprintf(out, "    %-12s %9.3g s\n", part_names[n], store->part_seconds[n]);
  if (snapshots->used_background) {
    fprintf(out, "  %-9s %9.3g s of waiting for %s of fields\n", "output", s->found.output_seconds,
            bytes_text(snapshots->cost.bytes).text);
  } else if (snapshots->cost.bytes == 0 || c->output->movies.count > 0) {
    fprintf(out, "  %-9s %9.3g s\n", "output", s->found.output_seconds);
  } else {
    print_phase("output", (phase_cost){s->found.output_seconds, snapshots->cost.bytes}, out);
    fprintf(out, "\n");
  }
  fprintf(out, "  %-9s %9.3g s\n", "total", s->found.total_seconds);
}

static void print_errors(const error_report *errors, FILE *out) {
  if (errors->known)
    fprintf(out, "error from the exact solution: %12s %12s %12s\n", "L1", "L2", "Linf");
  for (int v = 0; v < STATE_SIZE; v++)
    if (errors->known >> v & 1)
      fprintf(out, "  %-28s %12.4e %12.4e %12.4e\n", field_names[primitive_fields[v]],
              errors->norms[v].l1, errors->norms[v].l2, errors->norms[v].linf);
  if (errors->why_unknown)
    fprintf(out, "the exact solution does not apply: %s\n", errors->why_unknown);
}

// Returns whether it is there.
static bool print_path(const char *label, const output_context *c, file_kind kind, const char *part,
                       FILE *out) {
  const file_name name = name_file(&c->output->prefix, kind, 0, part);
  const bool exists = access(name.final, F_OK) == 0;
  if (exists)
    fprintf(out, "%s: %s\n", label, name.final);
  return exists;
}

static void print_watchers_files(const output_context *c, FILE *out) {
  if (c->output->probes.count > 0)
    print_path("probes", c, FILE_TABLE, "probes", out);
  for (int n = 0; n < c->problem->bodies.count; n++)
    print_path("surface", c, FILE_TABLE, part_for_surface(c->problem->bodies.items[n].name).text,
               out);
  for (side s = LEFT; s < SIDE_COUNT; s++)
    if (has_side_kind(c->problem, s, SIDE_NO_SLIP))
      print_path("surface", c, FILE_TABLE, part_for_surface(side_names[s]).text, out);
  if (c->output->dataset.is_given)
    print_path("data set", c, FILE_DATASET, NULL, out);
  if (c->output->has_history)
    print_path("history", c, FILE_TABLE, "history", out);
}

static void print_series(const char *label, const output_context *c, file_kind kind,
                         const char *part, int last, FILE *out) {
  const file_name name = name_file(&c->output->prefix, kind, last, part);
  if (last >= 0 && access(name.final, F_OK) == 0)
    fprintf(out, "%s: %s%s\n", label, name.final, last > 0 ? ", and those before it" : "");
}

static void print_pictures(const scene *s, FILE *out) {
  const output_context *c = &s->context;
  const snapshot_index *index = &s->snapshots.index;
  for (int n = 0; n < c->output->images.count && index->count > 0; n++)
    print_series("picture", c, FILE_IMAGE, c->output->images.items[n].name,
                 index->entries[index->count - 1].number, out);
  for (int n = 0; n < c->problem->bodies.count && draws_surfaces(c->problem); n++)
    print_path("surface pressure", c, FILE_DIAGRAM,
               part_for_surface(c->problem->bodies.items[n].name).text, out);
  if (c->problem->solver.is_steady)
    print_path("convergence", c, FILE_DIAGRAM, "convergence", out);
  for (int n = 0; n < c->output->lines.count; n++)
    for (int shown = 0; shown < c->output->lines.items[n].show.count; shown++)
      print_path("x-t diagram", c, FILE_DIAGRAM,
                 part_for_line(&c->output->lines.items[n], shown).text, out);
  for (int n = 0; n < c->output->movies.count; n++) {
    const char *name = c->output->movies.items[n].name;
    if (!print_path("movie", c, FILE_MOVIE, name, out) && s->snapshots.schedules)
      print_series("frame", c, FILE_FRAME, name, s->snapshots.schedules[n].next - 1, out);
  }
}

void print_summary(const scene *s, FILE *out) {
  const output_context *c = &s->context;
  const storage *store = &s->state->storage;
  fprintf(out, "%s: %d x %d cells on [%g, %g] x [%g, %g], %s precision, on %s (%s",
          c->output->prefix.name, c->problem->mesh.nx, c->problem->mesh.ny, c->problem->grid.x[0],
          c->problem->grid.x[1], c->problem->grid.y[0], c->problem->grid.y[1],
          precision_names[c->problem->precision], store->device.name, store->backend->name);
  if (s->state->ranks->count > 1)
    fprintf(out, ", %d ranks", s->state->ranks->count);
  if (store->backend->is_host)
    fprintf(out, ", %d thread%s", store->device.workers, plural(store->device.workers));
  fprintf(out, ")\n");
  print_phases(s, out);
  if (s->state->step > 0)
    fprintf(out,
            "time %.9g after %lld steps; to stay positive, %lld cells were repaired and %lld steps "
            "retaken\n",
            s->state->time, (long long)s->state->step, (long long)s->stepper->corrections.cells,
            (long long)s->stepper->recoveries);
  if (s->found.ran_out_of_time)
    fprintf(out, "stopped short of the end by solver.max_seconds\n");
  int width = 0;
  for (int v = 0; v < s->state->table.independent; v++)
    width = (int)fmax(width, (double)strlen(total_name(&s->state->table, v)));
  fprintf(out, "totals: %*s %22s\n", width + 16, "initial", "final");
  for (int v = 0; v < s->state->table.independent; v++)
    fprintf(out, "  %-*s %21.15g %22.15g\n", width, total_name(&s->state->table, v),
            s->found.initial.total[v], s->found.final.total[v]);
  print_loads(s, out);
  print_errors(&s->found.errors, out);
  print_watchers_files(c, out);
  if (has_profile(s))
    fprintf(out, "profile: %s\n", name_file(&c->output->prefix, FILE_PROFILE, 0, NULL).final);
  const file_name name = name_file(&c->output->prefix, FILE_INDEX, 0, NULL);
  if (s->snapshots.index.count > 0)
    fprintf(out, "%d snapshot%s: open %s in ParaView, and pick \"Surface\"\n",
            s->snapshots.index.count, plural(s->snapshots.index.count), name.final);
  if (s->snapshots.earlier_bytes > 0)
    fprintf(out, "earlier runs hold %s in %s%s\n", bytes_text(s->snapshots.earlier_bytes).text,
            c->output->prefix.directory,
            c->output->keep == UNSET ? "; output.keep would limit them" : "");
  print_pictures(s, out);
}

// These give null for what JSON cannot hold: a NaN, or a path that is not UTF-8.
static json_t *or_null(json_t *value) { return value ? value : json_null(); }
static json_t *json_path(const char *path, bool exists) {
  return or_null(exists ? json_string(path) : NULL);
}

static json_t *json_totals(const field_table *table, const reduction *found) {
  json_t *totals = json_object();
  for (int v = 0; v < table->independent; v++)
    json_object_set_new(totals, total_name(table, v), or_null(json_real(found->total[v])));
  return totals;
}

static json_t *json_parts(const storage *store) {
  json_t *all = store->times_parts ? json_object() : NULL;
  for (int n = 0; n < PART_SETUP && all; n++)
    json_object_set_new(all, part_names[n], json_real(store->part_seconds[n]));
  return all;
}

static json_t *json_movies(const output_context *c) {
  json_t *all = c->output->movies.count > 0 ? json_object() : NULL;
  for (int n = 0; n < c->output->movies.count; n++) {
    const file_name video =
        name_file(&c->output->prefix, FILE_MOVIE, 0, c->output->movies.items[n].name);
    json_object_set_new(all, c->output->movies.items[n].name,
                        json_path(video.final, access(video.final, F_OK) == 0));
  }
  return all;
}

// A warning may quote a path or another program, which need not be in UTF-8.
json_t *json_warning(const scene *s) {
  if (!*s->found.warning)
    return NULL;
  json_t *exact = json_string(s->found.warning);
  if (exact)
    return exact;
  char plain[sizeof s->found.warning];
  for (size_t n = 0; n < sizeof plain; n++)
    plain[n] = (unsigned char)s->found.warning[n] < 128 ? s->found.warning[n] : (char)'?';
  return json_string(plain);
}

static json_t *json_errors(const error_report *errors) {
  json_t *all = errors->known ? json_object() : NULL;
  for (int v = 0; v < STATE_SIZE; v++)
    if (errors->known >> v & 1)
      json_object_set_new(all, field_names[primitive_fields[v]],
                          json_pack("{so so so}", "l1", or_null(json_real(errors->norms[v].l1)),
                                    "l2", or_null(json_real(errors->norms[v].l2)), "linf",
                                    or_null(json_real(errors->norms[v].linf))));
  return all;
}

bool print_json_summary(const scene *s, FILE *out) {
  const output_context *c = &s->context;
  const storage *store = &s->state->storage;
  const file_name index = name_file(&c->output->prefix, FILE_INDEX, 0, NULL);
  const file_name profile = name_file(&c->output->prefix, FILE_PROFILE, 0, NULL);
  // clang-format off
  json_t *summary = json_pack(
      "{ss ss ss ss si si si s{s[ff] s[ff]} sI sI sI sf s{sf sf sf sf sf sf} so* sf s{so so} so* so* si so so so* so* so* so* ss* so* ss*}",
      "name", c->output->prefix.name,
      "backend", store->backend->name,
      "device", store->device.name,
      "precision", precision_names[c->problem->precision],
      "ranks", s->state->ranks->count,
      "nx", c->problem->mesh.nx,
      "ny", c->problem->mesh.ny,
      "domain", "x", c->problem->grid.x[0], c->problem->grid.x[1], "y", c->problem->grid.y[0], c->problem->grid.y[1],
      "steps", (json_int_t)s->state->step,
      "recoveries", (json_int_t)s->stepper->recoveries,
      "repairs", (json_int_t)s->stepper->corrections.cells,
      "time", s->state->time,
      "seconds", "total", s->found.total_seconds, "init", s->found.init.seconds, "filter", s->found.filter.seconds,
                 "stepping", s->stepper->seconds, "output", s->found.output_seconds, "compile", store->device.compile_seconds,
      "step_seconds", json_parts(store),
      "cell_updates_per_second", cell_update_rate(s),
      "totals", "initial", json_totals(&s->state->table, &s->found.initial), "final", json_totals(&s->state->table, &s->found.final),
      "forces", json_forces(s),
      "steady", json_steady(s),
      "snapshots", s->snapshots.index.count,
      "index", json_path(index.final, s->snapshots.index.count > 0),
      "last_snapshot", json_path(s->snapshots.last_path, s->snapshots.index.count > 0),
      "profile", has_profile(s) ? json_path(profile.final, true) : NULL,
      "movies", json_movies(c),
      "earlier_runs_bytes", s->snapshots.earlier_bytes > 0 ? json_integer((json_int_t)s->snapshots.earlier_bytes) : NULL,
      "error", json_errors(&s->found.errors),
      "error_note", s->found.errors.why_unknown,
      "warning", json_warning(s),
      "stopped_by", s->found.ran_out_of_time ? "max_seconds" : NULL);
  // clang-format on
  const bool printed = summary && json_dumpf(summary, out, JSON_INDENT(2)) == 0;
  json_decref(summary);
  return printed && fputc('\n', out) != EOF;
}

void print_size_of_dataset(const dataset_layout *l, FILE *out) {
  fprintf(out, "# data set: %s (%.0f bytes), in arrays of %lld x %lld x %d x %d\n",
          bytes_text(dataset_bytes(l)).text, dataset_bytes(l), (long long)l->members,
          (long long)l->settings->frames, shape_of_frame(l).height, shape_of_frame(l).width);
}

void print_needs(const output_context *c, FILE *out) {
  const problem *p = c->problem;
  const patch local = context_of(p, rows_of_rank(c->ranks, p->mesh.ny)).patch;
  const double memory = plane_bytes(&cpu_backend, value_size_of(p), &local, count_of_planes(p)) +
                        2.0 * sizeof(double) * c->output->maps.count * p->mesh.nx * local.rows;
  double count = p->solver.end_time > 0
                     ? 1 + fmax(1, ceil(p->solver.end_time / c->output->interval - 1e-9))
                     : 1 + p->solver.is_steady;
  count = p->solver.max_steps == UNSET ? count : fmin(count, 1 + (double)p->solver.max_steps);
  count = c->output->snapshots ? count : 0;
  fprintf(out, "# memory: %s (%.0f bytes) for the fields%s\n", bytes_text(memory).text, memory,
          c->ranks->count > 1 ? ", on each rank" : "");
  if (count > 1)
    fprintf(out, "# and, if it is free, %s of host memory in all to write in the background\n",
            bytes_text(snapshot_bytes(c)).text);
  fprintf(out, "# disk: %s for %.0f snapshot%s of %s%s\n",
          bytes_text(count * snapshot_bytes(c)).text, count, plural(count),
          bytes_text(snapshot_bytes(c)).text,
          c->output->compression > 0 ? ", before compression" : "");
  if (c->output->dataset.is_given)
    print_size_of_dataset(&(dataset_layout){p, &c->output->dataset, 1}, out);
}
