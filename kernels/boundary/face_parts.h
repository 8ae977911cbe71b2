// Which segments of a side lie on one of its faces, and how much of it each has. A segment's
// `where` is taken on the side itself. Secants and bisection find its ends, and interval arithmetic
// tells which pieces hold none, so a slot is found however the face's centre misses it.
//
// A *jump* is a condition on the place along the side, within one of its values. Jumps divide a
// segment's share of a face into further parts.
//
// *Knots* cut the faces at and beside a narrow profile into pieces, each with its own Gauss points.
// The host has placed them, in state/profiles.c.
#ifndef FLOWINIT_BOUNDARY_FACE_PARTS_H
#define FLOWINIT_BOUNDARY_FACE_PARTS_H

#include "formula/bounds.h"
#include "grid/geometry.h"
#include "grid/grid.h"

// How often a face is halved. Ends that stay are found once. Those that move are found in every
// step, and only roughly where their shares do not count.
enum { FIXED_HALVINGS = 30, MOVING_HALVINGS = 14, ROUGH_HALVINGS = 3 };

// Beyond so many tests, as where the bounds are loose, no piece is smaller than LAST_HALVINGS make.
enum { FIXED_TESTS = 1 << 14, MOVING_TESTS = 256, LAST_HALVINGS = 7 };

// Secants do not help with every formula, so a face gets only so many.
enum { MOST_SECANTS = 4 };

enum { ON_SIDE = -1 };

// Face n of a side is that of the patch's row or column n. The point is `shift` cells along from
// its centre, and level with the centres of the cells that lie `depth` beyond the edge cells, or
// else ON_SIDE.
INLINE points point_of_side(const context *ctx, side which, int n, double shift, int depth,
                            double time) {
  const mesh *grid = &ctx->patch.grid;
  const int outward = which % 2 ? 1 : -1, across = which < BOTTOM ? grid->nx : grid->ny;
  const int ghost = (which % 2 ? across - 1 : 0) + outward * (depth == ON_SIDE ? 1 : depth);
  const int i = which < BOTTOM ? ghost : n, j = which < BOTTOM ? ctx->patch.first_row + n : ghost;
  const double back = depth == ON_SIDE ? -0.5 * outward : 0;
  const points at = {{cell_x(grid, i, which < BOTTOM ? back : shift)},
                     cell_y(grid, j, which < BOTTOM ? shift : back),
                     time,
                     i,
                     0,
                     j};
  return at;
}

enum { NO_SEGMENT = -1, SEVERAL_SEGMENTS = -2 };

INLINE side_kind kind_of_part(const context *ctx, side which, face_part part) {
  return ctx->patch.sides[which] != SIDE_SEGMENTS ? ctx->patch.sides[which]
         : part.segment == NO_SEGMENT             ? SIDE_OPEN
                                      : ctx->parameters.formulas.regions[part.segment].kind;
}

INLINE coverage coverage_between(const context *ctx, span where, const points *low,
                                 const points *high, bool is_point, bounds *gap) {
  if (!is_point)
    return where_true_with_gap(&ctx->parameters.formulas, where, low, high, gap);
  double value;
  evaluate(&ctx->parameters.formulas, where, low, &value);
  return value != 0 ? EVERYWHERE : NOWHERE;
}

// The last segment that covers the side between two points, which may be the same. With
// SEVERAL_SEGMENTS, it sets `gap` as where_true_with_gap() does.
OUT_OF_LINE int segment_between(const context *ctx, side which, const points *low,
                                const points *high, bool is_point, bounds *gap) {
  const program *formulas = &ctx->parameters.formulas;
  const span segments = ctx->parameters.segments[which];
  for (int n = segments.first + segments.count - 1; n >= segments.first; n--) {
    const span where = formulas->regions[n].where;
    const coverage found =
        where.count > 0 ? coverage_between(ctx, where, low, high, is_point, gap) : EVERYWHERE;
    if (found != NOWHERE)
      return found == EVERYWHERE ? n : SEVERAL_SEGMENTS;
  }
  return NO_SEGMENT;
}

