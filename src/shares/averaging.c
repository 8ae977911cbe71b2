#include "averaging.h"

#include <stdlib.h>

#include "base/sums.h"

static const double NEGLIGIBLE = 1e-7; // of the range in a cell
static const double LOOSE_BOUND = 100; // over the samples, which then stand for that range
static const double SLIGHT = 1e-2;     // of an ample integral, for a change times its area

box_value bound_in(const averaging *a, formula_box box) {
  box.abs_is_clip |= !a->within.bound;
  const box_value found = bound_formula(&a->gas.problem->program, a->code, &box);
  return a->within.bound
             ? chosen_by(a->within.bound(a->within.owner, box), found, (box_value){only(0)})
             : found;
}

bounds size_in(const averaging *a, bounds range) {
  const bounds own = size_of(range),
               excess = size_of(applied(OP_SUBTRACT, range, only(a->background)));
  return (bounds){fmin(own.low, excess.low), fmin(own.high, excess.high)};
}

double size_at(const averaging *a, double value) {
  return fmin(fabs(value), fabs(value - a->background));
}

formula_box box_at(const averaging *a, const double place[2]) {
  return box_in_cell(&a->gas, &(cell_box){{{place[0], place[0]}, {place[1], place[1]}}});
}

branching look_at_formula(void *owner, formula_box box) {
  box.bits = &((averaging *)owner)->bits;
  return bound_in(owner, box).branching;
}

// No cell of the box is larger along the axis.
static double largest_in(const mesh *m, int axis, const formula_box *box) {
  const double own = size_in_domain(m, axis, axis ? box->j : box->i),
               *range = axis ? box->y : box->x;
  return box->is_in_cell || !m->axes[axis].is_stretched
             ? own
             : fmax(own, fmin(range[1] - range[0], m->axes[axis].longest * spacing_along(m, axis)));
}

variation variation_in(const averaging *a, formula_box box, double wide, double high) {
  const problem *p = a->gas.problem;
  const points low = {{box.x[0]}, box.y[0], .i = box.i, .j = box.j},
               top = {{box.x[1]}, box.y[1], .i = box.i + !box.is_in_cell, .j = box.j};
  return variation_of(&p->program, a->code, &low, &top, wide * largest_in(&p->mesh, 0, &box),
                      high * largest_in(&p->mesh, 1, &box), INFINITY);
}

double value_in_cell(const averaging *a, const double place[2]) {
  const points at = point_in_cell(&a->gas, place);
  double value;
  if (a->within.bound && !can_be_true(a->within.bound(a->within.owner, box_at(a, place)).range))
    return 0;
  evaluate(&a->gas.problem->program, a->code, &at, &value);
  return value;
}

static void sample_size(void *owner, const double place[2], double *size) {
  averaging *a = owner;
  *size = fabs(value_in_cell(a, place));
  a->highest = fmax(a->highest, *size);
}

static void bound_size(void *owner, const cell_box *part, double *ceiling) {
  *ceiling = size_of(bound_in(owner, box_in_cell(owner, part)).range).high;
}

static texture feel_formula(void *owner, const cell_box *part, double breadth) {
  const averaging *a = owner;
  const double wide = part->range[0][1] - part->range[0][0],
               high = part->range[1][1] - part->range[1][0];
  const variation v = variation_in(a, box_in_cell(&a->gas, part), wide, high);
  const double change = v.range.high - v.range.low;
  if (change <= a->negligible || change * breadth * breadth <= 0.01 * SLIGHT * a->ample)
    return FLAT;
  const bool is_slight = change * fmax(wide, high) * breadth <= SLIGHT * a->ample;
  return is_slight || is_smooth(v, 0.1 * least_size(v.range)) ? SMOOTH : ROUGH;
}

int by_value(const void *first, const void *second) {
  const double a = *(const double *)first, b = *(const double *)second;
  return (a > b) - (a < b);
}

static double median_around(const averaging *a, double otherwise) {
  double nodes[NODES_AROUND][2], values[NODES_AROUND];
  int count = 0;
  for (int n = list_nodes_around(&a->gas, nodes); n-- > 0;)
    count += isfinite(values[count] = value_in_cell(a, nodes[n])) != 0;
  qsort(values, (size_t)count, sizeof *values, by_value);
  return count > 0 ? 0.5 * (values[(count - 1) / 2] + values[count / 2]) : otherwise;
}

bool is_solid_at(const averaging *a, int i, int j) {
  return a->gas.geometry && is_solid_cell(a->gas.geometry, i, j);
}

// A formula's chords leave a cell more gas or less than its body does. The value that prevails
// round the cell fills the difference, so that a speck or a thin layer keeps its own integral.
static double mean_of_parts(averaging *a) {
  const int count = a->gas.parts.count;
  double(*column)[count] = malloc(3 * sizeof *column), least = INFINITY, most = -INFINITY;
  a->gas.parts.is_out_of_memory |= !column;
  if (!column)
    return 0;
  for (int n = 0; n < count; n++) {
    column[0][n] = value_in_cell(a, a->gas.parts.points[n].place);
    column[1][n] = a->gas.parts.points[n].weight;
    least = fmin(least, column[0][n]);
    most = fmax(most, column[0][n]);
  }
  const double volume = sum_in_any_order(column[1], count);
  double mean = weighted_mean(column[0], column[1], volume, count, column[2]);
  for (int n = 0; n < count; n++)
    mean = isnan(column[0][n]) ? column[0][n] : mean;
  free(column);
  const cut_piece *cut = own_piece(&a->gas);
  if (!isfinite(mean) || (!cut && a->gas.bodies.count == 0))
    return mean;
  mean += (1 - volume / (cut ? cut->volume : 1)) * (median_around(a, mean) - mean);
  return fmin(fmax(mean, least), most);
}

// A region's state is taken at the centroid of a cut cell's gas.
static const double *centre_of(const averaging *a) {
  static const double middle[2];
  const cut_piece *cut = a->within.bound ? own_piece(&a->gas) : NULL;
  return cut ? cut->centroid : middle;
}

candidate take_mean(averaging *a, int i, int j) {
  a->gas.i = i;
  a->gas.j = j;
  a->bits.count = 0;
  a->bits.clips = 0;
  const box_value whole = bound_in(a, box_over_cells(&a->gas, (block){i, j, 1, 1}));
  const double change = whole.range.high - whole.range.low, centre = value_in_cell(a, centre_of(a));
  candidate c = {{i, j, centre, a->gas.rank}, centre, .is_settled = true};
  if (is_fixed(whole.range))
    return c;
  a->negligible = isfinite(change) ? NEGLIGIBLE * change : 0;
  a->highest = 0;
  const divided_cell profile = {
      .profiles = 1, sample_size, bound_size, feel_formula, a->ample, a->most_work};
  divide_own_gas(&a->gas, profile);
  if (a->negligible > LOOSE_BOUND * NEGLIGIBLE * fmax(a->highest, a->ample)) {
    a->negligible = NEGLIGIBLE * a->highest;
    divide_own_gas(&a->gas, profile);
  }
  const cell_parts *parts = &a->gas.parts;
  for (int n = 0; n < parts->count; n++)
    c.is_crossed |= parts->points[n].branch != parts->points[0].branch;
  c.is_settled = !parts->lacked_work;
  c.branch = parts->count > 0 ? parts->points[0].branch : 0;
  c.mean.value = parts->count > 0 ? mean_of_parts(a) : centre;
  return c;
}
