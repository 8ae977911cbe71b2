// Plans the measurements, refuses those that cannot run, and makes the rest.
#include <math.h>
#include <omp.h>
#include <stdlib.h>

#include "base/cores.h"
#include "flows.h"
#include "grid/grid.h"

enum {
  SWEEP_STEPS = 4,
  PLAIN_THREADS = 1024,
  PLAIN_CPU_CELLS = 1 << 24,
  MAX_TRIALS = 2 * MAX_TILES + SWEEP_STEPS * SWEEP_STEPS + 2
};

typedef struct {
  options options;
  storage storage;
  report report;
  report wrong_result; // the first; the measurements go on, so that the output shows them all
  result *results;
  int count;
} bench;

typedef struct {
  tile tile;
  bool plain;
} trial;

static bool is_wanted(const bench *b, int kernel) { return b->options.kernels >> kernel & 1; }

static kernel_id id_of(int kernel) {
  const bench_kind kind = kernels[kernel].kind;
  return kind == BENCH_STEP     ? march_kernel
         : kind == BENCH_FILTER ? filter_kernel
         : kind == BENCH_INIT   ? fill_shock_tube_kernel
                                : stream_kernel;
}

// Halves a sweep's first length until its last fits the grid: all tiles past that are the same one.
static int fitted(int first, int multiple, int length) {
  while (first << (SWEEP_STEPS - 1) > length && first >= 2 * multiple)
    first = first / 2 / multiple * multiple;
  return first;
}

static int plan_trials(const bench *b, const workload *w, tile size, trial trials[MAX_TRIALS]) {
  const options *o = &b->options;
  const int kernel = w->kernel;
  const tile_rule rule =
      b->storage.backend->tile_rule(id_of(kernel), &w->storage->context.model, o->passes);
  const tile smallest = {fitted(rule.sweep_width, rule.width_multiple, size.width),
                         fitted(rule.sweep_height, 1, size.height)};
  int count = 0;
  if (o->tile_count == 0 || o->tiles_file)
    trials[count++] = (trial){{0, 0}, false};
  for (int n = 0; n < o->tile_count; n++)
    trials[count++] = (trial){o->tiles[n], false};
  for (int n = 0; n < SWEEP_STEPS * SWEEP_STEPS && o->sweeps; n++)
    trials[count++] = (trial){{least_int(smallest.width << n / SWEEP_STEPS, rule.max_width),
                               smallest.height << n % SWEEP_STEPS},
                              false};
  const int tuned_count = count;
  for (int n = 0; n < o->tile_count && kernels[kernel].has_plain; n++)
    if ((int64_t)o->tiles[n].width * o->tiles[n].height <= PLAIN_THREADS)
      trials[count++] = (trial){o->tiles[n], true};
  if (kernels[kernel].has_plain && count == tuned_count)
    trials[count++] = (trial){{32, 16}, true};
  return count;
}

static double bytes_needed(const bench *b, tile size) {
  const patch whole = bench_context(size, b->options.precision).patch;
  int most = kernels[BENCH_COPY].planes;
  for (int k = 0; k < BASIC_COUNT; k++)
    most = is_wanted(b, k) && kernels[k].planes > most ? kernels[k].planes : most;
  return plane_bytes(b->storage.backend, b->storage.value_size, &whole, most) + 4.0 * STAGING_BYTES;
}

static tile default_size(const bench *b) {
  const storage *store = &b->storage;
  int length = store->backend->is_host ? 4096 : 8192;
  while ((double)length * length * (double)store->value_size <
         2.0 * (double)store->device.cache_bytes)
    length += length / 2;
  while (length > 512 &&
         bytes_needed(b, (tile){length, length}) > 0.8 * (double)store->device.free_bytes)
    length -= 512;
  return (tile){length, length};
}

static bool check_plan(bench *b) {
  const options *o = &b->options;
  for (const tile *size = o->sizes; size < o->sizes + o->size_count; size++)
    if (bytes_needed(b, *size) > (double)b->storage.device.free_bytes)
      refuse(&b->report, "a %dx%d grid needs %s, but the device has %s free", size->width,
             size->height, bytes_text(bytes_needed(b, *size)).text,
             bytes_text((double)b->storage.device.free_bytes).text);
  for (int k = 0; k < BENCH_KERNELS; k++)
    for (int n = 0; n < o->tile_count && is_wanted(b, k); n++)
      check_tile(&b->storage, id_of(k), o->passes, o->tiles[n], kernels[k].name, &b->report);
  if (o->tiles_file && is_clean(&b->report))
    check_tiles_file(o, &b->report);
  return is_clean(&b->report);
}

