// Gauss's two points integrate a parabola, so a piece of a face is halved for as long as a formula
// departs from one. Interval arithmetic tells where to look for that, between any points.
#include "profiles.h"

#include <stdlib.h>

#include "boundary/face_parts.h"
#include "context.h"
#include "formula/expressions.h"
#include "problem/axes.h"

// Departures, over the formula's range. The first makes a face narrow. It and the faces beside it,
// which hold the tails, are then cut to the second.
#define NARROW 0.05
#define FINE 0.01

// These bound the work on a formula that is rough throughout, or whose bounds are loose.
enum { MOST_BRANCHES = 64 };
#define LEAST_LENGTH 0x1p-20

enum { STAND_INS = 3 }; // that vary independently

typedef struct {
  int face, label;
  face_part part;
  double departure;
} stretch;

typedef struct {
  int face;
  double shift;
} knot;

typedef struct {
  const context *whole;
  side which;
  report *report;
  program profile; // its code starts with the formula in hand
  span code;
  stretch *stretches; // in the order of their labels, and then of their faces
  int stretch_count;
  knot *knots;
  int knot_count;
} survey;

// value + (slope + bend z) z, where z is the distance from `middle`.
typedef struct {
  double middle, value, slope, bend;
} parabola;

static points point_at(const survey *s, int face, double shift) {
  return point_of_side(s->whole, s->which, face, shift, ON_SIDE, 0);
}

static double profile_at(const survey *s, int face, double shift) {
  const points at = point_at(s, face, shift);
  double value;
  evaluate(&s->profile, s->code, &at, &value);
  return isfinite(value) ? value : (double)NAN;
}

static double parabola_at(parabola fit, double shift) {
  return fit.value + (fit.slope + fit.bend * (shift - fit.middle)) * (shift - fit.middle);
}

static face_part half_of(face_part piece, int k) {
  piece.length /= 2;
  piece.middle += (k - 0.5) * piece.length;
  return piece;
}

// How far the profile may be from the parabola, if that is more than the tolerance; or else 0.
static double doubt_in(const survey *s, int face, face_part piece, parabola fit, double tolerance) {
  const double first = piece.middle - piece.length / 2, last = piece.middle + piece.length / 2;
  const points low = point_at(s, face, first), high = point_at(s, face, last);
  const bounds b = bounds_of(&s->profile, s->code, &low, &high);
  const double one = parabola_at(fit, first), other = parabola_at(fit, last);
  const double doubt = fmax(b.high - fmin(one, other), fmax(one, other) - b.low);
  return doubt > tolerance ? fmin(doubt, 1e300) : 0;
}

// The greatest departure that it finds, or any that is more than `enough`. The halves share the
// branches by their doubts, so the search homes in on a peak, and does not depend on which way the
// side runs.
static double search(const survey *s, int face, face_part piece, parabola fit, double tolerance,
                     double enough, double branches) {
  double most = fmax(0, fabs(profile_at(s, face, piece.middle) - parabola_at(fit, piece.middle)));
  if (most > enough || branches < 1 || piece.length < LEAST_LENGTH)
    return most;
  const double doubts[] = {doubt_in(s, face, half_of(piece, 0), fit, tolerance),
                           doubt_in(s, face, half_of(piece, 1), fit, tolerance)};
  for (int k = 0; k < 2; k++)
    if (doubts[k] > 0 && most <= enough)
      most = fmax(most, search(s, face, half_of(piece, k), fit, tolerance, enough,
                               branches * (doubts[k] / (doubts[0] + doubts[1]))));
  return most;
}

// From the parabola through the piece's middle and its Gauss points.
static double departure_in(const survey *s, int face, face_part piece, double tolerance,
                           double enough) {
  const double reach = gauss_point((face_part){.length = piece.length}, 1),
               middle = profile_at(s, face, piece.middle),
               behind = profile_at(s, face, gauss_point(piece, 0)),
               ahead = profile_at(s, face, gauss_point(piece, 1));
  const parabola fit = {piece.middle, middle, (ahead - behind) / (2 * reach),
                        ((ahead + behind) / 2 - middle) / (reach * reach)};
  return search(s, face, piece, fit, tolerance, enough, MOST_BRANCHES);
}

static bool departs(const survey *s, int face, face_part piece, double tolerance) {
  return departure_in(s, face, piece, tolerance, tolerance) > tolerance;
}

