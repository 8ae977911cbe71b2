// A box is integrated one dimension at a time, in strips between the places where edges meet its
// sides (after Saye 2015):
//
//     integral of f = sum over strips, and over a strip's lines, of w (integral of f along the
//     line)
//
// Bisection under interval bounds finds where edges cross a line, so it misses no layer. That is
// done along x and along y, and each counts half. A box is quartered if the two disagree, if a
// strip's middle line disagrees with its three, or if an edge may lie within that meets no side.
// The estimates are of each part's volume and of its integral of each profile. A peak that lies
// between all the points shows only in the profile's bounds, so those can quarter a box too.
//
// A line's pieces are also halved where a profile is rough. On the sides that makes strips, so a
// thin band costs the logarithm of its width.
//
// Lines and boxes are halved a level at a time, so that a limit on the work favours no direction.
// A level that overruns the limit is dropped whole, and its boxes are sampled on a lattice.
#include "cell_parts.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "grid/grid.h"

static const double BOX_TOLERANCE = 1e-3;      // of a part's integral over the whole cell
static const double CROSSING_TOLERANCE = 1e-6; // of the pieces beside a crossing
static const double FINEST_PROFILE = 0x1p-24;  // of a cell
static const double HIDDEN_PEAK = 1.5; // a profile's bound, over its samples and over its mean
enum {
  MOST_OPEN = 64, // pieces of a line that edges may cross
  MOST_PIECES = 8 * MOST_OPEN,
  MOST_SEARCHED = 128, // boxes of a level, in which a hidden edge or peak is still sought
  MOST_BOXES = 2048,   // in one level
  MOST_PARTS = 64,
  SLIVER = 4 // times the finest length: anything shorter is dropped
};

// Gauss's three points on [-1/2, 1/2].
static const double gauss_nodes[] = {-0.3872983346207417, 0, 0.3872983346207417},
                    gauss_weights[] = {5.0 / 18, 8.0 / 18, 5.0 / 18};

// Simpson's rule, with its ends moved in from an edge that may run along them. With nodes at -a, 0
// and a, the outer weights 1 / (24 a^2) make it exact for cubics.
#define OUTER_NODE (127.0 / 256)
#define OUTER_WEIGHT (1 / (24 * OUTER_NODE * OUTER_NODE))
static const double line_nodes[] = {-OUTER_NODE, 0, OUTER_NODE},
                    line_weights[] = {OUTER_WEIGHT, 1 - 2 * OUTER_WEIGHT, OUTER_WEIGHT};

typedef struct {
  double known;         // over the cell, as the last level found it
  double settled, open; // in the boxes that are done with, and in this level's others
  double in_box[2][2];  // by the direction of the lines: from all of them, and the middle ones
  double highest;       // of its samples in the box
} integral;

typedef struct {
  uint64_t branch;
  integral of[1 + POINT_VALUES]; // 1, which gives the volume, and then each profile
} part;

typedef struct {
  const divided_cell *cell;
  cell_parts *result;
  part *parts;
  int part_count, work;
  int hiding;     // boxes of the next level that were made in search of an edge
  double breadth; // of this level's boxes
} division;

double finest_part(const mesh *grid) {
  const double x = (fabs(grid->centre_x) - offset_along(grid, 0, 0, -0.5)) / grid->dx,
               y = (fabs(grid->centre_y) - offset_along(grid, 1, 0, -0.5)) / grid->dy;
  int exponent;
  frexp(fmax(x, y), &exponent);
  return fmin(ldexp(64 * DBL_EPSILON, exponent), 0x1p-10);
}

// Adding and removing `far` rounds the offset as the greatest coordinate is rounded.
double coordinate_of(const mesh *grid, int axis, int n, double shift) {
  const double centre = centre_along(grid, axis), far = fabs(centre),
               offset = offset_along(grid, axis, n, shift);
  return centre + copysign((fabs(offset) + far) - far, offset);
}

static cell_box inset(cell_box box, double finest) {
  for (int axis = 0; axis < 2; axis++) {
    box.range[axis][0] += finest / 8;
    box.range[axis][1] -= finest / 8;
  }
  return box;
}

static const cell_box unit_box = {{{-0.5, 0.5}, {-0.5, 0.5}}};

cell_box whole_cell_box(double finest) { return inset(unit_box, finest); }

