// A formula's integral over a box within a cell, where formula/bends.h has shown it to be smooth
// between gentle edges. Those are found along lines, in strips between the places where they meet
// the box's sides (after Saye 2015). It works in one lane.
#ifndef FLOWINIT_FORMULA_BOX_INTEGRAL_H
#define FLOWINIT_FORMULA_BOX_INTEGRAL_H

#include "formula/bends.h"

// Places and sizes are in cells, from the centre of cell (i, j) of the whole grid.
typedef struct {
  const context *ctx;
  span code;
  int i, j;
  double time, per_radius;  // dy over the centre's radius in axisymmetry, or else 0
  const straight_wall *cut; // which bounds the integral, or NULL
  double middle[2], size[2];
  double highest; // of the sizes of the values that were summed
  bool has_faint_box;
  double nearby; // at most the mean size in some cell near this one, or NaN until it is needed
} formula_in_box;

#define ROOT_TOLERANCE 1e-8 // of the stretch that is searched
#define CLEAR_OF_ROOT 1e-6  // of the same, so that its ends are on its own side of any jump
#define CLEAR_OF_END 0.998  // of a strip, for the same
#define NARROW_STRIP 1e-3   // of the box: the ends of a narrower one are not clear of the roots
enum { MOST_CUTS = 8, MOST_ROOT_STEPS = 8, BY_WALL = 255 };

INLINE points point_at(const formula_in_box *b, double x, double y) {
  const mesh *grid = &b->ctx->patch.grid;
  const points at = {{cell_x(grid, b->i, x)}, cell_y(grid, b->j, y), b->time, b->i, 0, b->j};
  return at;
}

// A line across the box, on which places run from -1/2 to 1/2. So does its own, across it.
typedef struct {
  int axis;
  double place;
} box_line;

INLINE double place_on(const formula_in_box *b, box_line l, double along, int axis) {
  return b->middle[axis] + (axis == l.axis ? along : l.place) * b->size[axis];
}

// Positive in the body.
INLINE double depth_on(const formula_in_box *b, box_line l, double along) {
  return !b->cut ? -1
                 : b->cut->normal[0] * (place_on(b, l, along, 0) - b->cut->place[0]) +
                       b->cut->normal[1] * (place_on(b, l, along, 1) - b->cut->place[1]);
}

INLINE int corners_in_gas(const formula_in_box *b) {
  int count = 0;
  for (int n = 0; n < 4; n++) {
    const box_line border = {0, n < 2 ? -0.5 : 0.5};
    count += depth_on(b, border, n % 2 - 0.5) < 0;
  }
  return count;
}

OUT_OF_LINE double value_on(const formula_in_box *b, span code, box_line l, double along) {
  const points at = point_at(b, place_on(b, l, along, 0), place_on(b, l, along, 1));
  double value;
  evaluate(&b->ctx->parameters.formulas, code, &at, &value);
  return value;
}

// Of the switch at instruction n. Its edges are where that passes 0, or a whole number for steps.
OUT_OF_LINE double level_on(const formula_in_box *b, int n, box_line l, double along) {
  const program *formulas = &b->ctx->parameters.formulas;
  const instruction *own = formulas->code + n;
  const span last = expression_before(formulas->code, n);
  double left = value_on(b, last, l, along), right = left;
  if (own->op == OP_ABS || own->op == OP_FLOOR)
    return left;
  if (own->operand == OPERAND_STACK) {
    left = value_on(b, expression_before(formulas->code, last.first), l, along);
  } else {
    const points at = point_at(b, place_on(b, l, along, 0), place_on(b, l, along, 1));
    right = bounds_of_operand(formulas, own, &at, &at).low;
  }
  return own->op == OP_MOD ? left / right : left - right;
}