static void add_knot(survey *s, int face, double shift) {
  if ((s->knot_count & (s->knot_count - 1)) == 0) {
    knot *more = realloc(s->knots, (2 * (size_t)s->knot_count + 1) * sizeof *more);
    if (!more) {
      fail(s->report, "out of memory for the profile along boundary.%s", side_names[s->which]);
      return;
    }
    s->knots = more;
  }
  s->knots[s->knot_count++] = (knot){face, shift};
}

static void halve(survey *s, int face, face_part piece, double tolerance, int branches) {
  add_knot(s, face, piece.middle);
  bool is_rough[2];
  for (int k = 0; k < 2; k++)
    is_rough[k] = branches > 1 && piece.length > 16 * LEAST_LENGTH &&
                  departs(s, face, half_of(piece, k), tolerance);
  for (int k = 0; k < 2; k++)
    if (is_rough[k])
      halve(s, face, half_of(piece, k), tolerance, is_rough[!k] ? branches / 2 : branches);
}

// Of stretches with one label. A formula's values elsewhere are of no account.
static void resolve_profile(survey *s, stretch *first, const stretch *end) {
  bounds seen = nothing();
  for (const stretch *at = first; at < end; at++)
    for (int k = 0; k < 3; k++)
      seen = either(
          seen, only(profile_at(s, at->face, k < 2 ? gauss_point(at->part, k) : at->part.middle)));
  const double least_range = fmax(seen.high - seen.low, 1e-9 * size_of(seen).high); // for rounding
  double range = least_range;
  for (stretch *at = first; at < end; at++) {
    at->departure = departure_in(s, at->face, at->part, NARROW * least_range, INFINITY);
    range = fmax(range, at->departure);
  }
  for (const stretch *at = first, *near = first; at < end; at++) {
    while (near->face < at->face - 1)
      near++;
    bool is_narrow = false;
    for (const stretch *other = near; other < end && other->face <= at->face + 1; other++)
      is_narrow |= other->departure > NARROW * range;
    if (is_narrow)
      add_knot(s, at->face, 0);
    if (is_narrow && departs(s, at->face, at->part, FINE * range))
      halve(s, at->face, at->part, FINE * range, MOST_BRANCHES);
  }
}

static operand_kind along(side which) { return which < BOTTOM ? OPERAND_Y : OPERAND_X; }

// A profile's shape is that of its formula with 0 or 1 in place of each term of time, or of the
// state so far; and of each condition, if the edges move. The bits of `choice` say which. This
// writes it to the front of `shape`, and returns how many stand-ins it has.
static int take_shape(survey *s, const problem *p, span given, int choice, instruction *shape) {
  const instruction *code = p->program.code;
  int count = 0, next = given.count;
  for (int last = given.first + given.count - 1; last >= given.first; last--) {
    const span term = expression_before(code, last + 1);
    const bool is_replaced =
        uses_operand(p, term, along(s->which))
            ? gives_truth(code[last].op) && s->whole->parameters.has_moving_ends[s->which]
            : uses_operand(p, term, OPERAND_T) || uses_operand(p, term, OPERAND_FIELD);
    instruction kept = code[last];
    if (is_replaced || kept.operand == OPERAND_T || kept.operand == OPERAND_FIELD)
      kept = (instruction){is_replaced ? OP_LOAD : kept.op, OPERAND_CONSTANT,
                           choice >> count++ % STAND_INS & 1};
    shape[--next] = kept;
    last = is_replaced ? term.first : last;
  }
  s->profile.code = shape + next;
  s->code = (span){0, given.count - next};
  return count;
}

// Whether a segment's values may count on a stretch. A later segment may leave values to it.
static bool may_count(const survey *s, int segment, const stretch *at) {
  const program *formulas = &s->whole->parameters.formulas;
  if (s->whole->parameters.has_moving_ends[s->which])
    return true;
  const points middle = point_at(s, at->face, at->part.middle);
  const span where = formulas->regions[segment].where;
  return kind_of_part(s->whole, s->which, at->part) >= SIDE_OUTLET &&
         (where.count == 0 ||
          coverage_between(s->whole, where, &middle, &middle, true, NULL) == EVERYWHERE);
}

