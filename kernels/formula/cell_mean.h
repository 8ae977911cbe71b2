// The mean of a formula of x, y and t over a cell's gas, by the radius in axisymmetry. Bounds on
// its derivatives choose how many points a box needs, or halve it. The sum over the cells is right
// within 0.5% for spots and bands down to 0.02 of a cell. It works in one lane.
#ifndef FLOWINIT_FORMULA_CELL_MEAN_H
#define FLOWINIT_FORMULA_CELL_MEAN_H

#include "formula/box_integral.h"

#define CLEAR_OF_FACE 1e-9 // of a cell, so that an edge along a face crosses neither of its cells
#define FAR_TAIL 25        // as the argument of exp or cosh
#define FAINT_CHANGE 1e-4  // of that in the whole cell
#define ONE_POINT_ERROR 1.5e-3
#define TWO_POINT_BEND 0.7 // over the size
#define BLUNT_SLOPE 0.3    // likewise
#define SLIGHT_SHARE 1e-2  // of a nearby cell's mean, for a box's change times its area
#define LEAST_BOX (1.0 / 256)
enum { MOST_BOXES_IN_CELL = 512 };

// Whether it has one value all over a block of the whole grid, which mean_in_cell() then gives too.
INLINE bool is_uniform_in(const context *ctx, span code, block cells, double time, double *value) {
  const double reach = 0.5 - CLEAR_OF_FACE;
  const formula_in_box first = {ctx, code, cells.i, cells.j, time},
                       last = {ctx, code, cells.i + cells.width - 1, cells.j + cells.height - 1,
                               time};
  const points low = point_at(&first, -reach, -reach), high = point_at(&last, reach, reach);
  const bounds range = bounds_of(&ctx->parameters.formulas, code, &low, &high);
  *value = fixed_value(range);
  return is_fixed(range);
}

INLINE variation variation_in_box(const formula_in_box *b) {
  const double x = 0.5 * b->size[0] - CLEAR_OF_FACE, y = 0.5 * b->size[1] - CLEAR_OF_FACE;
  const points low = point_at(b, b->middle[0] - x, b->middle[1] - y),
               high = point_at(b, b->middle[0] + x, b->middle[1] + y);
  const mesh *grid = &b->ctx->patch.grid;
  return variation_of(&b->ctx->parameters.formulas, b->code, &low, &high,
                      b->size[0] * size_in_domain(grid, 0, b->i),
                      b->size[1] * size_in_domain(grid, 1, b->j), FAR_TAIL);
}

// The most that two points allow.
INLINE double slight_bend(const variation *v) {
  const double slopes = v->slope[0] + v->slope[1];
  return fmax(TWO_POINT_BEND * greatest_size(v->range), v->edges ? GENTLE_BEND * slopes : 0);
}

// Such as the tip of hypot() within a wide profile, whose bend has no bound.
INLINE bool is_blunt_cusp(const variation *v) {
  return isinf(v->bend) && v->slope[0] + v->slope[1] <= BLUNT_SLOPE * least_size(v->range);
}

// The order of the rule that a box needs along an axis, if it is smooth.
INLINE int order_along(const formula_in_box *b, const variation *v, int axis) {
  const double error = v->bend / 24 + v->slope[1] * b->size[1] * b->per_radius / 12;
  return v->slope[axis] == 0 || (!v->edges && error <= ONE_POINT_ERROR * least_size(v->range)) ? 1
         : v->bend <= slight_bend(v)                                                           ? 2
                                                                                               : 3;
}

// From the cells 2 and 6 away along the axes.
OUT_OF_LINE double size_nearby(const formula_in_box *b) {
  const mesh *grid = &b->ctx->patch.grid;
  double most = 0;
  for (int n = 0; n < 8; n++) {
    const int away = (n & 1 ? 1 : -1) * (n & 4 ? 6 : 2), x = n & 2 ? 0 : away, y = away - x;
    if (b->i + x < 0 || b->i + x >= grid->nx || b->j + y < 0 || b->j + y >= grid->ny)
      continue;
    const points low = point_at(b, x - 0.5, y - 0.5), high = point_at(b, x + 0.5, y + 0.5);
    const double least = least_size(bounds_of(&b->ctx->parameters.formulas, b->code, &low, &high));
    most = isfinite(least) ? fmax(most, least) : most;
  }
  return most;
}

// Whether the box can add too little to the whole integral to be worth halving. Bounds may be
// infinite only because they follow a branch beyond its edge, and then the corners stand for them.
INLINE bool is_slight(formula_in_box *b, const variation *v) {
  const double area = b->size[0] * b->size[1];
  double change = v->range.high - v->range.low;
  b->nearby = isnan(b->nearby) ? size_nearby(b) : b->nearby;
  if (isinf(change) && v->edges && area < 0.1) {
    change = 0;
    for (int n = 0; n < 4; n++) {
      const box_line border = {0, n < 2 ? -0.5 : 0.5};
      change = fmax(change, fabs(value_on(b, b->code, border, n % 2 - 0.5)));
    }
  }
  return change * area < SLIGHT_SHARE * b->nearby;
}