static bool is_overrun(const division *d) { return d->work > d->cell->most_work; }

static branching look(division *d, const cell_box *box) {
  d->work++;
  return d->cell->look(d->cell->owner, box);
}

// Lines

typedef struct {
  double from, to;
  branching found;
  texture feel;
} piece;

typedef struct {
  int axis;
  double place;   // across it
  double ends[2]; // of what is looked at, which lie just within the pieces' own
  piece pieces[MOST_PIECES];
  int count;
  uint64_t edges_met;
} line;

static double length_of(const piece *p) { return p->to - p->from; }

static cell_box box_along(const line *l, double from, double to) {
  cell_box box;
  box.range[l->axis][0] = from > l->ends[0] ? from : l->ends[0];
  box.range[l->axis][1] = to < l->ends[1] ? to : l->ends[1];
  box.range[!l->axis][0] = box.range[!l->axis][1] = l->place;
  return box;
}

static branching look_along(division *d, const line *l, double from, double to) {
  const cell_box box = box_along(l, from, to);
  return look(d, &box);
}

static uint64_t branch_at(division *d, const line *l, double along) {
  along = fmin(fmax(along, l->ends[0]), l->ends[1]);
  return look_along(d, l, along, along).branch;
}

static void add_piece(line *l, piece next) {
  piece *last = l->count > 0 ? &l->pieces[l->count - 1] : NULL;
  if (last && !last->found.edges && !next.found.edges && last->found.branch == next.found.branch &&
      last->feel == FLAT && next.feel == FLAT)
    last->to = next.to;
  else
    l->pieces[l->count++] = next;
}

// Whether each run of open pieces is one edge between two branches, and is short beside them.
static bool has_sharp_crossings(const line *l) {
  for (const piece *first = l->pieces, *end = first + l->count; first < end; first++) {
    const piece *after = first;
    uint64_t edges = 0;
    for (; after < end && after->found.edges; after++)
      edges |= after->found.edges;
    if (edges && (first == l->pieces || after == end || edges & (edges - 1) ||
                  first[-1].found.branch == after->found.branch ||
                  length_of(first) > CROSSING_TOLERANCE * length_of(first - 1) ||
                  length_of(first) > CROSSING_TOLERANCE * length_of(after)))
      return false;
    first = after;
  }
  return true;
}

// Halves the open pieces, or gives them the branch of their middles. Where the bounds are too loose
// to close them, only those with different ends are halved. Returns whether any was.
static bool refine_line(division *d, line *l, bool is_last) {
  piece before[MOST_PIECES];
  const int count = l->count;
  int open = 0;
  for (int n = 0; n < count; n++)
    open += (before[n] = l->pieces[n]).found.edges != 0;
  is_last |= count + open > MOST_PIECES;
  bool has_halved = false;
  l->count = 0;
  for (const piece *p = before; p < before + count; p++) {
    const double middle = 0.5 * (p->from + p->to);
    if (!p->found.edges) {
      add_piece(l, *p);
    } else if (is_last || length_of(p) <= d->cell->finest ||
               (open > MOST_OPEN && branch_at(d, l, p->from) == branch_at(d, l, p->to))) {
      l->edges_met |= p->found.edges;
      add_piece(l, (piece){p->from, p->to, {0, branch_at(d, l, middle)}});
    } else {
      add_piece(l, (piece){p->from, middle, look_along(d, l, p->from, middle)});
      add_piece(l, (piece){middle, p->to, look_along(d, l, middle, p->to)});
      has_halved = true;
    }
  }
  return has_halved;
}

static piece felt_piece(division *d, const line *l, double from, double to, branching found) {
  // Beyond its crossings a piece's formula may have no bounds.
  const double margin = l->edges_met ? fmin(2 * CROSSING_TOLERANCE, (to - from) / 64) : 0;
  const cell_box box = box_along(l, from + margin, to - margin);
  d->work++;
  const bool is_least = to - from <= FINEST_PROFILE || to - from <= 4 * SLIVER * d->cell->finest;
  const texture feel = d->cell->feel(d->cell->owner, &box, d->breadth);
  return (piece){from, to, found, is_least && feel == ROUGH ? SMOOTH : feel};
}