static bool measure(bench *b, const workload *w, trial t, result *found) {
  storage *store = w->storage;
  report check = {0};
  tile used = t.tile;
  const bool verified = verify_workload(w, &used, t.plain, &check);
  if (!verified)
    fail(&b->wrong_result, "%s", check.message);
  const tile size = {store->context.patch.grid.nx, store->context.patch.rows};
  const double plane = (double)size.width * size.height * (double)store->value_size;
  const int conserved = STATE_SIZE + store->context.model.scalars;
  const int touched = w->config                                     ? store->allocation_count
                      : w->kernel == BENCH_FILTER && w->passes == 1 ? 2
                                                                    : kernels[w->kernel].planes;
  const int moved = w->config ? conserved * (store->context.model.scheme == SCHEME_WENO5 ? 8 : 2)
                              : kernels[w->kernel].values_moved;
  *found = (result){.kernel = w->kernel,
                    .precision = b->options.precision,
                    .plain = t.plain,
                    .is_default = t.tile.width == 0,
                    .verified = verified,
                    .fits_in_cache = touched * plane <= (double)store->device.cache_bytes,
                    .size = size,
                    .tile = used,
                    .passes = w->passes,
                    .sweeps = sweeps_of_workload(w, t.plain),
                    .bytes = moved * plane,
                    .seconds = time_workload(w, t.tile, t.plain)};
  return finish_device(store, &b->report);
}

static bool measure_copy(bench *b, tile size, result *copy) {
  workload w;
  if (open_workload(&w, &b->storage, BENCH_COPY, size, &b->options, &b->report))
    measure(b, &w, (trial){{0, 0}, false}, copy);
  close_workload(&w);
  return is_clean(&b->report);
}

// A kind of step that was not asked for by name need not suit the grid.
static bool open_or_skip(bench *b, workload *w, int kernel, tile size) {
  report why = {0};
  if (open_workload(w, &b->storage, kernel, size, &b->options, &why))
    return true;
  if (kernels[kernel].flow && why.status == FLOWINIT_BAD_INPUT &&
      !(b->options.named_kernels >> kernel & 1))
    fprintf(stderr, "flowinit-bench: leaving out %s: %s\n", kernels[kernel].name, why.message);
  else
    b->report = why;
  return false;
}

// The plain filter's passes all take equally long, and on a CPU that is long.
static bool shorten_plain_filter(bench *b, workload *w, tile size) {
  const double affordable = fmax(1, PLAIN_CPU_CELLS / ((double)size.width * size.height));
  if (!b->storage.backend->is_host || w->passes <= (int)affordable)
    return true;
  options shorter = b->options;
  shorter.passes = (int)affordable;
  close_workload(w);
  return open_workload(w, &b->storage, BENCH_FILTER, size, &shorter, &b->report);
}

static void measure_kernel(bench *b, int kernel, const result *copy) {
  const options *o = &b->options;
  trial trials[MAX_TRIALS];
  workload w;
  const bool is_open = open_or_skip(b, &w, kernel, copy->size);
  const int count = is_open ? plan_trials(b, &w, copy->size, trials) : 0;
  for (int n = 0; n < count && is_clean(&b->report); n++) {
    if (trials[n].plain && !shorten_plain_filter(b, &w, copy->size))
      break;
    if (o->sweeps && n % SWEEP_STEPS == 0)
      fprintf(stderr, "flowinit-bench: %s on %dx%d: tile %d of %d\n", kernels[kernel].name,
              copy->size.width, copy->size.height, n + 1, count);
    result *next = &b->results[b->count];
    if (kernel == BENCH_COPY && trials[n].tile.width == 0)
      *next = *copy;
    else if (!measure(b, &w, trials[n], next))
      break;
    next->copy_rate = copy->bytes / copy->seconds.median;
    print_row(o, &b->storage, next);
    b->count++;
  }
  close_workload(&w);
}

static void measure_on_grid(bench *b, unsigned which, tile size) {
  result copy = {0};
  if (!which || !is_clean(&b->report) || !measure_copy(b, size, &copy))
    return;
  for (int k = 0; k < BENCH_KERNELS && is_clean(&b->report); k++)
    if (which >> k & 1)
      measure_kernel(b, k, &copy);
}

