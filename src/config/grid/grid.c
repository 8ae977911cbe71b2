// The grid's defaults, and its cells: a count along each axis, or entries of `fine`.
#include <float.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "config/reader.h"
#include "grid/grid.h"
#include "problem/axes.h"

enum { MOST_FINE_ENTRIES = 100, MOST_STRETCHED_CELLS = 1000000, CELLS_ROUND_BODY = 4 };
static const double DEFAULT_GROWTH = 1.05;

static const origin *nearest_origin(reader *r, const char *path) {
  return origin_at(r, path) ? origin_at(r, path) : origin_at(r, "grid");
}

static bool cells_are_distinct(reader *r, const char *path, const double range[2], double size) {
  const double extent = fmax(fabs(range[0]), fabs(range[1]));
  return (extent < 1e100 && size > 1e-100 && size > 4 * DBL_EPSILON * extent) ||
         complain(r->diagnostics, nearest_origin(r, path),
                  "%s gives cells of size %g at %g, which double precision cannot work with", path,
                  size, extent);
}

static bool names_axis(const fine_settings *f, int axis) {
  return f->near || !isnan(f->range[axis][0]);
}

// The entry with the least size, of those that name the axis; or NULL.
static const fine_settings *finest_along(const problem *p, int axis) {
  const fine_settings *finest = NULL;
  for (int n = 0; n < p->grid.fine.count; n++) {
    const fine_settings *f = &p->grid.fine.items[n];
    finest = names_axis(f, axis) && (!finest || f->size < finest->size) ? f : finest;
  }
  return finest;
}

static bool check_axis(reader *r, int axis) {
  const problem *p = r->problem;
  const char name = "xy"[axis];
  const fine_settings *fine = finest_along(p, axis);
  const bool has_count = (axis ? p->grid.ny : p->grid.nx) != UNSET;
  const origin file = {.file = r->first_file, .text = "", .line = 1}, *grid = origin_at(r, "grid");
  if (fine && has_count)
    return complain(r->diagnostics, origin_at(r, axis ? "grid.ny" : "grid.nx"),
                    "grid.n%c and %s both set the cells along %c; give only one", name, fine->key,
                    name);
  if (!fine && !has_count)
    return complain(
        r->diagnostics,
        grid            ? grid
        : r->first_file ? &file
                        : NULL,
        "grid.n%c is required, but is missing%s", name,
        p->grid.fine.count > 0 ? "; or give an entry of grid.fine a range along that axis" : "");
  return !fine || axis == 0 || !isnan(p->grid.y[0]) ||
         complain(r->diagnostics, grid, "grid.y is required, since %s sets the cells along y",
                  fine->key);
}

// A body's name gives way to its box, so that a snapshot's grid depends on nothing else.
static bool resolve_near(reader *r, fine_settings *f) {
  const problem *p = r->problem;
  const origin *at = nearest_origin(r, "grid.fine");
  if (!isnan(f->range[0][0]) || !isnan(f->range[1][0]))
    return complain(r->diagnostics, at, "%s: near takes the place of x and y; give only one",
                    f->key);
  suggestion nearest = {.typed = f->near};
  for (int n = 0; n < p->bodies.count; n++) {
    const body_settings *b = &p->bodies.items[n];
    consider(&nearest, b->name);
    if (strcasecmp(b->name, f->near) != 0)
      continue;
    double box[2][2];
    if (!find_box_of_body(r, b, f->size, box))
      return complain(r->diagnostics, at, "%s.near: %s lies outside the domain, or has no area",
                      f->key, b->key);
    for (int axis = 0; axis < 2; axis++) {
      f->range[axis][0] = box[axis][0] - CELLS_ROUND_BODY * f->size;
      f->range[axis][1] = box[axis][1] + CELLS_ROUND_BODY * f->size;
    }
    if (r->member.boxes)
      memcpy(f->range, r->member.boxes[f - p->grid.fine.items].range, sizeof f->range);
    f->near = NULL;
    f->was_near = true;
    return true;
  }
  return complain(r->diagnostics, at, "%s.near: there is no body \"%.100s\"%s", f->key, f->near,
                  did_you_mean(r->pool, &nearest));
}