// By false position, with the Anderson-Bjorck weights. NaN if the ends are on the same side.
INLINE double edge_between(const formula_in_box *b, int n, box_line l, double from, double to) {
  const double margin = CLEAR_OF_ROOT * (to - from);
  double ends[2] = {from + margin, to - margin}, root = NAN;
  double low = level_on(b, n, l, ends[0]), high = level_on(b, n, l, ends[1]);
  const double edge =
      has_steps(b->ctx->parameters.formulas.code[n].op) ? floor(fmax(low, high)) : 0;
  low -= edge;
  high -= edge;
  const double close = ROOT_TOLERANCE * fabs(high - low);
  for (int k = 0; k < MOST_ROOT_STEPS && ((low < 0 && high > 0) || (low > 0 && high < 0)); k++) {
    root = (ends[0] * high - ends[1] * low) / (high - low);
    const double level = level_on(b, n, l, root) - edge;
    if (!(fabs(level) > close))
      break;
    const bool moves_low = (level < 0) == (low < 0);
    const double left = 1 - level / (moves_low ? low : high), weight = left > 0 ? left : 0.5;
    ends[0] = moves_low ? root : ends[0];
    ends[1] = moves_low ? ends[1] : root;
    low = moves_low ? level : low * weight;
    high = moves_low ? high * weight : level;
  }
  return root;
}

INLINE bool is_open_switch(const formula_in_box *b, unsigned edges, int n) {
  const opcode op = b->ctx->parameters.formulas.code[n].op;
  return edges & edge_of(n - b->code.first) &&
         (is_comparison(op) || is_clip(op) || has_steps(op) || op == OP_ABS);
}

// A line's ends and the edges between, in order.
typedef struct {
  double at[MOST_CUTS + 2];
  unsigned char by[MOST_CUTS + 2]; // the low bits of each switch's place in the code
  int count;
} cut_line;

// Of the stretch that ends at cut k.
INLINE bool is_in_gas(const formula_in_box *b, box_line l, const cut_line *cuts, int k) {
  return depth_on(b, l, 0.5 * (cuts->at[k - 1] + cuts->at[k])) < 0;
}

// The code has a switch after those that it reads, so their cuts leave its level smooth.
OUT_OF_LINE void cut_at_edges(const formula_in_box *b, unsigned edges, box_line l, cut_line *cuts) {
  cuts->at[0] = -0.5;
  cuts->at[1] = 0.5;
  cuts->by[0] = cuts->by[1] = 0;
  cuts->count = 2;
  const double first = depth_on(b, l, -0.5), last = depth_on(b, l, 0.5);
  if (first * last < 0) {
    cuts->at[cuts->count++] = 0.5;
    cuts->at[1] = 0.5 * (first + last) / (first - last);
    cuts->by[1] = BY_WALL;
    cuts->by[2] = 0;
  }
  for (int n = b->code.first; edges && n < b->code.first + b->code.count; n++)
    for (int k = is_open_switch(b, edges, n) ? cuts->count - 1 : 0; k > 0; k--) {
      if (!is_in_gas(b, l, cuts, k))
        continue;
      const double root = edge_between(b, n, l, cuts->at[k - 1], cuts->at[k]);
      if (isnan(root) || cuts->count == MOST_CUTS + 2)
        continue;
      for (int later = cuts->count++; later > k; later--) {
        cuts->at[later] = cuts->at[later - 1];
        cuts->by[later] = cuts->by[later - 1];
      }
      cuts->at[k] = root;
      cuts->by[k] = (unsigned char)(n - b->code.first);
    }
}

// Point n of Gauss's rule with this order's number of points, on [-1/2, 1/2]. Lobatto's has one
// more for the same accuracy, and has the ends among them.
INLINE double rule_point(int order, bool has_ends, int n, double *weight) {
  const int count = order + has_ends, from_middle = 2 * n - (count - 1);
  const bool is_outer = n == 0 || n == count - 1;
  *weight = count <= 2   ? 1.0 / count
            : count == 4 ? (is_outer ? 1.0 : 5.0) / 12
            : has_ends   ? (is_outer ? 1.0 : 4.0) / 6
                         : (is_outer ? 5.0 : 8.0) / 18;
  return from_middle == 0 ? 0
                          : copysign(has_ends ? (is_outer ? 0.5 * CLEAR_OF_END : 0.2236067977499790)
                                     : count == 2 ? 0.2886751345948129
                                                  : 0.3872983346207417,
                                     (double)from_middle);
}