// Halves the rough pieces, and returns whether there were any.
static bool grade_line(division *d, line *l) {
  piece before[MOST_PIECES];
  const int count = l->count;
  int rough = 0;
  for (int n = 0; n < count; n++)
    rough += (before[n] = l->pieces[n]).feel == ROUGH;
  if (rough == 0 || rough > MOST_OPEN || count + rough > MOST_PIECES)
    return false;
  l->count = 0;
  for (const piece *p = before; p < before + count; p++) {
    const double middle = 0.5 * (p->from + p->to);
    add_piece(l, p->feel == ROUGH ? felt_piece(d, l, p->from, middle, p->found) : *p);
    if (p->feel == ROUGH)
      add_piece(l, felt_piece(d, l, middle, p->to, p->found));
  }
  return true;
}

static void divide_line(division *d, const cell_box *box, int axis, double place, line *l) {
  const double *range = box->range[axis];
  l->axis = axis;
  l->place = place;
  memcpy(l->ends, inset(*box, d->cell->finest).range[axis], sizeof l->ends);
  l->edges_met = 0;
  l->count = 1;
  l->pieces[0] = (piece){range[0], range[1], look_along(d, l, range[0], range[1])};
  while (refine_line(d, l, is_overrun(d) || has_sharp_crossings(l))) {
  }
  for (piece *p = l->pieces; d->cell->feel && p < l->pieces + l->count; p++)
    *p = felt_piece(d, l, p->from, p->to, p->found);
  while (!is_overrun(d) && grade_line(d, l)) {
  }
}

// Boxes

// Parts past the table's end share its last place.
static part *part_of(division *d, uint64_t branch) {
  int n = 0;
  while (n < d->part_count && d->parts[n].branch != branch)
    n++;
  if (n == d->part_count && n < MOST_PARTS)
    d->parts[d->part_count++] = (part){branch};
  return &d->parts[least_int(n, MOST_PARTS - 1)];
}

static void add_point(cell_parts *list, part_point next) {
  if (list->count == list->room) {
    const int room = 2 * list->room + 256;
    part_point *more = realloc(list->points, (size_t)room * sizeof *more);
    list->is_out_of_memory |= !more;
    if (!more)
      return;
    list->points = more;
    list->room = room;
  }
  list->points[list->count++] = next;
}

// The points of a piece of a line that stands for this width. A middle line also stands alone for
// `whole_width`, which is otherwise 0.
static void add_points(division *d, int axis, double place, double width, double whole_width,
                       const piece *p) {
  integral *of = part_of(d, p->found.branch)->of;
  d->work += 3;
  for (int n = 0; n < 3; n++) {
    part_point next = {.branch = p->found.branch};
    next.place[axis] = 0.5 * (p->from + p->to) + gauss_nodes[n] * length_of(p);
    next.place[!axis] = place;
    const double length =
        gauss_weights[n] * length_of(p) * (1 + d->cell->per_radius * next.place[1]);
    next.weight = 0.5 * width * length;
    add_point(d->result, next);
    double sizes[1 + POINT_VALUES] = {1};
    if (d->cell->profiles > 0)
      d->cell->sample(d->cell->owner, next.place, sizes + 1);
    for (int k = 0; k <= d->cell->profiles; k++) {
      of[k].in_box[axis][0] += width * length * sizes[k];
      of[k].in_box[axis][1] += whole_width * length * sizes[k];
      of[k].highest = sizes[k] > of[k].highest ? sizes[k] : of[k].highest;
    }
  }
}

static void add_plain_box(division *d, const cell_box *box, uint64_t branch) {
  for (int axis = 0; axis < 2; axis++)
    for (int n = 0; n < 3; n++) {
      const double *along = box->range[axis], *across = box->range[!axis],
                   size = across[1] - across[0];
      add_points(d, axis, 0.5 * (across[0] + across[1]) + gauss_nodes[n] * size,
                 gauss_weights[n] * size, n == 1 ? size : 0,
                 &(piece){along[0], along[1], {0, branch}});
    }
}

// Pieces that were graded for Gauss's points are too long for Simpson's.
static void add_strip(division *d, const cell_box *box, int axis, double from, double to,
                      bool is_graded) {
  const double *nodes = is_graded ? gauss_nodes : line_nodes,
               *weights = is_graded ? gauss_weights : line_weights;
  const double sliver = SLIVER * d->cell->finest;
  line l;
  for (int n = 0; n < 3 && to - from > sliver && !is_overrun(d); n++) {
    const double place = 0.5 * (from + to) + nodes[n] * (to - from),
                 width = weights[n] * (to - from);
    divide_line(d, box, axis, place, &l);
    for (const piece *p = l.pieces; p < l.pieces + l.count; p++)
      if (length_of(p) > sliver)
        add_points(d, axis, place, width, n == 1 ? to - from : 0, p);
  }
}

