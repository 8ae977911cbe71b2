// What a run did, for people and for programs.
#include <jansson.h>
#include <math.h>

#include "run.h"

static const char *const total_names[] = {"mass", "momentum_x", "momentum_y", "energy"};

static double total_seconds(const flowinit_run *run) {
  return run->total_seconds > 0 ? run->total_seconds : seconds_now() - run->started;
}

static void print_stage(const char *name, stage_cost cost, FILE *out) {
  fprintf(out, "  %-9s %9.3g s %9.3g GB/s", name, cost.seconds, cost.bytes / cost.seconds / 1e9);
}

static void print_rate(double cells_per_second, FILE *out) {
  const bool is_fast = cells_per_second >= 1e9;
  fprintf(out, " %9.4g %ccell/s\n", cells_per_second / (is_fast ? 1e9 : 1e6), is_fast ? 'G' : 'M');
}

static void print_stages(const flowinit_run *run, FILE *out) {
  const config *c = &run->config;
  const writer *w = &run->writer;
  const double steps = (double)(run->step - run->first_step);
  print_stage("init", run->init, out);
  fprintf(out, "\n");
  if (run->filter.seconds > 0) {
    print_stage("filter", run->filter, out);
    print_rate(STATE_SIZE * cell_count(c) * (double)c->filter.passes / run->filter.seconds, out);
  }
  if (steps > 0) {
    print_stage("stepping",
                (stage_cost){run->stepping.seconds, steps * FLOW_FIELDS * field_bytes(c)}, out);
    print_rate(cell_update_rate(run), out);
  }
  if (w->used_background) {
    fprintf(out, "  %-9s %9.3g s of waiting for %s of fields\n", "output", w->seconds,
            bytes_text(w->bytes).text);
  } else if (w->bytes > 0) {
    print_stage("output", (stage_cost){w->seconds, w->bytes}, out);
    fprintf(out, "\n");
  }
  fprintf(out, "  %-9s %9.3g s\n", "total", total_seconds(run));
}

static void print_errors(const error_report *errors, FILE *out) {
  if (errors->known)
    fprintf(out, "error from the exact solution: %12s %12s %12s\n", "L1", "L2", "Linf");
  for (int v = 0; v < STATE_SIZE; v++)
    if (errors->known >> v & 1)
      fprintf(out, "  %-28s %12.4e %12.4e %12.4e\n", image_names[primitive_fields[v]],
              errors->norms[v].l1, errors->norms[v].l2, errors->norms[v].linf);
  if (errors->why_unknown)
    fprintf(out, "the exact solution does not apply: %s\n", errors->why_unknown);
}

void print_summary(const flowinit_run *run, FILE *out) {
  const config *c = &run->config;
  const fields *f = &run->fields;
  fprintf(out, "%s: %d x %d cells, %s precision, on %s (%s", c->name, c->mesh.nx, c->mesh.ny,
          precision_names[c->compute.precision], f->device.name, f->backend->runtime->name);
  if (run->ranks.count > 1)
    fprintf(out, ", %d ranks", run->ranks.count);
  if (f->backend->runtime->is_host)
    fprintf(out, ", %d thread%s", f->device.workers, f->device.workers == 1 ? "" : "s");
  fprintf(out, ")\n");
  print_stages(run, out);
  if (run->step > 0)
    fprintf(out,
            "time %.9g after %lld steps; %lld had to be retaken to keep density and pressure "
            "positive\n",
            run->time, (long long)run->step, (long long)run->recoveries);
  fprintf(out, "totals: %26s %22s\n", "initial", "final");
  for (int v = 0; v < STATE_SIZE; v++)
    fprintf(out, "  %-10s %21.15g %22.15g\n", total_names[v], run->initial.total[v],
            run->final.total[v]);
  print_errors(&run->errors, out);
  file_name name;
  name_file(&name, c, FILE_PROFILE, 0, 0);
  if (run->errors.wrote_profile)
    fprintf(out, "profile: %s\n", name.final);
  name_file(&name, c, FILE_INDEX, 0, 0);
  if (run->writer.count > 0)
    fprintf(out, "%d snapshot%s%s: open %s in ParaView, and pick \"Surface\"\n", run->writer.count,
            run->writer.count == 1 ? "" : "s", c->output.images ? ", with images" : "", name.final);
}