// In the program, a side's segments are followed by its jumps, each as a region's `where`, and then
// by a region with none.
INLINE const compiled_region *jumps_of(const context *ctx, side which) {
  const span segments = ctx->parameters.segments[which];
  return ctx->parameters.formulas.regions + segments.first + segments.count;
}

INLINE bool has_jumps(const context *ctx, side which) {
  return jumps_of(ctx, which)->where.count > 0;
}

// Of a side that is made of segments.
INLINE bool has_edges(const context *ctx, side which) {
  const compiled_region *last_segment = jumps_of(ctx, which) - 1;
  return last_segment->where.count > 0 || has_jumps(ctx, which);
}

// A prime, which keeps apart any two outcomes that differ in one jump; and a bound on a side's
// segments. Their product fits an int.
enum { OUTCOMES = 131063, LABELS_PER_OUTCOME = 1 << 14 };

// A hash of the ways that the side's jumps go, or else as segment_between().
OUT_OF_LINE int outcome_between(const context *ctx, side which, const points *low,
                                const points *high, bool is_point, bounds *gap) {
  int outcome = 0;
  for (const compiled_region *jump = jumps_of(ctx, which); jump->where.count > 0; jump++) {
    const coverage found = coverage_between(ctx, jump->where, low, high, is_point, gap);
    if (found == SOMEWHERE_PERHAPS)
      return SEVERAL_SEGMENTS;
    outcome = (2 * outcome + (found == EVERYWHERE)) % OUTCOMES;
  }
  return outcome;
}

// As segment_between(), but a segment has a label for each outcome of the jumps.
INLINE int label_between(const context *ctx, side which, const points *low, const points *high,
                         bool is_point, bounds *gap) {
  const int segment = segment_between(ctx, which, low, high, is_point, gap);
  if (segment < 0)
    return segment;
  const int outcome =
      has_jumps(ctx, which) && ctx->parameters.formulas.regions[segment].kind >= SIDE_OUTLET
          ? outcome_between(ctx, which, low, high, is_point, gap)
          : 0;
  return outcome < 0
             ? outcome
             : segment - ctx->parameters.segments[which].first + outcome * LABELS_PER_OUTCOME;
}

// Whether an edge may lie within a cell of the centre of face n.
OUT_OF_LINE bool is_near_edge(const context *ctx, side which, int n, double time) {
  const points low = point_of_side(ctx, which, n, -1, ON_SIDE, time),
               high = point_of_side(ctx, which, n, 1, ON_SIDE, time);
  bounds gap;
  return label_between(ctx, which, &low, &high, false, &gap) == SEVERAL_SEGMENTS;
}

INLINE int segment_of_label(const context *ctx, side which, int label) {
  return label < 0 ? label : ctx->parameters.segments[which].first + label % LABELS_PER_OUTCOME;
}

// About an axis, the area at a place along a face, over that at its centre.
INLINE double girth_along(const context *ctx, side which, int n, double shift) {
  return TERMS(ctx).is_axisymmetric && which < BOTTOM ? 1 + shift / radius_in_cells(ctx, n) : 1;
}

// A stretch joins the part with its label, which `segment` holds until the face is divided. Past
// the most parts, it joins the last.
INLINE void add_stretch(face_part stretch, face_parts *parts) {
  int k = 0;
  while (k < parts->count && k < MAX_FACE_PARTS - 1 && parts->part[k].segment != stretch.segment)
    k++;
  const double share = stretch.share + (k < parts->count ? parts->part[k].share : 0);
  if (k == parts->count || stretch.length > parts->part[k].length)
    parts->part[k] = stretch;
  parts->part[k].share = share;
  parts->count += k == parts->count;
}

// For as long as there is room. The count goes on beyond that.
INLINE void keep_apart(face_part stretch, face_parts *parts) {
  if (parts->count < MAX_FACE_PARTS)
    parts->part[parts->count] = stretch;
  parts->count++;
}

// In an order that does not depend on which way the side runs.
INLINE void sort_parts(face_parts *parts) {
  for (int last = 1; last < parts->count; last++)
    for (int k = last; k > 0; k--) {
      const face_part a = parts->part[k - 1], b = parts->part[k];
      if (b.share != a.share       ? b.share > a.share
          : b.segment != a.segment ? b.segment > a.segment
                                   : fabs(b.middle) < fabs(a.middle)) {
        parts->part[k - 1] = b;
        parts->part[k] = a;
      }
    }
}

