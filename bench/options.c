// The benchmark's options.
#include <argp.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "bench.h"
#include "problem/stencils.h"

enum {
  KERNEL = 256,
  SIZE,
  PRECISION,
  BACKEND,
  TILES,
  CONFIG,
  PASSES,
  STENCIL,
  DEVICE,
  THREADS,
  JSON,
  CSV,
  SAVE_TILES,
  COMPARE
};

#define KERNEL_NAMES                                                                               \
  "fill, copy, add, swap, triad, dot, init, filter, step, step_hybrid, step_low_mach, "            \
  "step_tracer, step_gases, step_body, step_axis, step_gravity, step_viscosity and step_weno5"

static unsigned given; // bit n stands for option KERNEL + n

static const struct argp_option table[] = {
    {"kernel", KERNEL, "K,...", 0, "Any of " KERNEL_NAMES " (default: all)", 0},
    {"config", CONFIG, "FILE.cfg", 0,
     "Time the step of this config, as step_config: on its own grid and in its own precision, "
     "unless others are given",
     0},
    {"size", SIZE, "NXxNY,...", 0, "Grids (default: one that fits the device and not its cache)",
     0},
    {"precision", PRECISION, "single|double|both", 0, "The values' type (default: double)", 0},
    {"backend", BACKEND, "auto|cuda|cpu", 0, "Where to measure (default: a GPU if one works)", 0},
    {"tiles", TILES, "WxH,...|all", 0, "Tiles to try in place of the tuned one, or a sweep", 0},
    {"passes", PASSES, "N", 0, "Passes of the filter (default: 1)", 0},
    {"stencil", STENCIL, "NAME|W,W,...", 0,
     "Of the filter: neighbors (the default), box, binomial, or 9, 25 or 49 weights", 0},
    {"device", DEVICE, "N", 0, "Which GPU, counted from 0 (default: 0)", 0},
    {"threads", THREADS, "N", 0, "On the CPU (default: one for each core)", 0},
    {"json", JSON, NULL, 0, "Print one JSON object", 0},
    {"csv", CSV, NULL, 0, "Print CSV", 0},
    {"save-tiles", SAVE_TILES, "FILE.cfg", 0,
     "Set in FILE.cfg the tiles that clearly beat the defaults on the largest grid; sweeps unless "
     "--tiles is given",
     0},
    {"compare", COMPARE, NULL, 0,
     "Measure nothing, but print the ratios of the rates in NEW.json to those in OLD.json", 0},
    {0}};

// Returns 0 unless *text starts with a number from 1 to `most`.
static int take_count(char **text, long most) {
  const long value = strtol(*text, text, 10);
  return value >= 1 && value <= most ? (int)value : 0;
}

static void add_pairs(struct argp_state *state, char *list, tile *pairs, int *count, int room) {
  for (char *item; (item = strsep(&list, ","));) {
    char *rest = item;
    tile pair = {take_count(&rest, 100000000), 0};
    if (*rest == 'x' || *rest == 'X') {
      rest++;
      pair.height = take_count(&rest, 100000000);
    }
    if (!pair.width || !pair.height || *rest)
      argp_error(state, "'%s' is not two numbers from 1 to 100000000, as in 256x8", item);
    else if (*count == room)
      argp_error(state, "past the limit of %d sizes or tiles", room);
    else
      pairs[(*count)++] = pair;
  }
}

static void add_kernels(struct argp_state *state, char *list, unsigned *mask) {
  for (const char *item; (item = strsep(&list, ","));) {
    int n = 0;
    while (n < STEP_OF_CONFIG && strcasecmp(item, kernels[n].name) != 0)
      n++;
    if (n == STEP_OF_CONFIG)
      argp_error(state, "no kernel '%s'; there are " KERNEL_NAMES, item);
    *mask |= 1U << n;
  }
}

static int choose(struct argp_state *state, const char *word, const char *const *words,
                  const char *allowed) {
  for (int n = 0; words[n]; n++)
    if (strcasecmp(word, words[n]) == 0)
      return n;
  argp_error(state, "'%s' is not %s", word, allowed);
  return 0;
}

enum { BOTH_PRECISIONS = 1 << PRECISION_DOUBLE | 1 << PRECISION_SINGLE };

static unsigned read_precisions(struct argp_state *state, char *list) {
  unsigned mask = 0;
  for (const char *item; (item = strsep(&list, ","));)
    mask |= strcasecmp(item, "both") == 0
                ? BOTH_PRECISIONS
                : 1U << choose(state, item, precision_names, "single, double or both");
  return mask;
}

static filter_stencil read_stencil(struct argp_state *state, char *text) {
  if (!strchr(text, ','))
    return named_stencil(
        choose(state, text, stencil_names, "neighbors, box, binomial or a list of weights"));
  double weights[MAX_WEIGHTS + 1];
  int count = 0;
  for (char *item, *rest; count <= MAX_WEIGHTS && (item = strsep(&text, ","));) {
    weights[count++] = strtod(item, &rest);
    if (rest == item || rest[strspn(rest, " ")])
      argp_error(state, "--stencil: '%s' is not a number", item);
  }
  filter_stencil stencil = {0};
  const char *fault = stencil_of_weights(weights, count, &stencil);
  if (fault)
    argp_error(state, "--stencil: the weights %s", fault);
  return stencil;
}