// Adds the box's integral, or else returns the axes along which to halve it.
INLINE int add_box_or_halve(formula_in_box *b, const variation *v, double faint, double least_box,
                            double *sum) {
  const int corners = corners_in_gas(b);
  if (corners == 0)
    return 0;
  if (is_fixed(v->range) && (corners == 4 || fixed_value(v->range) == 0)) {
    *sum += fixed_value(v->range) * b->size[0] * b->size[1] * (1 + b->per_radius * b->middle[1]);
    b->highest = fmax(b->highest, fabs(fixed_value(v->range)));
    return 0;
  }
  const bool is_faint = v->range.high - v->range.low <= faint;
  const int may_halve = (b->size[0] > least_box) * ALONG_X | (b->size[1] > least_box) * ALONG_Y;
  const bool is_rough = !is_smooth(*v, slight_bend(v)) && !is_blunt_cusp(v);
  const int axes = may_halve & ((is_rough && !is_faint && !is_slight(b, v) ? steep_axes(*v) : 0) |
                                v->edges / CURVED_ALONG_X);
  if (axes && !is_faint)
    return axes;
  bool is_sure = may_halve != 0;
  const double own = is_faint ? integral_in_box(b, 0, 1, 1, &is_sure)
                              : integral_in_box(b, v->edges % CURVED_ALONG_X, order_along(b, v, 0),
                                                order_along(b, v, 1), &is_sure);
  if (!is_sure && may_halve)
    return may_halve;
  *sum += own;
  b->has_faint_box |= is_faint;
  return 0;
}

// Into or out of a half or a quarter of the box. `which` has the axes along which that is the
// upper.
INLINE void move_box(formula_in_box *b, int axes, int which, bool inward) {
  UNROLL for (int axis = 0; axis < 2; axis++) {
    if (!(axes >> axis & 1))
      continue;
    const double half = inward ? 0.5 * b->size[axis] : b->size[axis];
    b->middle[axis] += ((which >> axis & 1) == inward ? 0.5 : -0.5) * half;
    b->size[axis] = inward ? half : 2 * half;
  }
}

// Depth first. `path` has four bits for each halving: its axes, and which part it is in. Returns
// false if there are too many boxes. A NaN for `faint` is set from the bounds on the whole cell.
INLINE bool sum_boxes(formula_in_box *b, double *faint, double least_box, double *sum) {
  uint64_t path = 0;
  b->middle[0] = b->middle[1] = b->highest = *sum = 0;
  b->size[0] = b->size[1] = 1;
  b->has_faint_box = false;
  for (int boxes = 0; boxes < MOST_BOXES_IN_CELL; boxes++) {
    const variation v = variation_in_box(b);
    const double change = v.range.high - v.range.low;
    *faint = !isnan(*faint) ? *faint : isfinite(change) ? FAINT_CHANGE * change : 0;
    int axes = add_box_or_halve(b, &v, *faint, least_box, sum), which = 0;
    for (; axes == 0; path >>= 4) {
      if (path == 0)
        return true;
      const int above = (int)(path >> 2 & 3), done = (int)(path & 3);
      move_box(b, above, done, false);
      which = (done - above) & above;
      axes = which ? above : 0;
    }
    path = path << 4 | (uint64_t)(axes << 2 | which);
    move_box(b, axes, which, true);
  }
  return false;
}

// It starts again with larger boxes if there are too many, and with a lower `faint` if the bounds
// prove loose. Neither depends on the order of the boxes, so mirrored cells agree.
OUT_OF_LINE double mean_in_cell(const context *ctx, span code, int i, int j,
                                const straight_wall *cut, double time) {
  const mesh *grid = &ctx->patch.grid;
  const block own = {i, j, 1, 1};
  double sum;
  if (cut && is_uniform_in(ctx, code, own, time, &sum))
    return sum;
  const double per_radius =
      TERMS(ctx).is_axisymmetric ? size_in_domain(grid, 1, j) / cell_y(grid, j, 0) : 0;
  formula_in_box b = {ctx, code, i, j, time, per_radius, cut};
  b.nearby = NAN;
  double faint = NAN, least_box = LEAST_BOX;
  for (bool trusts_bounds = true;;) {
    if (!sum_boxes(&b, &faint, least_box, &sum)) {
      least_box *= 4;
    } else if (trusts_bounds && faint > 10 * FAINT_CHANGE * b.highest && b.has_faint_box) {
      faint = FAINT_CHANGE * b.highest;
      trusts_bounds = false;
    } else {
      return cut ? sum / cut->volume : sum;
    }
  }
}

#endif
