// A mean differs from the centre's value by (f_xx + f_yy) / 24, in units of the cell. Over a smooth
// profile those differences cancel, so taking the means of only its worst cells is worse than
// taking none. A formula therefore lists every cell that differs by TOLERANCE, or else none at all:
// none if no edge crosses it, no cell differs by much, and the differences do cancel.
// An initial region keeps more of its centres: each of its pieces is judged alone, and only by
// the sum of its differences.
#include "cell_means.h"

#include <stdlib.h>

#include "base/sums.h"
#include "formula/bends.h"
#include "gas_parts.h"

static const double TOLERANCE = 1e-3;  // of a cell's size, or of the mean size if that is more
static const double RESOLVED = 0.05;   // of the formula's height, for a difference that may cancel
static const double NARROW = 3.7e-3;   // of a piece's integral, for the sum of its differences
static const double NEGLIGIBLE = 1e-7; // of the range in a cell
static const double LOOSE_BOUND = 100; // over the samples, which then stand for that range
static const double SLIGHT = 1e-2;     // of an ample integral, for a change times its area

// Every cell may do the least. Those that need more then share the grid's, up to the most for each.
enum { WORK_IN_GRID = 1 << 23, LEAST_WORK = 1 << 12, MOST_WORK = 1 << 18 };
enum { SAMPLES = 1024, OUTLYING_SAMPLES = 8, CELLS_FOR_THREADS = 16, RECENT_TALLIES = 4 };

// One cell

typedef struct {
  gas_cell gas;
  span code;
  extent within;     // beyond which it is 0; or none, for a source's factor
  double background; // which a clipped charge stands on, or 0
  edge_bits bits;
  double negligible; // as a change within the cell
  double ample;      // a mean that would give the whole integral, if all that are taken had it
  int most_work;
  double highest; // of the sizes that were sampled in it
} averaging;

typedef struct {
  cell_mean mean;
  double centre;
  bool is_crossed, is_settled;
  uint64_t branch; // of its piece, if it is not
} candidate;

static box_value bound_in(const averaging *a, formula_box box) {
  box.abs_is_clip |= !a->within.bound;
  const box_value found = bound_formula(&a->gas.problem->program, a->code, &box);
  return a->within.bound
             ? chosen_by(a->within.bound(a->within.owner, box), found, (box_value){only(0)})
             : found;
}

// A faint charge must be right as well as the gas that it is added to.
static bounds size_in(const averaging *a, bounds range) {
  const bounds own = size_of(range),
               excess = size_of(applied(OP_SUBTRACT, range, only(a->background)));
  return (bounds){fmin(own.low, excess.low), fmin(own.high, excess.high)};
}

static double size_at(const averaging *a, double value) {
  return fmin(fabs(value), fabs(value - a->background));
}

static formula_box box_at(const averaging *a, const double place[2]) {
  return box_in_cell(&a->gas, &(cell_box){{{place[0], place[0]}, {place[1], place[1]}}});
}

static branching look_at_formula(void *owner, formula_box box) {
  box.bits = &((averaging *)owner)->bits;
  return bound_in(owner, box).branching;
}

static variation variation_in(const averaging *a, formula_box box, double wide, double high) {
  const problem *p = a->gas.problem;
  const points low = {{box.x[0]}, box.y[0], .i = box.i, .j = box.j},
               top = {{box.x[1]}, box.y[1], .i = box.i + !box.is_in_cell, .j = box.j};
  return variation_of(&p->program, a->code, &low, &top, wide * p->mesh.dx, high * p->mesh.dy,
                      INFINITY);
}