// These give null for what JSON cannot hold: a NaN, or a path that is not UTF-8.
static json_t *or_null(json_t *value) { return value ? value : json_null(); }
static json_t *json_path(const char *path, bool exists) {
  return or_null(exists ? json_string(path) : NULL);
}

static json_t *json_totals(const survey *s) {
  json_t *totals = json_object();
  for (int v = 0; v < STATE_SIZE; v++)
    json_object_set_new(totals, total_names[v], or_null(json_real(s->total[v])));
  return totals;
}

static json_t *json_errors(const error_report *errors) {
  json_t *all = errors->known ? json_object() : NULL;
  for (int v = 0; v < STATE_SIZE; v++)
    if (errors->known >> v & 1)
      json_object_set_new(all, image_names[primitive_fields[v]],
                          json_pack("{so so so}", "l1", or_null(json_real(errors->norms[v].l1)),
                                    "l2", or_null(json_real(errors->norms[v].l2)), "linf",
                                    or_null(json_real(errors->norms[v].linf))));
  return all;
}

bool print_json_summary(const flowinit_run *run, FILE *out) {
  const config *c = &run->config;
  const fields *f = &run->fields;
  file_name index, profile;
  name_file(&index, c, FILE_INDEX, 0, 0);
  name_file(&profile, c, FILE_PROFILE, 0, 0);
  // clang-format off
  json_t *summary = json_pack(
      "{ss ss ss ss si si si sI sI sf s{sf sf sf sf sf} sf s{so so} si so so so* so* ss*}",
      "name", c->name,
      "backend", f->backend->runtime->name,
      "device", f->device.name,
      "precision", precision_names[c->compute.precision],
      "ranks", run->ranks.count,
      "nx", c->mesh.nx,
      "ny", c->mesh.ny,
      "steps", (json_int_t)run->step,
      "recoveries", (json_int_t)run->recoveries,
      "time", run->time,
      "seconds", "total", total_seconds(run), "init", run->init.seconds, "filter", run->filter.seconds,
                 "stepping", run->stepping.seconds, "output", run->writer.seconds,
      "cell_updates_per_second", cell_update_rate(run),
      "totals", "initial", json_totals(&run->initial), "final", json_totals(&run->final),
      "snapshots", run->writer.count,
      "index", json_path(index.final, run->writer.count > 0),
      "last_snapshot", json_path(run->writer.last_path, run->writer.count > 0),
      "profile", run->errors.wrote_profile ? json_path(profile.final, true) : NULL,
      "error", json_errors(&run->errors),
      "error_note", run->errors.why_unknown);
  // clang-format on
  const bool printed = summary && json_dumpf(summary, out, JSON_INDENT(2)) == 0;
  json_decref(summary);
  return printed && fputc('\n', out) != EOF;
}

void print_needs(const flowinit_run *run, FILE *out) {
  const config *c = &run->config;
  const subdomain sub = subdomain_of(c, rows_of_rank(&run->ranks, c->mesh.ny));
  const double memory = plane_bytes(&cpu_runtime, value_size_of(c), &sub, FLOW_FIELDS);
  double count = c->solver.end_time > 0
                     ? 1 + fmax(1, ceil(c->solver.end_time / c->output.interval - 1e-9))
                     : 1;
  count = c->solver.max_steps == UNSET ? count : fmin(count, 1 + (double)c->solver.max_steps);
  fprintf(out, "# memory: %s (%.0f bytes) for the fields%s\n", bytes_text(memory).text, memory,
          run->ranks.count > 1 ? ", on each rank" : "");
  if (count > 1)
    fprintf(out, "# and, if it is free, %s of host memory in all to write in the background\n",
            bytes_text(snapshot_bytes(c)).text);
  fprintf(out, "# disk: %s for %.0f snapshot%s of %s%s\n",
          bytes_text(count * snapshot_bytes(c)).text, count, count == 1 ? "" : "s",
          bytes_text(snapshot_bytes(c)).text,
          c->output.compression > 0 ? ", before compression" : "");
}