// Both precisions take the same grids, which are chosen for the larger values.
static bool plan_precision(bench *b, precision_choice precision) {
  options *o = &b->options;
  o->precision = precision;
  b->storage.context = bench_context((tile){1, 1}, precision);
  b->storage.value_size = value_size_in(&b->storage.context.model);
  if (o->size_count == 0)
    o->sizes[o->size_count++] = default_size(b);
  return check_plan(b);
}

static void measure_precision(bench *b, bool has_default_size) {
  const options *o = &b->options;
  const int first = b->count;
  if (first > 0 && o->format == AS_TABLE)
    putchar('\n');
  if (first == 0 || o->format == AS_TABLE) // the precisions share a CSV's heading
    print_heading(o, &b->storage);
  for (int n = 0; n < o->size_count; n++)
    measure_on_grid(b, o->kernels & (has_default_size ? BASIC_KERNELS : ~0U), o->sizes[n]);
  if (has_default_size) { // arithmetic bounds the other steps, so their grid may fit the cache
    const int length = least_int(o->sizes[0].width, b->storage.backend->is_host ? 1024 : 4096);
    measure_on_grid(b, o->kernels & ~(unsigned)BASIC_KERNELS, (tile){length, length});
  }
  const double arithmetic_rate = measure_arithmetic(&b->storage);
  for (int n = first; n < b->count; n++)
    b->results[n].arithmetic_rate = arithmetic_rate;
  if (finish_device(&b->storage, &b->report) && o->format == AS_TABLE && b->count > first)
    print_findings(o, b->results + first, b->count - first);
}

static bool open_bench(bench *b) {
  options *o = &b->options;
  report why_not_gpu = {0};
  const int threads = choose_threads(o->threads, cores_of_lone_process(), INFINITY);
  omp_set_num_threads(threads); // for the loops that check the answers
  if ((o->config && !follow_config(o, &b->report)) ||
      !open_device(&b->storage, o->backend, o->precision, o->device, threads, &b->report,
                   &why_not_gpu))
    return false;
  if (*why_not_gpu.message)
    fprintf(stderr, "flowinit-bench: %s\n", why_not_gpu.message);
  if (o->names_device && b->storage.backend->is_host)
    fputs("flowinit-bench: warning: --device has no effect on the CPU\n", stderr);
  if (o->threads && !b->storage.backend->is_host)
    fputs("flowinit-bench: warning: --threads has no effect on a GPU; add --backend cpu\n", stderr);
  o->precisions = o->precisions ? o->precisions : 1U << o->precision;
  return true;
}

static bool run_bench(bench *b) {
  const options *o = &b->options;
  if (!open_bench(b))
    return false;
  const bool has_default_size = o->size_count == 0;
  for (precision_choice p = PRECISION_DOUBLE; p <= PRECISION_SINGLE; p++)
    if (o->precisions >> p & 1 && !plan_precision(b, p))
      return false;
  b->results = allocate_or_fail(&b->report, 2 * (size_t)o->size_count * BENCH_KERNELS * MAX_TRIALS,
                                sizeof(result));
  for (precision_choice p = PRECISION_DOUBLE; p <= PRECISION_SINGLE && b->results; p++)
    if (o->precisions >> p & 1 && plan_precision(b, p))
      measure_precision(b, has_default_size);
  return is_clean(&b->report) && b->results &&
         (o->format != AS_JSON || print_json(o, &b->storage, b->results, b->count, &b->report)) &&
         (is_clean(&b->wrong_result) || fail(&b->report, "%s", b->wrong_result.message)) &&
         (!o->tiles_file ||
          save_tiles(o, b->storage.device.name, b->results, b->count, &b->report));
}

int main(int argc, char **argv) {
  static bench b;
  parse_options(argc, argv, &b.options);
  int undecided = 0;
  if ((b.options.compared[0] ? compare_runs(b.options.compared, &undecided, &b.report)
                             : run_bench(&b)) &&
      (fflush(stdout) != 0 || ferror(stdout)))
    fail(&b.report, "cannot write to standard output");
  if (!is_clean(&b.report))
    fprintf(stderr, "flowinit-bench: %s\n", b.report.message);
  close_device(&b.storage);
  free(b.results);
  return is_clean(&b.report) && undecided > 0 ? NO_VERDICT_STATUS : (int)b.report.status;
}
