#include <argp.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "bench.h"

enum { KERNEL = 256, SIZE, PRECISION, BACKEND, TILES, PASSES, JSON, CSV, SAVE_TILES };

static const struct argp_option table[] = {
    {"kernel", KERNEL, "K,...", 0,
     "Any of fill, copy, add, swap, init, filter, step (default: all)", 0},
    {"size", SIZE, "NXxNY,...", 0, "Grids (default: one that fits the device and not its cache)",
     0},
    {"precision", PRECISION, "single|double", 0, "The values' type (default: double)", 0},
    {"backend", BACKEND, "auto|cuda|cpu", 0, "Where to measure (default: a GPU if one works)", 0},
    {"tiles", TILES, "WxH,...|all", 0, "Tiles to try in place of the tuned one, or a sweep", 0},
    {"passes", PASSES, "N", 0, "Passes of the filter (default: 1)", 0},
    {"json", JSON, NULL, 0, "Print one JSON object", 0},
    {"csv", CSV, NULL, 0, "Print CSV", 0},
    {"save-tiles", SAVE_TILES, "FILE.cfg", 0,
     "Set in FILE.cfg the tiles that clearly beat the defaults on the largest grid; sweeps unless "
     "--tiles is given",
     0},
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
    while (n < KERNEL_COUNT && strcasecmp(item, kernels[n].name) != 0)
      n++;
    if (n == KERNEL_COUNT)
      argp_error(state, "no kernel '%s'; there are fill, copy, add, swap, init, filter and step",
                 item);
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

static error_t take_option(int key, char *value, struct argp_state *state) {
  static const char *const backends[] = {"auto", "cuda", "cpu", NULL};
  options *o = state->input;
  switch (key) {
  case KERNEL: add_kernels(state, value, &o->kernels); break;
  case SIZE: add_pairs(state, value, o->sizes, &o->size_count, MAX_SIZES); break;
  case PRECISION: o->precision = choose(state, value, precision_names, "single or double"); break;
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
  case JSON:
  case CSV:
    if (o->format != AS_TABLE)
      argp_error(state, "give only one of --json and --csv");
    o->format = key == JSON ? AS_JSON : AS_CSV;
    break;
  case SAVE_TILES: o->tiles_file = value; break;
  case ARGP_KEY_END:
    o->kernels = o->kernels ? o->kernels : (1U << KERNEL_COUNT) - 1;
    o->sweeps |= o->tiles_file && o->tile_count == 0;
    if (o->tiles_file && o->kernels >> KERNEL_INIT == 0)
      argp_error(state, "--save-tiles needs one of the kernels init, filter and step");
    break;
  default: return ARGP_ERR_UNKNOWN;
  }
  return 0;
}

void parse_options(int argc, char **argv, options *o) {
  static const struct argp parser = {
      .options = table,
      .parser = take_option,
      .doc = "Measure flowinit's kernels, and sweep their tiles."
             "\vEach kernel and tile is checked against a reference before it is timed. "
             "Exit status: 0 done, 1 a wrong result or a failed device, 2 bad usage."};
  argp_err_exit_status = FLOWINIT_BAD_INPUT;
  argp_program_version = "flowinit-bench " FLOWINIT_VERSION;
  *o = (options){.passes = 1};
  if (argp_parse(&parser, argc, argv, 0, NULL, o) != 0) {
    perror("flowinit-bench: cannot read the options");
    exit(FLOWINIT_FAILED);
  }
}
