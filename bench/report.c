// Results as a table, JSON or CSV.
#include <jansson.h>

#include "bench.h"
#include "grid/grid.h"
#include "problem/stencils.h"

static double byte_rate(const result *t) { return t->bytes / t->seconds.median; }
static const char *variant_of(const result *t) { return t->plain ? "plain" : "tuned"; }

short_text pair_text(tile pair) {
  short_text t;
  snprintf(t.text, sizeof t.text, "%dx%d", pair.width, pair.height);
  return t;
}

void print_heading(const options *o, const storage *store) {
  const device *d = &store->device;
  if (o->format == AS_CSV)
    puts("kernel,variant,precision,nx,ny,tile_width,tile_height,passes,bytes,seconds_median,"
         "seconds_min,seconds_q1,seconds_q3,gb_per_s,gcell_per_s,fraction_of_copy,"
         "fraction_of_nominal,fits_in_cache,verified");
  if (o->format != AS_TABLE)
    return;
  printf("flowinit-bench %s, %s precision, compiled by %s\n%s: ", FLOWINIT_VERSION,
         precision_names[o->precision], d->compiler, d->name);
  if (store->backend->is_host)
    printf("%d thread%s", d->workers, d->workers == 1 ? "" : "s");
  else
    printf("driver for %s, nominal %.0f GB/s", d->driver, d->nominal_bandwidth / 1e9);
  printf(", %s of cache\n\n%-15s%-8s%12s%10s%7s%11s%7s%9s%9s%8s%8s\n",
         bytes_text((double)d->cache_bytes).text, "kernel", "variant", "grid", "tile", "passes",
         "median ms", "IQR", "GB/s", "Gcell/s", "of copy", "nominal");
}

void print_row(const options *o, const storage *store, const result *t) {
  const double nominal = store->device.nominal_bandwidth, rate = byte_rate(t);
  const timing *s = &t->seconds;
  short_text share = {""};
  if (nominal > 0)
    snprintf(share.text, sizeof share.text, "%.3f", rate / nominal);
  if (o->format == AS_TABLE)
    printf("%-15s%-8s%12s%10s%7d%11.4g%6.1f%%%9.1f %8.3f%8.3f%8s%s\n", kernels[t->kernel].name,
           variant_of(t), pair_text(t->size).text, pair_text(t->tile).text, t->passes,
           1e3 * s->median, 100 * (s->q3 - s->q1) / s->median, rate / 1e9, cell_rate(t) / 1e9,
           rate / t->copy_rate, nominal > 0 ? share.text : "-",
           !t->verified       ? "  WRONG"
           : t->fits_in_cache ? "  in cache"
                              : "");
  if (o->format == AS_CSV)
    printf("%s,%s,%s,%d,%d,%d,%d,%d,%.0f,%g,%g,%g,%g,%g,%g,%g,%s,%s,%s\n", kernels[t->kernel].name,
           variant_of(t), precision_names[o->precision], t->size.width, t->size.height,
           t->tile.width, t->tile.height, t->passes, t->bytes, s->median, s->min, s->q1, s->q3,
           rate / 1e9, cell_rate(t) / 1e9, rate / t->copy_rate, share.text,
           t->fits_in_cache ? "true" : "false", t->verified ? "true" : "false");
  fflush(stdout); // main() looks for an error at the end
}

static json_t *json_stencil(const filter_stencil *s) {
  if (is_named(s))
    return json_string(stencil_names[s->kind]);
  json_t *weights = json_array();
  for (int n = 0; n < (2 * s->radius + 1) * (2 * s->radius + 1); n++)
    if (json_array_append_new(weights, json_real(s->weights[n])) != 0) {
      json_decref(weights);
      return NULL;
    }
  return weights;
}

// clang-format off
static json_t *json_result(const options *o, double nominal, const result *t) {
  const timing *s = &t->seconds;
  return json_pack("{ss ss ss si si s[ii] si sI s{sf sf sf sf} sf sf sf so? sb si si so* sf sb sb}",
      "kernel", kernels[t->kernel].name,
      "variant", variant_of(t),
      "precision", precision_names[t->precision],
      "nx", t->size.width,
      "ny", t->size.height,
      "tile", t->tile.width, t->tile.height,
      "passes", t->passes,
      "bytes", (json_int_t)t->bytes,
      "seconds", "median", s->median, "min", s->min, "q1", s->q1, "q3", s->q3,
      "gb_per_s", byte_rate(t) / 1e9,
      "gcell_per_s", cell_rate(t) / 1e9,
      "fraction_of_copy", byte_rate(t) / t->copy_rate,
      "fraction_of_nominal", nominal > 0 ? json_real(byte_rate(t) / nominal) : NULL,
      "default_tile", t->is_default,
      "sweeps", t->sweeps,
      "operations_per_cell", t->kernel == BENCH_FILTER ? operations_of_stencil(&o->stencil) : kernels[t->kernel].operations,
      "stencil", t->kernel == BENCH_FILTER ? json_stencil(&o->stencil) : NULL,
      "giga_operations_per_s", t->arithmetic_rate / 1e9,
      "fits_in_cache", t->fits_in_cache,
      "verified", t->verified);
}

static json_t *json_device(const storage *store, double arithmetic_rate) {
  const device *d = &store->device;
  return json_pack("{ss ss ss ss ss si si sf sI so?}",
      "name", d->name,
      "backend", store->backend->name,
      "driver", d->driver,
      "compiler", d->compiler,
      "version", FLOWINIT_VERSION,
      store->backend->is_host ? "threads" : "multiprocessors", d->workers,
      "index", d->index,
      "giga_operations_per_s", arithmetic_rate / 1e9,
      "cache_bytes", (json_int_t)d->cache_bytes,
      "nominal_gb_per_s", d->nominal_bandwidth > 0 ? json_real(d->nominal_bandwidth / 1e9) : NULL);
}
// clang-format on

void print_findings(const options *o, const result *results, int count) {
  bool all_verified = true;
  for (int n = 0; n < count; n++)
    all_verified &= results[n].verified;
  printf("\nArithmetic alone: %.0f G multiply-adds a second.\n", results->arithmetic_rate / 1e9);
  puts(all_verified ? "Every row's result passed its check."
                    : "The rows marked WRONG failed their check.");
  if (o->passes > 1 && fastest_result(BENCH_FILTER, results, count))
    puts("The filter's GB/s and shares count the bytes of one pass; compare its Gcell/s.");
  for (int k = 0; k < BENCH_KERNELS && (o->sweeps || o->tile_count > 1); k++) {
    const result *best = fastest_result(k, results, count);
    if (best)
      printf("Fastest %s tile on %s: %s\n", kernels[k].name, pair_text(best->size).text,
             pair_text(best->tile).text);
  }
}

bool print_json(const options *o, const storage *store, const result *results, int count,
                report *r) {
  json_t *list = json_array();
  bool good = true;
  for (int n = 0; n < count; n++)
    good &= json_array_append_new(
                list, json_result(o, store->device.nominal_bandwidth, &results[n])) == 0;
  json_t *all =
      json_pack("{so so}", "device", json_device(store, results->arithmetic_rate), "results", list);
  good = good && all && json_dumpf(all, stdout, JSON_INDENT(2)) == 0 && putchar('\n') != EOF;
  json_decref(all);
  return good || fail(r, "cannot print the JSON");
}
