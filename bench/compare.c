// Two runs' JSON side by side. A result of the first release has no stencil, which was always
// `neighbors`, and does not say whether its tile is the default.
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"

typedef struct entry {
  char label[96]; // all that makes two results alike, but for the tile and the weights
  json_t *weights;
  tile tile;
  int is_default, verified; // the former is UNSET if the file does not say
  double rate;
  timing seconds;
  const struct entry *partner;
} entry;

typedef struct {
  json_t *root;
  const char *device;
  entry *entries;
  size_t count;
} stored_results;

static bool read_entry(json_t *stored, entry *e, json_error_t *error) {
  const char *kernel, *variant, *precision;
  int nx, ny, passes;
  json_t *stencil = NULL;
  e->is_default = UNSET;
  if (json_unpack_ex(stored, error, 0, "{ss ss ss si si si s[ii] sF s{sF sF sF} sb s?b s?o}",
                     "kernel", &kernel, "variant", &variant, "precision", &precision, "nx", &nx,
                     "ny", &ny, "passes", &passes, "tile", &e->tile.width, &e->tile.height,
                     "gcell_per_s", &e->rate, "seconds", "median", &e->seconds.median, "q1",
                     &e->seconds.q1, "q3", &e->seconds.q3, "verified", &e->verified, "default_tile",
                     &e->is_default, "stencil", &stencil) != 0)
    return false;
  short_text filter = {""};
  e->weights = json_is_array(stencil) ? stencil : NULL;
  if (e->weights)
    snprintf(filter.text, sizeof filter.text, " %d weights x%d", (int)json_array_size(stencil),
             passes);
  else if (strcmp(kernel, "filter") == 0)
    snprintf(filter.text, sizeof filter.text, " %.12s x%d",
             json_is_string(stencil) ? json_string_value(stencil) : "neighbors", passes);
  snprintf(e->label, sizeof e->label, "%.16s%.28s %.6s %.6s %dx%d", kernel, filter.text, variant,
           precision, nx, ny);
  snprintf(error->text, sizeof error->text, "a rate or a time is not above 0");
  return e->rate > 0 && e->seconds.median > 0;
}

static bool are_alike(const entry *a, const entry *b) {
  return strcmp(a->label, b->label) == 0 && (!a->weights || json_equal(a->weights, b->weights));
}

// Where the file does not say, a kernel that was timed with one tile had its default.
static void infer_defaults(stored_results *run) {
  for (entry *e = run->entries; e < run->entries + run->count; e++) {
    int alike = 0;
    for (size_t n = 0; n < run->count; n++)
      alike += are_alike(e, &run->entries[n]);
    e->is_default = e->is_default == UNSET ? alike == 1 : e->is_default;
  }
}

static bool read_results(const char *path, stored_results *run, report *r) {
  json_error_t error = {.text = "its results are not a list"};
  json_t *list = NULL;
  run->root = json_load_file(path, 0, &error);
  if (!run->root && json_error_code(&error) == json_error_cannot_open_file)
    return refuse(r, "%s", error.text);
  bool good = run->root && json_unpack_ex(run->root, &error, 0, "{s{ss} so}", "device", "name",
                                          &run->device, "results", &list) == 0;
  run->count = json_array_size(list);
  if (good && run->count == 0)
    return refuse(r, "%s holds no results", path);
  run->entries = allocate_or_fail(r, run->count + 1, sizeof(entry));
  for (size_t n = 0; n < run->count && good && run->entries; n++)
    good = read_entry(json_array_get(list, n), &run->entries[n], &error);
  if (!good)
    refuse(r, "%s is not the output of flowinit-bench --json: %s", path, error.text);
  if (is_clean(r))
    infer_defaults(run);
  return is_clean(r);
}

// Default tiles go together even if they differ, as they do between machines.
static void pair_up(stored_results *older, stored_results *newer, bool by_default) {
  for (entry *a = older->entries; a < older->entries + older->count; a++)
    for (entry *b = newer->entries; b < newer->entries + newer->count && !a->partner; b++)
      if (!b->partner && are_alike(a, b) &&
          (by_default ? a->is_default && b->is_default
                      : a->tile.width == b->tile.width && a->tile.height == b->tile.height))
        a->partner = b, b->partner = a;
}

static double spread_of(const entry *e) {
  return (e->seconds.q3 - e->seconds.q1) / e->seconds.median;
}

// A comparison that could miss a fall of more than this has not shown that there was none.
static const double WIDEST_SPREAD = 0.2;

typedef enum { NO_WORSE, WORSE, UNDECIDED, VERDICTS } verdict;

static verdict print_pair(const entry *older, const entry *newer) {
  const double ratio = newer->rate / older->rate, spread = spread_of(older) + spread_of(newer);
  const bool fell = 1 - ratio > spread, is_noisy = spread > WIDEST_SPREAD && ratio - 1 < spread;
  printf("%-52s%10s%10s%10.3f%10.3f%7.3f%7.1f%%%s\n", older->label, pair_text(older->tile).text,
         pair_text(newer->tile).text, older->rate, newer->rate, ratio, 100 * spread,
         !older->verified || !newer->verified ? "  WRONG"
         : fell                               ? "  SLOWER"
         : is_noisy                           ? "  NO VERDICT"
                                              : "");
  return fell || !newer->verified ? WORSE : is_noisy ? UNDECIDED : NO_WORSE;
}

static void print_unpaired(const char *path, const stored_results *run) {
  bool has_heading = false;
  for (const entry *e = run->entries; e < run->entries + run->count; e++) {
    if (e->partner)
      continue;
    if (!has_heading)
      printf("\nOnly in %s:\n", path);
    has_heading = true;
    printf("%-52s%10s%10.3f\n", e->label, pair_text(e->tile).text, e->rate);
  }
}

bool compare_runs(const char *const paths[2], int *undecided, report *r) {
  stored_results older = {0}, newer = {0};
  if (read_results(paths[0], &older, r) && read_results(paths[1], &newer, r)) {
    pair_up(&older, &newer, true);
    pair_up(&older, &newer, false);
    printf("old: %s, on %s\nnew: %s, on %s\n\n%-52s%10s%10s%10s%10s%7s%8s\n", paths[0],
           older.device, paths[1], newer.device, "Gcell/s of", "old tile", "new tile", "old", "new",
           "ratio", "spread");
    int counts[VERDICTS] = {0}, pairs = 0;
    for (const entry *e = older.entries; e < older.entries + older.count; e++) {
      pairs += e->partner != NULL;
      if (e->partner)
        counts[print_pair(e, e->partner)]++;
    }
    print_unpaired(paths[0], &older);
    print_unpaired(paths[1], &newer);
    if (pairs == 0)
      refuse(r, "the two runs have no kernel, precision and size in common");
    *undecided = counts[UNDECIDED];
    if (*undecided > 0)
      printf(
          "\nNoise leaves no verdict on %d of the %d rates: their spread is over %.0f%%. Measure "
          "again on an idle machine.\n",
          *undecided, pairs, 100 * WIDEST_SPREAD);
    if (counts[WORSE] > 0)
      fail(r, "%d of the rates fell by more than both runs' spread, or came with a wrong result",
           counts[WORSE]);
  }
  json_decref(older.root);
  json_decref(newer.root);
  free(older.entries);
  free(newer.entries);
  return is_clean(r);
}