// With lines along `axis`, which end on these two sides.
static void add_strips(division *d, const cell_box *box, int axis, const line sides[2]) {
  const piece *low = sides[0].pieces, *high = sides[1].pieces;
  for (double from = box->range[!axis][0]; from < box->range[!axis][1];) {
    const double to = fmin(low->to, high->to);
    add_strip(d, box, axis, from, to, low->feel != FLAT || high->feel != FLAT);
    low += low->to == to;
    high += high->to == to;
    from = to;
  }
}

// Returns false, having added nothing, if it `searches` and an edge may meet no side.
static bool add_crossed_box(division *d, const cell_box *box, uint64_t edges, bool searches) {
  const cell_box inner = inset(*box, d->cell->finest);
  line sides[2][2];
  for (int n = 0; n < SIDE_COUNT; n++) {
    line *next = &sides[n / 2][n % 2];
    divide_line(d, box, !(n / 2), inner.range[n / 2][n % 2], next);
    edges &= ~next->edges_met;
  }
  if (edges && searches)
    return false;
  add_strips(d, box, 0, sides[0]);
  add_strips(d, box, 1, sides[1]);
  return true;
}

static double lesser_estimate(const integral *a) { return fmin(a->in_box[0][0], a->in_box[1][0]); }

static double in_whole_cell(const integral *a) { return fmax(a->known, lesser_estimate(a)); }

static double tolerance_of(const division *d, const part *p, const integral *a) {
  return BOX_TOLERANCE * fmax(in_whole_cell(a), a > p->of ? d->cell->ample : 0);
}

// A NaN is not worth refining. Graded lines resolve a profile, so one direction may vouch for both.
static bool estimates_differ(const division *d) {
  for (const part *p = d->parts; p < d->parts + d->part_count; p++)
    for (const integral *a = p->of; a <= p->of + d->cell->profiles; a++) {
      const double *x = a->in_box[0], *y = a->in_box[1];
      const double along_x = fabs(x[0] - x[1]), along_y = fabs(y[0] - y[1]),
                   across =
                       d->cell->feel && a > p->of ? fmin(along_x, along_y) : fmax(along_x, along_y);
      if (fmax(fabs(x[0] - y[0]), across) > tolerance_of(d, p, a))
        return true;
    }
  return false;
}

// The bounds are of all the parts together, so a peak is put down to the one with the highest
// sample. Where edges may cross but one part is found, they are also of states that are not there.
// An infinite bound mostly means an unknown one, except between edges to a caller that can feel.
static bool may_hide_peak(const division *d, const cell_box *box, bool may_be_crossed) {
  const part *const end = d->parts + d->part_count;
  int present = 0;
  for (const part *p = d->parts; p < end; p++)
    present += lesser_estimate(p->of) > 0;
  if (d->cell->profiles == 0 || (may_be_crossed && present < 2))
    return false;
  const bool trusts_infinity = d->cell->feel && !may_be_crossed;
  double ceilings[POINT_VALUES];
  d->cell->bound(d->cell->owner, box, ceilings);
  for (int k = 0; k < d->cell->profiles; k++) {
    double highest = 0;
    for (const part *p = d->parts; p < end; p++)
      highest = fmax(highest, p->of[k + 1].highest);
    for (const part *p = d->parts; p < end && (isfinite(ceilings[k]) || trusts_infinity); p++) {
      const integral *volume = p->of, *profile = &p->of[k + 1];
      const double mean = in_whole_cell(profile) / in_whole_cell(volume);
      if (profile->highest == highest && ceilings[k] > HIDDEN_PEAK * fmax(highest, mean) &&
          ceilings[k] * lesser_estimate(volume) > tolerance_of(d, p, profile))
        return true;
    }
  }
  return false;
}

// Edges have a limit of their own, so that a profile's loose bounds hide none.
typedef struct {
  bool edges, peaks;
} sought;