static bool is_given(int key) { return given >> (key - KERNEL) & 1; }

static void warn_of_idle_options(const options *o) {
  for (const struct argp_option *option = table; option->name; option++) {
    const bool is_of_filter = option->key == PASSES || option->key == STENCIL;
    const char *why = is_given(COMPARE) ? "with --compare"
                      : is_of_filter && !(o->kernels >> BENCH_FILTER & 1)
                          ? "without the kernel filter"
                          : NULL;
    if (why && option->key != COMPARE && is_given(option->key))
      fprintf(stderr, "flowinit-bench: warning: --%s has no effect %s\n", option->name, why);
  }
}

static void finish_options(struct argp_state *state, options *o) {
  if (state->arg_num != (is_given(COMPARE) ? 2 : 0))
    argp_error(state, "only --compare takes files, and it takes two: OLD.json NEW.json");
  o->named_kernels |= o->config ? 1U << STEP_OF_CONFIG : 0;
  o->kernels = o->named_kernels ? o->named_kernels
               : o->tiles_file  ? BASIC_KERNELS
                                : (1U << STEP_OF_CONFIG) - 1;
  o->sweeps |= o->tiles_file && o->tile_count == 0;
  o->names_device = is_given(DEVICE);
  if (o->tiles_file && o->kernels >> BENCH_INIT == 0)
    argp_error(state, "--save-tiles needs one of the kernels init, filter and step");
  if (o->tiles_file && __builtin_popcount(o->kernels >> BENCH_STEP) > 1)
    argp_error(state, "a config has one tile for its step, so give --save-tiles one kind of step");
  if (o->tiles_file && o->precisions == BOTH_PRECISIONS)
    argp_error(state, "tiles hold for one precision, so give --save-tiles one");
  warn_of_idle_options(o);
}

static error_t take_option(int key, char *value, struct argp_state *state) {
  static const char *const backends[] = {"auto", "cuda", "cpu", NULL};
  options *o = state->input;
  given |= key >= KERNEL && key <= COMPARE ? 1U << (key - KERNEL) : 0;
  switch (key) {
  case KERNEL: add_kernels(state, value, &o->named_kernels); break;
  case SIZE: add_pairs(state, value, o->sizes, &o->size_count, MAX_SIZES); break;
  case PRECISION: o->precisions = read_precisions(state, value); break;
  case BACKEND: o->backend = choose(state, value, backends, "auto, cuda or cpu"); break;
  case TILES:
    if (strcasecmp(value, "all") == 0)
      o->sweeps = true;
    else
      add_pairs(state, value, o->tiles, &o->tile_count, MAX_TILES);
    break;
  case PASSES:
    o->passes = take_count(&value, MAX_PASSES);
    if (!o->passes || *value)
      argp_error(state, "--passes takes a whole number from 1 to %d", MAX_PASSES);
    break;
  case THREADS:
    o->threads = take_count(&value, MAX_BENCH_THREADS);
    if (!o->threads || *value)
      argp_error(state, "--threads takes a whole number from 1 to %d", MAX_BENCH_THREADS);
    break;
  case JSON:
  case CSV:
    if (o->format != AS_TABLE)
      argp_error(state, "give only one of --json and --csv");
    o->format = key == JSON ? AS_JSON : AS_CSV;
    break;
  case CONFIG: o->config = value; break;
  case SAVE_TILES: o->tiles_file = value; break;
  case STENCIL: o->stencil = read_stencil(state, value); break;
  case DEVICE:
    if (!*value || value[strspn(value, "0123456789")] || strlen(value) > 4)
      argp_error(state, "--device takes a GPU's number, counted from 0, not '%s'", value);
    o->device = take_count(&value, INT_MAX);
    break;
  case COMPARE: break;
  case ARGP_KEY_ARG: o->compared[state->arg_num % 2] = value; break;
  case ARGP_KEY_END: finish_options(state, o); break;
  default: return ARGP_ERR_UNKNOWN;
  }
  return 0;
}

void parse_options(int argc, char **argv, options *o) {
  static const struct argp parser = {
      .options = table,
      .parser = take_option,
      .args_doc = "\n--compare OLD.json NEW.json",
      .doc = "Measure flowinit's kernels, and sweep their tiles."
             "\vEach kernel and tile is checked against a reference before it is timed. "
             "Exit status: 0 done, 1 a wrong result, a failed device or a rate that fell, 2 bad "
             "usage, 3 a comparison too noisy for a verdict."};
  argp_err_exit_status = FLOWINIT_BAD_INPUT;
  argp_program_version = "flowinit-bench " FLOWINIT_VERSION;
  *o = (options){.passes = 1, .stencil = named_stencil(STENCIL_NEIGHBORS)};
  if (argp_parse(&parser, argc, argv, 0, NULL, o) != 0) {
    perror("flowinit-bench: cannot read the options");
    exit(FLOWINIT_FAILED);
  }
}