// How many of a piece's grains lie between an edge and the nearer end, if the comparison is linear.
// The bounds do not tell which end that is. Returns 0 if halving will do as well.
INLINE int grains_to_edge(bounds gap, int size) {
  if (!(gap.low < 0 && gap.high > 0 && gap.high - gap.low < (double)INFINITY))
    return 0;
  const int grains = 1 + (int)(fmin(-gap.low, gap.high) / (gap.high - gap.low) * (size - 1));
  return grains < size - grains ? grains : 0;
}

// The opening of face n reaches from `centre` to the nearer end of the face, and as far the other
// way. It is cut into 2^halvings grains, each of which goes by its middle. So the result does not
// depend on where the pieces are cut, and a straight edge takes four tests however fine the grains.
// With `keeps_apart`, each stretch is a part of its own if there are few enough.
OUT_OF_LINE void divide_face(const context *ctx, side which, int n, double centre, double time,
                             int halvings, bool keeps_apart, face_parts *parts) {
  const int grains = 1 << halvings,
            most_tests = halvings < FIXED_HALVINGS ? MOVING_TESTS : FIXED_TESTS;
  const double half_grain = (0.5 - fabs(centre)) / grains;
  int first = 0, held = NO_SEGMENT;                          // the stretch so far
  int waiting[FIXED_HALVINGS + 2 * MOST_SECANTS], count = 0; // the sizes of the pieces to come
  face_parts stretches;
  parts->count = stretches.count = 0;
  for (int done = 0, size = grains, tests = 0, secants = 0; first < grains; tests++) {
    int found = SEVERAL_SEGMENTS;
    if (done < grains) {
      const bool is_point = size == 1 || (tests > most_tests && size <= grains >> LAST_HALVINGS);
      const double middle = 2.0 * done + size - grains, reach = is_point ? 0 : size - 1;
      const points low = point_of_side(ctx, which, n, centre + (middle - reach) * half_grain,
                                       ON_SIDE, time),
                   high = point_of_side(ctx, which, n, centre + (middle + reach) * half_grain,
                                        ON_SIDE, time);
      bounds gap = nothing();
      found = label_between(ctx, which, &low, &high, is_point, &gap);
      if (found == SEVERAL_SEGMENTS) {
        const int outer = secants < MOST_SECANTS ? grains_to_edge(gap, size) : 0;
        if (outer > 0) {
          waiting[count++] = outer;
          waiting[count++] = size - 2 * outer;
          size = outer;
          secants++;
        } else {
          waiting[count++] = size - size / 2;
          size /= 2;
        }
        continue;
      }
    }
    if (found != held && done > first) {
      const double middle = centre + ((double)first + done - grains) * half_grain;
      const face_part stretch = {
          held,
          (double)(done - first) / grains *
              (girth_along(ctx, which, n, middle) / girth_along(ctx, which, n, centre)),
          middle, 2 * half_grain * (done - first)};
      add_stretch(stretch, parts);
      if (keeps_apart)
        keep_apart(stretch, &stretches);
      first = done;
    }
    held = found;
    done += size;
    size = count > 0 ? waiting[--count] : 0;
  }
  if (keeps_apart && stretches.count <= MAX_FACE_PARTS)
    *parts = stretches;
  sort_parts(parts);
  for (int k = 0; k < parts->count; k++)
    parts->part[k].segment = segment_of_label(ctx, which, parts->part[k].segment);
}

// Among the side's `shifts`.
INLINE span knots_of_face(const context *ctx, side which, int n) {
  const int *first = ctx->patch.knots[which].first;
  const int face = which < BOTTOM ? ctx->patch.first_row + n : n;
  const bool has_any =
      first && face >= 0 && face < (which < BOTTOM ? ctx->patch.grid.ny : ctx->patch.grid.nx);
  const span knots = {has_any ? first[face] : 0, has_any ? first[face + 1] - first[face] : 0};
  return knots;
}

