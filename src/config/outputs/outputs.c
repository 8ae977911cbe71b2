// Defaults and checks for what a run puts out: fields, pictures, probes, lines and the history.
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "config/reader.h"
#include "grid/grid.h"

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
    COMPLAIN_AT(r, owner,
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
  for (int n = 0; n < c->problem.bodies.count && draws_surfaces(&c->problem); n++)
    claim_file(all, c->problem.bodies.items[n].name, "_surface.png",
               c->problem.bodies.items[n].key);
  for (int n = 0; n < c->problem.bodies.count; n++)
    claim_file(all, c->problem.bodies.items[n].name, "_surface.csv",
               c->problem.bodies.items[n].key);
  for (side s = LEFT; s < SIDE_COUNT; s++)
    if (has_side_kind(&c->problem, s, SIDE_NO_SLIP))
      claim_file(all, side_names[s], "_surface.csv",
                 pool_format(all->reader->pool, "boundary.%s", side_names[s]));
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

#define COLUMN (c->ensemble.is_given ? "the ensemble's column" : "the history's column")

static void claim_columns(claims *all, const config *c) {
  static const char *const fixed[] = {"step",       "time",       "dt",    "mass",
                                      "momentum_x", "momentum_y", "energy"};
  for (int n = 0; n < LENGTH_OF(fixed); n++)
    add_claim(all, COLUMN, fixed[n], "the program itself");
  for (int n = 0; n < 2 * c->problem.bodies.count; n++)
    add_claim(all, COLUMN,
              pool_format(all->reader->pool, "%s_force_%c", c->problem.bodies.items[n / 2].name,
                          "xy"[n % 2]),
              c->problem.bodies.items[n / 2].key);
  static const char *const coefficients[] = {"lift", "drag", "moment"};
  for (int n = 0; n < 3 * c->problem.bodies.count && c->problem.stream.is_given; n++)
    add_claim(all, COLUMN,
              pool_format(all->reader->pool, "%s_%s", c->problem.bodies.items[n / 3].name,
                          coefficients[n % 3]),
              c->problem.bodies.items[n / 3].key);
  for (int n = 0; n < c->output.history.count; n++)
    add_claim(all, COLUMN, c->output.history.items[n].name, c->output.history.items[n].key);
  for (int n = 0; n < c->output.probes.count; n++) {
    const probe_settings *probe = &c->output.probes.items[n];
    for (int q = 0; q < probe->show.count; q++)
      add_claim(all, "the probes' column",
                pool_format(all->reader->pool, "%s_%s", probe->name, probe->show.items[q].name),
                probe->key);
  }
}

static void claim_datasets(claims *all, const config *c) {
  static const char *const fixed[] = {"config",      "initial_edges", "open_margins",
                                      "split_cells", "x_edges",       "y_edges",
                                      "velocity",    "momentum",      "exact_maps"};
  for (int n = 0; n < LENGTH_OF(fixed); n++)
    add_claim(all, "the dataset", fixed[n], "the program itself");
  for (int n = 0; n < c->output.fields.count; n++)
    add_claim(all, "the dataset", c->output.fields.items[n].name, "output.fields");
}

// The ensemble's table also has the history's columns.
static void claim_for_members(claims *all, const config *c) {
  static const char *const columns[] = {"member", "seed", "status", "steps", "converged", "reason"},
                           *const arrays[] = {"member", "time", "seed", "status"};
  const definition_list *varied = &c->ensemble.constants;
  for (int n = 0; n < LENGTH_OF(columns) && c->ensemble.is_given; n++)
    add_claim(all, COLUMN, columns[n], "the ensemble's table");
  for (int n = 0; n < varied->count; n++) {
    const char *owner =
        pool_format(all->reader->pool, "ensemble.constants.%s", varied->items[n].name);
    add_claim(all, COLUMN, varied->items[n].name, owner);
    if (c->output.dataset.is_given)
      add_claim(all, "the data set's array", varied->items[n].name, owner);
  }
  for (int n = 0; n < LENGTH_OF(arrays); n++)
    add_claim(all, "the data set's array", arrays[n], "the program itself");
  for (int n = 0; n < c->output.dataset.show.count; n++)
    add_claim(all, "the data set's array", c->output.dataset.show.items[n].name, "output.dataset");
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
  claim_for_members(&all, r->config);
  qsort(all.items, all.count, sizeof(claim), by_thing_then_order);
  for (const claim *later = all.items + 1; later < all.items + all.count; later++)
    if (strcmp(later[-1].thing, later->thing) == 0)
      complain(r->diagnostics, later->at, "%s and %s would both write %s", later[-1].owner,
               later->owner, later->thing);
}

// The fields come first, in the order of their table. The energy means nothing without what the gas
// carries, so it brings that along.
static void resolve_fields(reader *r) {
  config *c = r->config;
  const quantity_list given = c->output.fields;
  quantity_list all = {
      pool_allocate(r->pool, (size_t)(MAX_FIELDS + 1 + given.count + c->output.maps.count) *
                                 sizeof(quantity)),
      0};
  unsigned wanted = given.items ? 0 : ~0U;
  for (int n = 0; given.items && n < given.count; n++)
    if (given.items[n].field != UNSET)
      wanted |= 1U << given.items[n].field;
  for (int n = 0; n < count_of_fields(&c->problem); n++)
    if (wanted >> n & 1 || (n >= FLOW_FIELDS && n % 2 == 0 && wanted >> TOTAL_ENERGY & 1))
      all.items[all.count++] = field_quantity(r, n);
  for (int n = 0; given.items && n < given.count; n++)
    if (given.items[n].field == UNSET)
      all.items[all.count++] = given.items[n];
  for (int n = 0; n < c->output.maps.count; n++)
    add_unless_listed(r, &all, c->output.maps.items[n].name);
  if (c->problem.bodies.count > 0) // no other dataset makes sense without it
    add_unless_listed(r, &all, "solid");
  c->output.fields = all;
}

static void check_picture(reader *r, const picture_settings *p) {
  const double *x = r->problem->grid.x, *y = r->problem->grid.y, *w = p->window;
  if (p->scale == SCALE_LOG && p->range[0] <= 0)
    complain(r->diagnostics, origin_of_member(r, p->key, "range"),
             "%s.range must lie above 0, since the scale is log", p->key);
  if (w[1] <= x[0] || w[0] >= x[1] || w[3] <= y[0] || w[2] >= y[1])
    complain(r->diagnostics, origin_of_member(r, p->key, "window"),
             "%s.window misses the domain, which is [%.15g, %.15g] by [%.15g, %.15g]", p->key, x[0],
             x[1], y[0], y[1]);
}

static void resolve_images(reader *r) {
  config *c = r->config;
  int kept = 0;
  for (int n = 0; n < c->output.images.count; n++) {
    picture_settings image = c->output.images.items[n];
    image.name = image.show.name;
    image.frames = UNSET;
    check_picture(r, &image);
    bool is_repeat = false;
    for (const picture_settings *p = c->output.images.items; p < c->output.images.items + kept; p++)
      is_repeat |= strcmp(p->name, image.name) == 0 && is_bare_image(p) && is_bare_image(&image);
    if (!is_repeat)
      c->output.images.items[kept++] = image;
  }
  c->output.images.count = kept;
}

// An edge that was worked out, as grid.y's default is, may be rounded past a point put on it.
static bool is_within(double value, const double range[2]) {
  const double rounding = 4 * DBL_EPSILON * fmax(fabs(range[0]), fabs(range[1]));
  return value >= range[0] - rounding && value <= range[1] + rounding;
}

static bool check_point(reader *r, const char *group, const char *name, const double point[2]) {
  const double *x = r->problem->grid.x, *y = r->problem->grid.y;
  return (is_within(point[0], x) && is_within(point[1], y)) ||
         complain(r->diagnostics, origin_of_member(r, group, name),
                  "%s.%s is [%.15g, %.15g], outside the domain, which is [%.15g, %.15g] by "
                  "[%.15g, %.15g]",
                  group, name, point[0], point[1], x[0], x[1], y[0], y[1]);
}

// An end that lies on a face, but for rounding, does not enter the cell beyond.
static double cells_crossed(double from, double to, double edge, double cell_size) {
  const double rounding = 1e-6;
  return ceil((fmax(from, to) - edge) / cell_size - rounding) -
         floor((fmin(from, to) - edge) / cell_size + rounding);
}

// As close as the smallest cell that the line crosses, but no more than 16 a cell in the mean.
static double points_along(const problem *p, int axis, double from, double to) {
  const mesh *m = &p->mesh;
  if (!m->axes[axis].is_stretched)
    return cells_crossed(from, to, (axis ? p->grid.y : p->grid.x)[0], spacing_along(m, axis));
  const int first = cell_holding(m, axis, fmin(from, to) - centre_along(m, axis)),
            last = cell_holding(m, axis, fmax(from, to) - centre_along(m, axis));
  double least = INFINITY;
  for (int n = first; n <= last; n++)
    least = fmin(least, size_along(m, axis, n));
  return fmin(ceil(fabs(to - from) / least), 16.0 * (last + 1 - first));
}

static void resolve_line(reader *r, line_settings *line) {
  const problem *p = r->problem;
  const double *from = line->from, *to = line->to;
  const bool starts_inside = check_point(r, line->key, "from", from);
  if (!check_point(r, line->key, "to", to) || !starts_inside)
    return;
  if (from[0] == to[0] && from[1] == to[1])
    COMPLAIN_AT(r, line->key,
                "%s has no length: from and to are the same point, which is a probe's job",
                line->key);
  const double cells = fmax(points_along(p, 0, from[0], to[0]), points_along(p, 1, from[1], to[1]));
  line->points = line->given_points != UNSET ? line->given_points : (int64_t)fmax(cells, 2);
  const int64_t values = line->points * line->show.count;
  if (values > MAX_LINE_VALUES)
    COMPLAIN_AT(r, line->key,
                "%s has %lld values in a frame, past the limit of %d; give it fewer points",
                line->key, (long long)values, MAX_LINE_VALUES);
}

static void resolve_history(reader *r) {
  config *c = r->config;
  c->output.names_history = origin_at(r, "output.history") != NULL;
  c->output.has_history = c->output.names_history || c->problem.bodies.count > 0;
  add_code(r, NULL, "output", single_load(r->pool, OPERAND_CONSTANT, 1), &c->output.one_code);
  for (int n = 0; n < STATE_SIZE; n++)
    c->output.total_code[n] = field_quantity(r, n).code;
  for (int n = 0; n < c->output.history.count; n++) {
    const history_settings *column = &c->output.history.items[n];
    int given = 0;
    for (int kind = 0; kind < LENGTH_OF(column->value); kind++)
      given += column->value[kind].text != NULL;
    if (given != 1)
      COMPLAIN_AT(r, column->key, "%s must give exactly one of integral, min and max", column->key);
  }
}

void resolve_outputs(reader *r) {
  config *c = r->config;
  c->output.precision =
      c->output.given_precision != UNSET ? c->output.given_precision : c->problem.precision;
  resolve_maps(r);
  resolve_fields(r);
  resolve_images(r);
  for (int n = 0; n < c->output.movies.count; n++)
    check_picture(r, &c->output.movies.items[n]);
  for (int n = 0; n < c->output.probes.count; n++)
    check_point(r, c->output.probes.items[n].key, "at", c->output.probes.items[n].at);
  for (int n = 0; n < c->output.lines.count; n++)
    resolve_line(r, &c->output.lines.items[n]);
  resolve_history(r);
  resolve_dataset(r);
}