// Returns false, having added nothing, for a box that must be quartered.
static bool add_box(division *d, const cell_box *box, sought seeks, bool is_last) {
  const cell_box inner = inset(*box, d->cell->finest);
  const branching found = look(d, &inner);
  const int first_point = d->result->count;
  if (!found.edges &&
      !(d->cell->feel && d->cell->feel(d->cell->owner, &inner, d->breadth) == ROUGH)) {
    add_plain_box(d, box, found.branch);
  } else if (!add_crossed_box(d, box, found.edges, seeks.edges && !is_last)) {
    d->hiding += 4;
    return false;
  }
  const bool is_done =
      is_last || !(estimates_differ(d) || (seeks.peaks && may_hide_peak(d, &inner, found.edges)));
  for (part *p = d->parts; p < d->parts + d->part_count; p++)
    for (integral *a = p->of; a <= p->of + d->cell->profiles; a++) {
      *(is_done ? &a->settled : &a->open) += lesser_estimate(a);
      *a = (integral){a->known, a->settled, a->open};
    }
  d->result->count = is_done ? d->result->count : first_point;
  return is_done;
}

static cell_box quarter_of(cell_box box, int n) {
  for (int axis = 0; axis < 2; axis++)
    box.range[axis][n >> axis & 1] = 0.5 * (box.range[axis][0] + box.range[axis][1]);
  return box;
}

// Gauss's two points along each side of each of `across` by `across` squares.
static void add_lattice(division *d, const cell_box *box, int across) {
  const double size = (box->range[0][1] - box->range[0][0]) / across;
  for (int n = 0; n < 4 * across * across; n++) {
    const int index[] = {n % (2 * across), n / (2 * across)};
    part_point next;
    cell_box at;
    for (int axis = 0; axis < 2; axis++) {
      const int square = index[axis] / 2;
      at.range[axis][0] = at.range[axis][1] = next.place[axis] =
          box->range[axis][0] + (square + 0.5) * size + (index[axis] % 2 - 0.5) * size / sqrt(3);
    }
    next.weight = 0.25 * size * size * (1 + d->cell->per_radius * next.place[1]);
    next.branch = look(d, &at).branch;
    add_point(d->result, next);
  }
}

// Returns false if it overran.
static bool divide_within_limit(const divided_cell *whole, cell_parts *result) {
  part parts[MOST_PARTS];
  division d = {whole, result, parts, .breadth = 1};
  cell_box(*levels)[MOST_BOXES] = malloc(2 * sizeof *levels);
  result->count = 0;
  result->is_out_of_memory |= !levels;
  if (!levels)
    return true;
  levels[0][0] = unit_box;
  for (int level = 0, count = 1, box_work = 0; count > 0; level = !level, d.breadth /= 2) {
    const int first_point = result->count, first_work = d.work;
    const bool is_short = d.work + 3.0 * count * box_work > whole->most_work,
               is_last =
                   is_short || 4 * count > MOST_BOXES || d.breadth <= 2 * SLIVER * whole->finest;
    const sought seeks = {d.hiding <= MOST_SEARCHED, count <= MOST_SEARCHED};
    int next = d.hiding = 0;
    for (const cell_box *box = levels[level]; box < levels[level] + count && !is_overrun(&d); box++)
      if (!add_box(&d, box, seeks, is_last))
        for (int n = 0; n < 4; n++)
          levels[!level][next++] = quarter_of(*box, n);
    result->lacked_work = is_short || is_overrun(&d);
    if (is_overrun(&d)) {
      result->count = first_point;
      for (int n = 0; n < count; n++)
        add_lattice(&d, &levels[level][n], count == 1 ? 8 : count <= 16 ? 2 : 1);
      break;
    }
    box_work = (d.work - first_work) / count;
    count = next;
    for (part *p = parts; p < parts + d.part_count; p++)
      for (integral *a = p->of; a <= p->of + whole->profiles; a++) {
        a->known = a->settled + a->open;
        a->open = 0;
      }
  }
  free(levels);
  return !is_overrun(&d);
}

// Lines that are not graded still find every edge, which a lattice does not.
void divide_cell(const divided_cell *whole, cell_parts *result) {
  if (divide_within_limit(whole, result) || !whole->feel)
    return;
  divided_cell ungraded = *whole;
  ungraded.feel = NULL;
  divide_within_limit(&ungraded, result);
  result->lacked_work = true;
}

void free_parts(cell_parts *parts) { free(parts->points); }
