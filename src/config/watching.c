#include "watching.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "quantities.h"

// The fields come first, in the order of their table. The energy means nothing without what the gas
// carries, so it brings that along.
static void resolve_fields(reader *r) {
  config *c = r->config;
  const quantity_list given = c->output.fields;
  quantity_list all = {
      pool_allocate(r->pool, (size_t)(MAX_FIELDS + 1 + given.count) * sizeof(quantity)), 0};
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
  bool has_solid = false;
  for (int n = 0; n < all.count; n++)
    has_solid |= strcmp(all.items[n].name, "solid") == 0;
  if (!has_solid && c->problem.bodies.count > 0) // no other dataset makes sense without it
    find_quantity(r, NULL, "output", "solid", &all.items[all.count++]);
  c->output.fields = all;
}

static void check_picture(reader *r, const picture_settings *p) {
  const double *x = r->config->problem.grid.x, *y = r->config->problem.grid.y, *w = p->window;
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
  const double *x = r->config->problem.grid.x, *y = r->config->problem.grid.y;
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

static void resolve_line(reader *r, line_settings *line) {
  const config *c = r->config;
  const double *from = line->from, *to = line->to;
  const bool starts_inside = check_point(r, line->key, "from", from);
  if (!check_point(r, line->key, "to", to) || !starts_inside)
    return;
  if (from[0] == to[0] && from[1] == to[1])
    complain(r->diagnostics, origin_at(r, line->key),
             "%s has no length: from and to are the same point, which is a probe's job", line->key);
  const double cells =
      fmax(cells_crossed(from[0], to[0], c->problem.grid.x[0], c->problem.mesh.dx),
           cells_crossed(from[1], to[1], c->problem.grid.y[0], c->problem.mesh.dy));
  line->points = line->given_points != UNSET ? line->given_points : (int64_t)fmax(cells, 2);
  const int64_t values = line->points * line->show.count;
  if (values > MAX_LINE_VALUES)
    complain(r->diagnostics, origin_at(r, line->key),
             "%s has %lld values in a frame, past the limit of %d; give it fewer points", line->key,
             (long long)values, MAX_LINE_VALUES);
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
      complain(r->diagnostics, origin_at(r, column->key),
               "%s must give exactly one of integral, min and max", column->key);
  }
}

void resolve_watching(reader *r) {
  config *c = r->config;
  c->output.precision =
      c->output.given_precision != UNSET ? c->output.given_precision : c->problem.precision;
  resolve_fields(r);
  resolve_images(r);
  for (int n = 0; n < c->output.movies.count; n++)
    check_picture(r, &c->output.movies.items[n]);
  for (int n = 0; n < c->output.probes.count; n++)
    check_point(r, c->output.probes.items[n].key, "at", c->output.probes.items[n].at);
  for (int n = 0; n < c->output.lines.count; n++)
    resolve_line(r, &c->output.lines.items[n]);
  resolve_history(r);
}