static bool resolve_entry(reader *r, fine_settings *f) {
  const origin *at = nearest_origin(r, "grid.fine");
  if (f->near && !resolve_near(r, f))
    return false;
  for (int axis = 0; axis < 2; axis++) {
    const double *domain = axis ? r->problem->grid.y : r->problem->grid.x, *own = f->range[axis];
    if (own[0] > domain[1] || own[1] < domain[0])
      return complain(r->diagnostics, at, "%s.%c lies outside the domain's [%g, %g]", f->key,
                      "xy"[axis], domain[0], domain[1]);
  }
  return names_axis(f, 0) || names_axis(f, 1) ||
         complain(r->diagnostics, at, "%s must give x, y or near", f->key);
}

static bool resolve_fine(reader *r) {
  problem *p = r->problem;
  if (p->grid.fine.count == 0)
    return isnan(p->grid.growth) ||
           COMPLAIN_AT(r, "grid.growth", "grid.growth does nothing without grid.fine");
  if (p->grid.fine.count > MOST_FINE_ENTRIES)
    return COMPLAIN_AT(r, "grid.fine", "grid.fine is past the limit of %d entries",
                       MOST_FINE_ENTRIES);
  p->grid.growth = isnan(p->grid.growth) ? DEFAULT_GROWTH : p->grid.growth;
  bool good = true;
  for (int n = 0; n < p->grid.fine.count; n++)
    good &= resolve_entry(r, &p->grid.fine.items[n]);
  return good;
}

// The sides cannot be read yet, since their formulas may use dx and dy.
static bool is_periodic(const reader *r, int axis) {
  const char *word;
  return config_lookup_string(r->merged, axis ? "boundary.bottom" : "boundary.left", &word) &&
         strcasecmp(word, "periodic") == 0;
}

static bool divide_axis(reader *r, int axis) {
  problem *p = r->problem;
  const double *range = axis ? p->grid.y : p->grid.x;
  const char *path = axis ? "grid.y" : "grid.x";
  const fine_settings *fine = finest_along(p, axis);
  int *count = axis ? &p->mesh.ny : &p->mesh.nx;
  double *least = axis ? &p->mesh.dy : &p->mesh.dx;
  *(axis ? &p->mesh.centre_y : &p->mesh.centre_x) = (range[0] + range[1]) / 2;
  if (!fine) {
    *count = (int)(axis ? p->grid.ny : p->grid.nx);
    *least = (range[1] - range[0]) / *count;
    return cells_are_distinct(r, path, range, *least);
  }
  // Each edge is rounded, and neighbours must keep their ratio all the same.
  const double extent = fmax(fabs(range[0]), fabs(range[1]));
  if (fine->size < 1e-11 * extent)
    return complain(r->diagnostics, nearest_origin(r, "grid.fine"),
                    "%s.size is %g, which double precision cannot work with at %g", fine->key,
                    fine->size, extent);
  if (!cells_are_distinct(r, path, range, fmin(fine->size, range[1] - range[0])))
    return false;
  const double cells = count_stretched_cells(p, axis, is_periodic(r, axis), r->pool);
  if (cells > MOST_STRETCHED_CELLS)
    return complain(
        r->diagnostics, nearest_origin(r, "grid.fine"),
        "grid.fine asks for %.3g cells along %c, past the limit of %d; %s has the least size",
        cells, "xy"[axis], MOST_STRETCHED_CELLS, fine -> key);
  *count = (int)cells;
  const double *edges = p->grid.edges[axis] =
      stretched_edges(p, axis, is_periodic(r, axis), r->pool);
  *least = INFINITY;
  for (int n = 0; n < *count; n++)
    *least = fmin(*least, edges[n + 1] - edges[n]);
  return true;
}

bool grid_needs_bodies(const problem *p) {
  for (int n = 0; n < p->grid.fine.count; n++)
    if (p->grid.fine.items[n].near)
      return true;
  return false;
}

bool resolve_grid(reader *r) {
  problem *p = r->problem;
  double *x = p->grid.x, *y = p->grid.y;
  if (isnan(x[0]))
    x[0] = 0, x[1] = 1;
  const bool has_columns = check_axis(r, 0);
  if (!check_axis(r, 1) || !has_columns || !resolve_fine(r) || !divide_axis(r, 0))
    return false;
  if (isnan(y[0]))
    y[0] = 0, y[1] = p->grid.edges[0] ? p->mesh.dx * (double)p->grid.ny
                                      : (x[1] - x[0]) * ((double)p->grid.ny / (double)p->grid.nx);
  return divide_axis(r, 1);
}