INLINE bool has_knots(const context *ctx, side which, int n) {
  return knots_of_face(ctx, which, n).count > 0;
}

INLINE bool is_face_of_patch(const context *ctx, side which, int n) {
  return n >= 0 && n < (which < BOTTOM ? ctx->patch.rows : ctx->patch.grid.nx);
}

// Face n's in the patch's table; or NULL.
INLINE const face_parts *stored_parts(const context *ctx, side which, int n) {
  const face_parts *table = ctx->patch.parts[which];
  return table && is_face_of_patch(ctx, which, n) ? table + n : NULL;
}

// As divide_face(), from the patch's table if that will do. `centre` is 0 unless a body cuts the
// face.
OUT_OF_LINE void find_parts(const context *ctx, side which, int n, double centre, double time,
                            bool is_rough, face_parts *parts) {
  const span segments = ctx->parameters.segments[which];
  const int last = segments.first + segments.count - 1;
  const face_parts *stored = stored_parts(ctx, which, n);
  if (!TERMS(ctx).has_side_fluxes || !ctx->parameters.has_fluxes[which] || segments.count == 0 ||
      !has_edges(ctx, which)) {
    const face_part whole = {last, 1, centre, 1 - 2 * fabs(centre)};
    parts->count = 1;
    parts->part[0] = whole;
  } else if (stored && centre == 0) {
    parts->count = stored->count;
    for (int k = 0; k < parts->count; k++)
      parts->part[k] = stored->part[k];
  } else {
    divide_face(ctx, which, n, centre, time,
                !is_face_of_patch(ctx, which, n)          ? 0
                : !ctx->parameters.has_moving_ends[which] ? FIXED_HALVINGS
                : is_rough                                ? ROUGH_HALVINGS
                                                          : MOVING_HALVINGS,
                has_knots(ctx, which, n), parts);
  }
}

// As is_near_edge(), for any side, and from the patch's table if that will do.
INLINE bool lies_near_edge(const context *ctx, side which, int n, double time) {
  const face_parts *stored = stored_parts(ctx, which, n);
  return has_edges(ctx, which) &&
         (stored ? stored->is_near_edge : is_near_edge(ctx, which, n, time));
}

// Gauss's two points in a part's longest stretch, which integrate a cubic exactly.
INLINE double gauss_point(face_part part, int k) {
  return part.middle + (k ? 0.28867513459481287 : -0.28867513459481287) * part.length;
}

// A part's longest stretch, with the knots within it. Those make one more piece than their count.
typedef struct {
  face_part part;
  const double *knots;
  int pieces;
} knotted_part;

INLINE knotted_part with_knots(const context *ctx, side which, int n, face_part part) {
  const span knots = knots_of_face(ctx, which, n);
  knotted_part found = {part, NULL, 1};
  for (int k = knots.first + knots.count; k-- > knots.first;)
    if (fabs(ctx->patch.knots[which].shifts[k] - part.middle) < 0.5 * part.length) {
      found.knots = ctx->patch.knots[which].shifts + k;
      found.pieces++;
    }
  return found;
}

typedef struct {
  double shift, weight; // a part's weights add up to 1
} face_point;

// Each half of a part has as many Gauss points as the part has pieces. They count from its ends, so
// that a sum over each half and then over both does not depend on which way the side runs.
INLINE face_point point_of_part(const context *ctx, side which, int n, const knotted_part *whole,
                                int half, int number) {
  const face_part part = whole->part;
  const int point = half ? 2 * whole->pieces - 1 - number : number, k = point / 2;
  face_part piece = part;
  if (whole->pieces > 1) {
    const double low = k > 0 ? whole->knots[k - 1] : part.middle - 0.5 * part.length,
                 high = k < whole->pieces - 1 ? whole->knots[k] : part.middle + 0.5 * part.length;
    piece.middle = 0.5 * (low + high);
    piece.length = high - low;
  }
  const double shift = gauss_point(piece, point % 2);
  const face_point found = {shift, 0.5 * (piece.length / part.length) *
                                       girth_along(ctx, which, n, shift) /
                                       girth_along(ctx, which, n, part.middle)};
  return found;
}

#endif
