#include "output_names.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define ANY_NUMBER "_NNNNNN" // no name in a config has capitals

typedef struct {
  const char *thing; // such as "the column a_pressure"
  const char *owner; // a key, or else a part of the program in words
  const origin *at;
  size_t order;
} claim;

typedef struct {
  reader *reader;
  claim *items;
  size_t count;
} claims;

static void add_claim(claims *all, const char *kind, const char *name, const char *owner) {
  reader *r = all->reader;
  all->items = pool_grow(r->pool, all->items, all->count, sizeof(claim));
  all->items[all->count] =
      (claim){pool_format(r->pool, "%s %s", kind, name), owner, origin_at(r, owner), all->count};
  all->count++;
}

static void claim_file(claims *all, const char *part, const char *ending, const char *owner) {
  reader *r = all->reader;
  const char *name = pool_format(r->pool, "%s_%s%s", r->config->output.prefix.name, part, ending);
  if (strlen(name) > NAME_MAX)
    complain(r->diagnostics, origin_at(r, owner),
             "%s needs a shorter name: its file's would have %zu bytes, past the limit of %d",
             owner, strlen(name), NAME_MAX);
  add_claim(all, "the file", name, owner);
}

// A diagram whose name ends in a number could be taken for a picture's frame.
static void claim_line(claims *all, const line_settings *line, const char *shown) {
  char *part = pool_format(all->reader->pool, "%s_%s", line->name, shown);
  claim_file(all, part, ".csv", line->key);
  char *last = strrchr(part, '_');
  if (strlen(last) == strlen(ANY_NUMBER) && strspn(last + 1, "0123456789") == strlen(last + 1)) {
    *last = '\0';
    claim_file(all, part, ANY_NUMBER ".png", line->key);
  }
}

static void claim_files(claims *all, const config *c) {
  for (int n = 0; n < c->problem.bodies.count; n++)
    claim_file(all, c->problem.bodies.items[n].name, "_surface.csv",
               c->problem.bodies.items[n].key);
  for (int n = 0; n < c->output.images.count; n++)
    claim_file(all, c->output.images.items[n].name, ANY_NUMBER ".png",
               c->output.images.items[n].key);
  for (int n = 0; n < c->output.movies.count; n++)
    claim_file(all, c->output.movies.items[n].name, ANY_NUMBER ".png",
               c->output.movies.items[n].key);
  for (int n = 0; n < c->output.lines.count; n++) {
    const line_settings *line = &c->output.lines.items[n];
    for (int q = 0; q < line->show.count; q++)
      claim_line(all, line, line->show.items[q].name);
  }
}

static void claim_columns(claims *all, const config *c) {
  static const char *const fixed[] = {"step",       "time",       "dt",    "mass",
                                      "momentum_x", "momentum_y", "energy"};
  for (int n = 0; n < LENGTH_OF(fixed); n++)
    add_claim(all, "the history's column", fixed[n], "the program itself");
  for (int n = 0; n < 2 * c->problem.bodies.count; n++)
    add_claim(all, "the history's column",
              pool_format(all->reader->pool, "%s_force_%c", c->problem.bodies.items[n / 2].name,
                          "xy"[n % 2]),
              c->problem.bodies.items[n / 2].key);
  for (int n = 0; n < c->output.history.count; n++)
    add_claim(all, "the history's column", c->output.history.items[n].name,
              c->output.history.items[n].key);
  for (int n = 0; n < c->output.probes.count; n++) {
    const probe_settings *probe = &c->output.probes.items[n];
    for (int q = 0; q < probe->show.count; q++)
      add_claim(all, "the probes' column",
                pool_format(all->reader->pool, "%s_%s", probe->name, probe->show.items[q].name),
                probe->key);
  }
}

static void claim_datasets(claims *all, const config *c) {
  static const char *const fixed[] = {"config",  "initial_edges", "x_edges",
                                      "y_edges", "velocity",      "momentum"};
  for (int n = 0; n < LENGTH_OF(fixed); n++)
    add_claim(all, "the dataset", fixed[n], "the program itself");
  for (int n = 0; n < c->output.fields.count; n++)
    add_claim(all, "the dataset", c->output.fields.items[n].name, "output.fields");
}

static int by_thing_then_order(const void *first, const void *second) {
  const claim *a = first, *b = second;
  const int difference = strcmp(a->thing, b->thing);
  return difference ? difference : (a->order > b->order) - (a->order < b->order);
}

void check_output_names(reader *r) {
  claims all = {.reader = r};
  claim_files(&all, r->config);
  claim_columns(&all, r->config);
  claim_datasets(&all, r->config);
  qsort(all.items, all.count, sizeof(claim), by_thing_then_order);
  for (const claim *later = all.items + 1; later < all.items + all.count; later++)
    if (strcmp(later[-1].thing, later->thing) == 0)
      complain(r->diagnostics, later->at, "%s and %s would both write %s", later[-1].owner,
               later->owner, later->thing);
}