static void resolve_formula(survey *s, const problem *p, int segment, span given) {
  instruction *shape = allocate_or_fail(s->report, (size_t)given.count, sizeof *shape);
  for (int choice = 0, choices = 1; shape && choice < choices; choice++) {
    choices = 1 << least_int(take_shape(s, p, given, choice, shape), STAND_INS);
    stretch *first = s->stretches, *const end = first + s->stretch_count;
    for (stretch *next = first + 1; first < end; next++)
      if (next == end || next->label != first->label) {
        if (may_count(s, segment, first))
          resolve_profile(s, first, next);
        first = next;
      }
  }
  free(shape);
}

static int by_label(const void *one, const void *other) {
  const stretch *a = one, *b = other;
  return a->label != b->label ? a->label - b->label : a->face - b->face;
}

static int by_place(const void *one, const void *other) {
  const knot *a = one, *b = other;
  return a->face != b->face ? a->face - b->face : (a->shift > b->shift) - (a->shift < b->shift);
}

// Edges that move may be anywhere, so the faces are then taken whole.
static bool list_stretches(survey *s, int faces) {
  const bool is_divided =
      has_edges(s->whole, s->which) && !s->whole->parameters.has_moving_ends[s->which];
  s->stretches = allocate_or_fail(s->report, (size_t)faces, MAX_FACE_PARTS * sizeof *s->stretches);
  if (!s->stretches)
    return false;
  const span segments = s->whole->parameters.segments[s->which];
  for (int n = 0; n < faces; n++) {
    face_parts parts = {.count = 1, .part = {{segments.first + segments.count - 1, 1, 0, 1}}};
    if (is_divided)
      divide_face(s->whole, s->which, n, 0, 0, FIXED_HALVINGS, true, &parts);
    for (const face_part *part = parts.part; part < parts.part + parts.count; part++) {
      const points at = point_at(s, n, part->middle);
      const int label = is_divided ? label_between(s->whole, s->which, &at, &at, true, NULL) : 0;
      s->stretches[s->stretch_count++] = (stretch){n, label, *part, 0};
    }
  }
  qsort(s->stretches, (size_t)s->stretch_count, sizeof *s->stretches, by_label);
  return true;
}

static side_knots table_of(survey *s, int faces) {
  int *first = allocate_or_fail(s->report, (size_t)faces + 1, sizeof *first);
  double *shifts = allocate_or_fail(s->report, (size_t)s->knot_count, sizeof *shifts);
  qsort(s->knots, (size_t)s->knot_count, sizeof *s->knots, by_place);
  for (int n = 0, k = 0, count = 0; first && shifts && n < faces; first[++n] = count)
    for (; k < s->knot_count && s->knots[k].face == n; k++)
      if (k == 0 || by_place(&s->knots[k - 1], &s->knots[k]) != 0)
        shifts[count++] = s->knots[k].shift;
  if (first && shifts)
    return (side_knots){first, shifts};
  free(first);
  free(shifts);
  return (side_knots){NULL, NULL};
}

void add_knots(context *ctx, const problem *p, report *r) {
  const context whole = with_margins(context_of(p, (span){0, p->mesh.ny}), BOTH_AXES);
  for (side which = LEFT; which < SIDE_COUNT; which++) {
    const int faces = count_along(&whole.patch.grid, which < BOTTOM);
    const span segments = whole.parameters.segments[which];
    if (whole.patch.sides[which] != SIDE_SEGMENTS)
      continue;
    survey s = {.whole = &whole, .which = which, .report = r, .profile = p->program};
    for (int n = segments.first; n < segments.first + segments.count; n++)
      for (int v = 0; v < GIVEN_VALUES && p->program.regions[n].kind >= SIDE_OUTLET; v++)
        if (uses_operand(p, p->program.regions[n].value[v], along(which)) &&
            (s.stretches || list_stretches(&s, faces)))
          resolve_formula(&s, p, n, p->program.regions[n].value[v]);
    if (s.knot_count > 0) {
      ctx->patch.knots[which] = table_of(&s, faces);
      ctx->parameters.has_fluxes[which] = ctx->model.has_side_fluxes = true;
    }
    free(s.stretches);
    free(s.knots);
  }
}

void free_knots(context *ctx) {
  for (side which = LEFT; which < SIDE_COUNT; which++) {
    free((void *)ctx->patch.knots[which].first);
    free((void *)ctx->patch.knots[which].shifts);
    ctx->patch.knots[which] = (side_knots){NULL, NULL};
  }
}

void allow_for_knots(context *ctx, const problem *p, report *r) {
  add_knots(ctx, p, r);
  free_knots(ctx);
}