static double value_in_cell(const averaging *a, const double place[2]) {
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

static int by_value(const void *first, const void *second) {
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

static const cut_cell *cut_at(const averaging *a, int i, int j) {
  return a->gas.geometry ? cut_cell_in(a->gas.geometry, i, j) : NULL;
}

static bool is_solid_at(const averaging *a, int i, int j) {
  return a->gas.geometry && is_solid_cell(a->gas.geometry, i, j);
}

// A straight wall leaves a cell more gas or less than the body does. The value that prevails round
// the cell fills the difference, so that a speck or a thin layer keeps its own integral.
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
  const cut_cell *cut = cut_at(a, a->gas.i, a->gas.j);
  if (!isfinite(mean) || (!cut && a->gas.bodies.count == 0))
    return mean;
  mean += (1 - volume / (cut ? cut->volume : 1)) * (median_around(a, mean) - mean);
  return fmin(fmax(mean, least), most);
}

// A region's state is taken at the centroid of a cut cell's gas.
static const double *centre_of(const averaging *a) {
  static const double middle[2];
  const cut_cell *cut = a->within.bound ? cut_at(a, a->gas.i, a->gas.j) : NULL;
  return cut ? cut->centroid : middle;
}

static candidate take_mean(averaging *a, int i, int j) {
  a->gas.i = i;
  a->gas.j = j;
  a->bits.count = 0;
  a->bits.clips = 0;
  const box_value whole = bound_in(a, box_over_cells(&a->gas, (block){i, j, 1, 1}));
  const double change = whole.range.high - whole.range.low, centre = value_in_cell(a, centre_of(a));
  candidate c = {{i, j, centre}, centre, .is_settled = true};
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

// The whole grid

// Some or all of a piece.
typedef struct {
  uint64_t branch;
  double total, net; // the integral of its size, and the sum of its uncrossed cells' differences
} tally;

typedef struct {
  averaging own;
  block all;            // one row or column stands for the rest, if they are alike
  double level;         // at most the formula's mean size
  double total, height; // at most the integral of its size, in cells, and its greatest mean
  LIST_OF(candidate) found;
  LIST_OF(tally) tallies;
} search;

static double cells_of(block cells) { return (double)cells.width * cells.height; }

// Of a block's cells, over that of the search's mean cell.
static double weight_of(const search *s, block cells) {
  const problem *p = s->own.gas.problem;
  if (p->grid.geometry != AXISYMMETRIC)
    return 1;
  return cell_y(&p->mesh, cells.j, 0.5 * (cells.height - 1)) /
         cell_y(&p->mesh, s->all.j, 0.5 * (s->all.height - 1));
}

static double volume_of(const search *s, cell_mean c) {
  const cut_cell *cut = cut_at(&s->own, c.i, c.j);
  return weight_of(s, (block){c.i, c.j, 1, 1}) * (cut ? cut->volume : 1);
}

// At a place in a block, from 0 to 1 along each side. This moves the search to that cell.
static double value_in_block(search *s, block cells, double across, double up) {
  const double x = across * cells.width, y = up * cells.height;
  s->own.gas.i = cells.i + (int)x;
  s->own.gas.j = cells.j + (int)y;
  return value_in_cell(&s->own, (double[]){x - (int)x - 0.5, y - (int)y - 0.5});
}

// At points of a sequence that no pattern of the grid lines up with. For a region each comes with
// its mirror images, so that two regions that mirror each other are judged alike.
static double sample_of(search *s, int n) {
  const int images = s->own.within.bound ? 8 : 1, point = n / images, image = n % images;
  double place[] = {fmod((point + 0.5) * 0.7548776662466927, 1),
                    fmod((point + 0.5) * 0.5698402909980532, 1)};
  for (int axis = 0; axis < 2; axis++)
    place[axis] = image >> axis & 1 ? 1 - place[axis] : place[axis];
  return value_in_block(s, s->all, place[image / 4], place[1 - image / 4]);
}

// A few samples may have hit a peak that is far narrower than what they stand for.
static double sampled_level(search *s) {
  double sizes[SAMPLES], sum = 0;
  for (int n = 0; n < SAMPLES; n++) {
    const double size = size_at(&s->own, sample_of(s, n));
    const cell_mean at = {s->own.gas.i, s->own.gas.j};
    sizes[n] = isfinite(size) && !is_solid_at(&s->own, at.i, at.j) ? size * volume_of(s, at) : 0;
  }
  qsort(sizes, SAMPLES, sizeof *sizes, by_value);
  for (int n = 0; n < SAMPLES - OUTLYING_SAMPLES; n++)
    sum += sizes[n];
  return sum / SAMPLES;
}

// What the cell with the highest bound adds to the mean size. It tells where a spot's tail ends.
static double level_of_peak(search *s) {
  block cells = s->all;
  while (cells_of(cells) > 1) {
    double ceilings[2];
    for (int n = 0; n < 2; n++)
      ceilings[n] =
          size_in(&s->own, bound_in(&s->own, box_over_cells(&s->own.gas, half_of(cells, n))).range)
              .high;
    cells = half_of(cells, ceilings[1] > ceilings[0]);
  }
  if (is_solid_at(&s->own, cells.i, cells.j))
    return 0;
  s->own.ample = s->level;
  s->own.most_work = MOST_WORK;
  const cell_mean peak = take_mean(&s->own, cells.i, cells.j).mean;
  return isfinite(peak.value) ? size_at(&s->own, peak.value) * volume_of(s, peak) / cells_of(s->all)
                              : 0;
}

// The most that a whole cell's mean differs from its centre's value, where no edge crosses.
static double difference_in(const search *s, block cells, variation v) {
  const problem *p = s->own.gas.problem;
  const double per_radius =
      p->grid.geometry == AXISYMMETRIC ? p->mesh.dy / cell_y(&p->mesh, cells.j, 0) : 0;
  return fmin(v.bend / 24 + v.slope[1] * per_radius / 12, v.range.high - v.range.low);
}

// Whether bounds alone show that the differences cancel, but for a little at the sides and walls.
// That spares a formula of short waves a visit to every cell.
static bool is_resolved(const search *s, block cells, double size) {
  formula_box box = box_over_cells(&s->own.gas, cells);
  box.abs_is_clip = true;
  const variation v = variation_in(&s->own, box, 1, 1);
  const double walls = s->own.gas.geometry ? s->own.gas.geometry->grid.count : 0;
  const double left = (v.slope[0] / cells.width + 2 * v.slope[1] / cells.height) / 12 +
                      (v.slope[0] + v.slope[1]) / 8 * walls / cells_of(cells);
  return !bound_in(&s->own, box).branching.edges && !v.range.may_be_nan &&
         v.bend / 24 <= RESOLVED * size && left <= TOLERANCE * size;
}

static void add_candidate(search *s, int i, int j) {
  candidate *items = with_room_for_more(s->found.items, s->found.count, sizeof *items);
  s->own.gas.parts.is_out_of_memory |= !items;
  if (items) {
    s->found.items = items;
    items[s->found.count++] = (candidate){{i, j}};
  }
}

// All but the cut cells.
static void add_candidates(search *s, block cells) {
  const formula_box box = box_over_cells(&s->own.gas, cells);
  const box_value found = bound_in(&s->own, box);
  if (is_empty(found.range) || s->own.gas.parts.is_out_of_memory)
    return;
  const bool is_gas = !is_solid_at(&s->own, cells.i + cells.width / 2, cells.j + cells.height / 2);
  const double least = least_size(found.range);
  if (!found.branching.edges && !found.range.may_be_nan &&
      difference_in(s, cells, variation_in(&s->own, box, 1, 1)) <=
          TOLERANCE * fmax(least, s->level)) {
    s->total += is_gas ? least * cells_of(cells) * weight_of(s, cells) : 0;
    s->height = fmax(s->height, is_gas ? least : 0);
  } else if (cells_of(cells) > 1) {
    add_candidates(s, half_of(cells, 0));
    add_candidates(s, half_of(cells, 1));
  } else if (is_gas && !cut_at(&s->own, cells.i, cells.j)) {
    add_candidate(s, cells.i, cells.j);
  }
}

static void add_cut_cells(search *s) {
  const cut_grid *grid = &s->own.gas.geometry->grid;
  for (const cut_cell *c = grid->cells; c < grid->cells + grid->count; c++)
    if (cut_at(&s->own, c->i, c->j))
      add_candidate(s, c->i, c->j);
}

static void take_unsettled_means(search *s, int threads) {
  bool had_memory = true;
  candidate *const items = s->found.items;
  const int count = s->found.count;
#pragma omp parallel num_threads(threads) if (count > CELLS_FOR_THREADS) reduction(&& : had_memory)
  {
    averaging a = s->own;
    a.gas.parts = (cell_parts){0};
#pragma omp for schedule(dynamic, 4)
    for (int n = 0; n < count; n++)
      if (!items[n].is_settled)
        items[n] = take_mean(&a, items[n].mean.i, items[n].mean.j);
    had_memory = !a.gas.parts.is_out_of_memory;
    free_parts(&a.gas.parts);
  }
  s->own.gas.parts.is_out_of_memory |= !had_memory;
}

static void take_means(search *s, int threads) {
  s->own.ample = fmax(s->total, s->level * cells_of(s->all)) / (s->found.count + 1);
  s->own.most_work = LEAST_WORK;
  take_unsettled_means(s, threads);
  int unsettled = 0;
  for (int n = 0; n < s->found.count; n++)
    unsettled += !s->found.items[n].is_settled;
  s->own.most_work = unsettled > 0 ? least_int(WORK_IN_GRID / unsettled, MOST_WORK) : 0;
  if (s->own.most_work > LEAST_WORK)
    take_unsettled_means(s, threads);
}

// Keeps the candidates that are to be listed.
static void choose_means(search *s) {
  double worst = 0, net = 0;
  bool needs_means = false;
  int kept = 0;
  for (int n = 0; n < s->found.count; n++) {
    const candidate c = s->found.items[n];
    const double difference = c.mean.value - c.centre, size = fabs(c.mean.value);
    needs_means |= c.is_crossed || !isfinite(difference);
    worst = fmax(worst, fabs(difference));
    net += difference * volume_of(s, c.mean);
    s->total += size * volume_of(s, c.mean);
    s->height = fmax(s->height, size);
    if (c.is_crossed || !isfinite(difference) ||
        fabs(difference) > TOLERANCE * fmax(size, s->level))
      s->found.items[kept++] = c;
  }
  needs_means |= worst > RESOLVED * s->height ||
                 fabs(net) > TOLERANCE * fmax(s->total, s->level * cells_of(s->all));
  s->found.count = needs_means ? kept : 0;
}

static int by_place(const void *first, const void *second) {
  const cell_mean *a = first, *b = second;
  return a->j != b->j ? a->j - b->j : a->i - b->i;
}

// Those of the block's cells that each stands for. Returns false for lack of memory.
static bool list_means(const search *s, block cells, mean_list *list) {
  for (int n = 0; n < s->found.count; n++) {
    const cell_mean c = s->found.items[n].mean;
    const block same = {s->all.width > 1 ? c.i : cells.i, s->all.height > 1 ? c.j : cells.j,
                        s->all.width > 1 ? 1 : cells.width, s->all.height > 1 ? 1 : cells.height};
    if (same.i < cells.i || same.i >= cells.i + cells.width || same.j < cells.j ||
        same.j >= cells.j + cells.height)
      continue;
    for (int k = 0; k < same.width * same.height; k++) {
      cell_mean *items = with_room_for_more(list->items, list->count, sizeof *items);
      if (!items)
        return false;
      list->items = items;
      items[list->count++] = (cell_mean){same.i + k % same.width, same.j + k / same.width, c.value};
    }
  }
  if (list->count > 0)
    qsort(list->items, (size_t)list->count, sizeof *list->items, by_place);
  return true;
}

void find_cell_means(const problem *p, const body_geometry *geometry, span code, block cells,
                     int threads, mean_list *list, report *r) {
  *list = (mean_list){0};
  const bool along_x = uses_operand(p, code, OPERAND_X), along_y = uses_operand(p, code, OPERAND_Y);
  if (!along_x && !along_y)
    return;
  geometry = geometry && geometry->pool ? geometry : NULL;
  const bool cells_differ = geometry || uses_operand(p, code, OPERAND_RANDOM);
  search s = {
      {{p, geometry, look_at_formula, finest_part(&p->mesh)}, code, .bits.formulas = &p->program},
      {0, 0, along_x || cells_differ ? p->mesh.nx : 1, along_y || cells_differ ? p->mesh.ny : 1}};
  s.level = sampled_level(&s);
  if (is_resolved(&s, s.all, s.level))
    return;
  s.level = fmax(s.level, level_of_peak(&s));
  add_candidates(&s, s.all);
  if (geometry)
    add_cut_cells(&s);
  take_means(&s, threads);
  choose_means(&s);
  if (s.own.gas.parts.is_out_of_memory || !list_means(&s, cells, list))
    fail(r, "cannot allocate memory for the means of a formula over its cells");
  free(s.found.items);
  free_parts(&s.own.gas.parts);
}

// The pieces of a region

// Its commonest value but 0, if it has that over a tenth of the grid.
static double background_of(search *s) {
  double values[SAMPLES], found = 0;
  int count = 0, most = SAMPLES / 10;
  for (int n = 0; n < SAMPLES; n++)
    count += isfinite(values[count] = sample_of(s, n)) && values[count] != 0;
  qsort(values, (size_t)count, sizeof *values, by_value);
  for (int first = 0; first + most < count; first++)
    for (; first + most < count && values[first + most] == values[first]; most++)
      found = values[first];
  return found;
}

// Neighbours are mostly of the same few pieces, which keeps the list short.
static void add_tally(search *s, tally next) {
  for (int n = s->tallies.count; n-- > 0 && n >= s->tallies.count - RECENT_TALLIES;)
    if (s->tallies.items[n].branch == next.branch) {
      s->tallies.items[n].total += next.total;
      s->tallies.items[n].net += next.net;
      return;
    }
  tally *items = with_room_for_more(s->tallies.items, s->tallies.count, sizeof *items);
  s->own.gas.parts.is_out_of_memory |= !items;
  if (items) {
    s->tallies.items = items;
    items[s->tallies.count++] = next;
  }
}

// Of a block with no narrow profile, by Gauss's two points along each side.
static double amount_in(search *s, block cells) {
  const double nodes[] = {0.21132486540518713, 0.7886751345948129};
  double sum = 0;
  for (int n = 0; n < 4; n++) {
    const double size = size_at(&s->own, value_in_block(s, cells, nodes[n % 2], nodes[n / 2]));
    const cell_mean at = {s->own.gas.i, s->own.gas.j};
    sum += isfinite(size) && !is_solid_at(&s->own, at.i, at.j) ? size * volume_of(s, at) : 0;
  }
  return sum / 4 * cells_of(cells);
}

// Tallies a cell whose samples show it to be crossed, and returns whether they do. That spares the
// cost of its parts. The points are Lobatto's, moved in from an edge that may run along a face.
static bool tally_if_crossed(search *s, int i, int j) {
  const double nodes[] = {-0.499, -0.2236, 0.2236, 0.499}, twelfths[] = {1, 5, 5, 1};
  averaging *a = &s->own;
  tally samples[16];
  bool is_crossed = false;
  a->gas.i = i;
  a->gas.j = j;
  for (int n = 0; n < 16; n++) {
    const box_value found = bound_in(a, box_at(a, (double[]){nodes[n % 4], nodes[n / 4]}));
    const double size = size_at(a, found.range.low) * twelfths[n % 4] * twelfths[n / 4] / 144;
    samples[n] = (tally){found.branching.branch,
                         isfinite(size) ? size * volume_of(s, (cell_mean){i, j}) : 0};
    is_crossed |= samples[n].branch != samples[0].branch;
  }
  for (int n = 0; n < 16 && is_crossed; n++)
    add_tally(s, samples[n]);
  return is_crossed;
}

// Whether every cell that proves uncrossed differs by little. An `abs` may still kink it.
static bool differs_little(const search *s, block cells, variation v, double size) {
  const double kink = v.edges ? (v.slope[0] + v.slope[1]) / 4 : 0;
  return difference_in(s, cells, v) + kink <= TOLERANCE * size;
}

// Whether it has too many steps in a cell for them to be edges.
static bool is_noise(const search *s, formula_box box, variation v) {
  box.abs_is_clip = true;
  return v.edges && v.slope[0] + v.slope[1] > 0.5 * MOST_STEPS * (v.range.high - v.range.low) &&
         !bound_in(&s->own, box).branching.edges;
}

// An odd block's middle row and column are parts of their own, so that mirrored cells are always
// in mirrored blocks.
static block ninth_of(block cells, int n) {
  const int wide = cells.width / 2, high = cells.height / 2;
  const int x[] = {0, wide, cells.width - wide, cells.width},
            y[] = {0, high, cells.height - high, cells.height};
  return (block){cells.i + x[n % 3], cells.j + y[n / 3], x[n % 3 + 1] - x[n % 3],
                 y[n / 3 + 1] - y[n / 3]};
}

// Tallies the blocks whose centres are right, and makes candidates of the other cells.
static void survey_pieces(search *s, block cells) {
  const formula_box box = box_over_cells(&s->own.gas, cells);
  const box_value found = bound_in(&s->own, box);
  if (is_fixed(found.range) || s->own.gas.parts.is_out_of_memory)
    return;
  const variation v = variation_in(&s->own, box, 1, 1);
  const double size = fmax(size_in(&s->own, found.range).low, s->level);
  const bool is_right = differs_little(s, cells, v, size);
  if (!found.branching.edges && (is_right || is_resolved(s, cells, size))) {
    add_tally(s, (tally){found.branching.branch, amount_in(s, cells)});
  } else if (cells_of(cells) > 1) {
    for (int n = 0; n < 9; n++)
      if (cells_of(ninth_of(cells, n)) > 0)
        survey_pieces(s, ninth_of(cells, n));
  } else if (!is_right && !is_solid_at(&s->own, cells.i, cells.j) && !is_noise(s, box, v) &&
             !(found.branching.edges && tally_if_crossed(s, cells.i, cells.j))) {
    add_candidate(s, cells.i, cells.j);
  }
}

static int by_branch(const void *first, const void *second) {
  const tally *a = first, *b = second;
  return (a->branch > b->branch) - (a->branch < b->branch);
}

// Leaves one tally for each piece, in order.
static void sum_tallies(search *s) {
  for (const candidate *c = s->found.items; c < s->found.items + s->found.count; c++)
    if (!c->is_crossed)
      add_tally(s, (tally){c->branch, size_at(&s->own, c->mean.value) * volume_of(s, c->mean),
                           (c->mean.value - c->centre) * volume_of(s, c->mean)});
  tally *items = s->tallies.items;
  if (!items)
    return;
  qsort(items, (size_t)s->tallies.count, sizeof *items, by_branch);
  int last = 0;
  for (int n = 1; n < s->tallies.count; n++) {
    if (items[n].branch != items[last].branch) {
      items[++last] = items[n];
    } else {
      items[last].total += items[n].total;
      items[last].net += items[n].net;
    }
  }
  s->tallies.count = last + 1;
}

static bool is_narrow(const search *s, const candidate *c) {
  if (c->is_crossed)
    return false;
  const tally *piece = bsearch(&(tally){c->branch}, s->tallies.items, (size_t)s->tallies.count,
                               sizeof *piece, by_branch);
  return fabs(piece->net) > NARROW * piece->total;
}

bool find_narrow_cells(const problem *p, const body_geometry *geometry, span code, extent within,
                       int threads, mean_list *list) {
  search s = {{{p, geometry->pool ? geometry : NULL, look_at_formula, finest_part(&p->mesh)},
               code,
               within,
               .bits.formulas = &p->program},
              {0, 0, p->mesh.nx, p->mesh.ny}};
  *list = (mean_list){0};
  const formula_box box = box_over_cells(&s.own.gas, s.all);
  if (!bound_in(&s.own, box).branching.edges ||
      differs_little(&s, s.all, variation_in(&s.own, box, 1, 1), 0))
    return true;
  s.own.background = background_of(&s);
  // Rounded, since the peaks that are found for two mirrored regions may differ a little.
  s.level = sampled_level(&s);
  const uint64_t eighth_exponents = 0x7f8ULL << 52;
  s.level = fmax(s.level, from_bits(bits_of(level_of_peak(&s)) & eighth_exponents));
  survey_pieces(&s, s.all);
  take_means(&s, threads);
  sum_tallies(&s);
  list->items = malloc((size_t)(s.found.count + 1) * sizeof *list->items);
  const bool had_memory = list->items && !s.own.gas.parts.is_out_of_memory;
  for (int n = 0; n < s.found.count && had_memory; n++)
    if (is_narrow(&s, &s.found.items[n]))
      list->items[list->count++] = s.found.items[n].mean;
  free(s.found.items);
  free(s.tallies.items);
  free_parts(&s.own.gas.parts);
  return had_memory;
}
