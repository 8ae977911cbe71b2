// What an ensemble did, and what it will need.
#include <jansson.h>
#include <unistd.h>

#include "ensemble.h"
#include "state/context.h"

static const struct {
  const char *key, *label, *part;
  file_kind kind;
} files[] = {{"table", "table", "ensemble", FILE_TABLE},
             {"dataset", "data set", NULL, FILE_DATASET},
             {"picture", "picture", "ensemble", FILE_DIAGRAM}};

static file_name name_of(const simulation *sim, int n) {
  return name_file(&sim->config.output.prefix, files[n].kind, 0, files[n].part);
}

static double seconds_of(const simulation *sim) { return sim->ended - sim->created; }

static double rate_of(const simulation *sim) {
  return cell_count(&sim->config.problem.mesh) * sim->ensemble.steps / seconds_of(sim);
}

void print_ensemble_summary(const simulation *sim, FILE *out) {
  const config *c = &sim->config;
  const ensemble_findings *found = &sim->ensemble;
  fprintf(out, "%s: %lld member%s of %d x %d cells, %s precision, on %s (%s, %d at once",
          c->output.prefix.name, (long long)c->ensemble.count, plural(c->ensemble.count),
          c->problem.mesh.nx, c->problem.mesh.ny, precision_names[c->problem.precision],
          found->device, found->backend->name, found->at_once);
  fprintf(out, sim->ranks.count > 1 ? " on each of %d ranks)\n" : ")\n", sim->ranks.count);
  fprintf(out, "%lld ended, after %.0f steps in all and %.3g s, which is %.3g Gcell/s\n",
          (long long)found->ended, found->steps, seconds_of(sim), rate_of(sim) / 1e9);
  if (sim->scene.found.ran_out_of_time)
    fprintf(out, "stopped short of the end by solver.max_seconds\n");
  for (int n = 0; n < LENGTH_OF(files); n++) {
    const file_name name = name_of(sim, n);
    if (access(name.final, F_OK) == 0)
      fprintf(out, "%s: %s\n", files[n].label, name.final);
  }
}

bool print_ensemble_json(const simulation *sim, FILE *out) {
  const config *c = &sim->config;
  const ensemble_findings *found = &sim->ensemble;
  // clang-format off
  json_t *summary = json_pack(
      "{ss ss ss ss si si si sI sI sI si sI s{sf sf} sf so* ss*}",
      "name", c->output.prefix.name,
      "backend", found->backend->name,
      "device", found->device,
      "precision", precision_names[c->problem.precision],
      "ranks", sim->ranks.count,
      "nx", c->problem.mesh.nx,
      "ny", c->problem.mesh.ny,
      "members", (json_int_t)c->ensemble.count,
      "ended", (json_int_t)found->ended,
      "failed", (json_int_t)found->failed,
      "at_once", found->at_once,
      "steps", (json_int_t)found->steps,
      "seconds", "total", seconds_of(sim), "compile", found->compile_seconds,
      "cell_updates_per_second", rate_of(sim),
      "warning", json_warning(&sim->scene),
      "stopped_by", sim->scene.found.ran_out_of_time ? "max_seconds" : NULL);
  // clang-format on
  for (int n = 0; n < LENGTH_OF(files) && summary; n++) {
    const file_name name = name_of(sim, n);
    if (access(name.final, F_OK) == 0)
      json_object_set_new(summary, files[n].key, json_string(name.final));
  }
  const bool printed = summary && json_dumpf(summary, out, JSON_INDENT(2)) == 0;
  json_decref(summary);
  return printed && fputc('\n', out) != EOF;
}

void print_ensemble_needs(const simulation *sim, FILE *out) {
  const config *c = &sim->config;
  output_settings of_member = c->output;
  output_context context_of_member = sim->scene.context;
  of_member.dataset.is_given = false;
  context_of_member.output = &of_member;
  context_of_member.ranks = &(ranks){.count = 1};
  fprintf(out,
          "# ensemble: %lld member%s. The numbers above are those of member %lld, and each needs\n",
          (long long)c->ensemble.count, plural(c->ensemble.count), (long long)c->member.number);
  print_needs(&context_of_member, out);
  if (c->output.dataset.is_given)
    print_size_of_dataset(&(dataset_layout){&c->problem, &c->output.dataset, c->ensemble.count,
                                            NULL, FIRST_CONSTANT + c->ensemble.constants.count},
                          out);
}