INLINE double mean_along(formula_in_box *b, box_line l, const cut_line *cuts, int order) {
  double sum = 0, weight;
  for (int k = 1; k < cuts->count; k++)
    for (int n = is_in_gas(b, l, cuts, k) ? 0 : order; n < order; n++) {
      const double length = cuts->at[k] - cuts->at[k - 1];
      const double along =
          0.5 * (cuts->at[k - 1] + cuts->at[k]) + rule_point(order, false, n, &weight) * length;
      const double value = value_on(b, b->code, l, along);
      b->highest = fmax(b->highest, fabs(value));
      sum += weight * length * (1 + b->per_radius * place_on(b, l, along, 1)) * value;
    }
  return sum;
}

// The axis that crosses the first edge the more squarely. The margin keeps rounding from deciding
// on a diagonal. The corners' mean lies an eighth of the bend above the middle.
INLINE int axis_across(const formula_in_box *b, unsigned edges, bool *is_gentle) {
  int n = b->code.first;
  while (!is_open_switch(b, edges, n))
    n++;
  const box_line below = {0, -0.5}, middle = {0, 0}, above = {0, 0.5};
  const double first = level_on(b, n, below, -0.5), last = level_on(b, n, above, 0.5),
               right = level_on(b, n, below, 0.5), left = level_on(b, n, above, -0.5);
  const double rising = last - first, falling = right - left;
  *is_gentle = !(edges & MAY_CURVE) ||
               fabs(2 * ((first + last) + (right + left)) - 8 * level_on(b, n, middle, 0)) <=
                   GENTLE_BEND * fmax(fabs(rising), fabs(falling));
  return fabs(rising - falling) > 1.01 * fabs(rising + falling);
}

// With rules of these orders along x and y. If `is_sure` is set, it is cleared for a box that needs
// halving after all: its edge curves, or the lines of a strip differ in their cuts, as they do
// where edges meet and may enclose a speck.
OUT_OF_LINE double integral_in_box(formula_in_box *b, unsigned edges, int order_x, int order_y,
                                   bool *is_sure) {
  const unsigned switches = edges % MAY_CURVE;
  const bool has_wall = corners_in_gas(b) < 4,
             are_several = has_wall ? switches : switches & (switches - 1);
  bool is_gentle = true;
  const int axis = switches ? axis_across(b, edges, &is_gentle)
                            : has_wall && fabs(b->cut->normal[1]) > fabs(b->cut->normal[0]);
  if (*is_sure && (!is_gentle || (are_several && edges & MAY_CURVE))) {
    *is_sure = false;
    return 0;
  }
  const int own = axis ? order_y : order_x, other = axis ? order_x : order_y,
            along = has_wall && own < 2 ? 2 : own,
            across = (switches || has_wall) && other < 2 ? 2 : other;
  cut_line sides[2], cuts;
  for (int n = 0; n < 2; n++) {
    const box_line border = {!axis, (n - 0.5) * (1 - CLEAR_OF_ROOT)};
    cut_at_edges(b, edges, border, &sides[n]);
  }
  double sum = 0, from = -0.5, weight;
  for (int low = 1, high = 1; low < sides[0].count && high < sides[1].count;) {
    const double to = fmin(sides[0].at[low], sides[1].at[high]);
    uint64_t first_pattern = 0;
    for (int n = 0; n < across + are_several; n++) {
      const box_line l = {axis, 0.5 * (from + to) +
                                    rule_point(across, are_several, n, &weight) * (to - from)};
      cut_at_edges(b, edges, l, &cuts);
      sum += weight * (to - from) * mean_along(b, l, &cuts, along);
      uint64_t pattern = 0;
      for (int k = 1; k < cuts.count - 1; k++)
        pattern = pattern << 8 | cuts.by[k];
      first_pattern = n == 0 ? pattern : first_pattern;
      if (are_several && to - from > NARROW_STRIP &&
          (pattern != first_pattern || cuts.count == MOST_CUTS + 2))
        *is_sure = false;
    }
    low += sides[0].at[low] == to;
    high += sides[1].at[high] == to;
    from = to;
  }
  return sum * b->size[0] * b->size[1];
}

#endif
