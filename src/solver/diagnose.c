#include "diagnose.h"

#include "boundary/face_parts.h"
#include "problem/axes.h"
#include "shares/cell_shares.h"
#include "state/context.h"
#include "state/profiles.h"

// What the value fails to be, or NULL.
static const char *unmet_demand(const problem *p, int v, double value) {
  const bool is_velocity = v == 1 || v == 2, is_single = p->precision == PRECISION_SINGLE;
  if (!isfinite(value) || (!is_velocity && value <= 0))
    return is_velocity ? "be finite" : "be finite and above 0";
  if (fabs(value) >= 1 / (is_single ? SINGLE_TINY : DOUBLE_TINY))
    return is_single ? "be of a size below 1e30 in single precision" : "be of a size below 1e280";
  if (!is_velocity && (is_single ? (float)value <= (float)SINGLE_TINY : value <= DOUBLE_TINY))
    return is_single ? "be above 1e-30 in single precision" : "be above 1e-280";
  return NULL;
}

static double given_value(const problem *p, const region *next, int v, points at,
                          const point_states *before) {
  double value = 1;
  at.states = before->value;
  if (next->value[v].text)
    evaluate(&p->program, next->value[v].code, &at, &value);
  return value;
}

// For a region that covers the point.
static bool check_change(const problem *p, const region *next, const points *at,
                         const point_states *before, change_fault fault, side_kind kind,
                         const char *point, report *r) {
  if (fault == BAD_FRACTIONS)
    return refuse(r, "%s: at %s, " FRACTION_RULE, next->place, point);
  for (int v = 1; v < GIVEN_VALUES; v++) {
    if (v < FIRST_TRACER && !(v < 3 && (kind == SIDE_NO_SLIP || kind == SIDE_INLET)))
      continue;
    const double value = given_value(p, next, v, *at, before);
    if (!isfinite(value) || (v == TEMPERATURE && value <= 0) || (v == SHOCK_MACH && value < 1))
      return refuse(r, "%s: %s is %g at %s; it must be finite%s", next->place, p->value_names[v],
                    isnan(value) ? (double)NAN : value, point,
                    v == TEMPERATURE  ? " and above 0"
                    : v == SHOCK_MACH ? " and at least 1"
                                      : "");
  }
  return true;
}

// Returns whether it found nothing wrong.
static bool check_point(const problem *p, const region_list *list, points *at, point_states *state,
                        const char *when, report *r) {
  const region *setter[STATE_SIZE] = {NULL};
  char point[160];
  const bool is_side = list != &p->initial.regions; // whose points count the margins' cells too
  snprintf(point, sizeof point, "(x, y) = (%.9g, %.9g), cell (%d, %d)%s", at->x[0], at->y,
           at->i - is_side * margin_of(&p->mesh, LEFT),
           at->j - is_side * margin_of(&p->mesh, BOTTOM), when);
  for (int n = 0; n < list->compiled.count; n++) {
    const region *next = &list->items[n];
    const point_states before = *state;
    if (apply_region(&p->mixture, &p->program, list->compiled.first + n, at, state))
      return refuse(r, "%s: where is NaN at %s", next->place, point);
    if (state->top[0] == list->compiled.first + n &&
        !check_change(p, next, at, &before, state->fault, p->program.regions[state->top[0]].kind,
                      point, r))
      return false;
    for (int v = 0; v < STATE_SIZE && state->top[0] == list->compiled.first + n; v++)
      setter[v] = next->value[v].text ? next : setter[v];
  }
  const side_kind kind = !is_side            ? SIDE_STATE
                         : state->top[0] < 0 ? SIDE_OPEN
                                             : p->program.regions[state->top[0]].kind;
  if (kind < SIDE_OUTLET || kind == SIDE_INLET)
    return true;
  for (int v = kind == SIDE_OUTLET ? STATE_SIZE - 1 : 0; v < STATE_SIZE; v++) {
    const char *name = field_names[primitive_fields[v]];
    const double value = state->value[0][v];
    const char *demand = unmet_demand(p, v, value);
    if (!demand)
      continue;
    if (!setter[v])
      return isnan(value)
                 ? refuse(r, "no %s gives a %s at %s",
                          is_side ? "boundary segment" : "region of initial.regions", name, point)
                 : true;
    return refuse(r, "%s: %s is %g at %s; it must %s", setter[v]->place, name,
                  isnan(value) ? (double)NAN : value, point, demand);
  }
  return true;
}

// The file's values were checked as they were read, so any sound ones will do.
static void stand_in_for_file(const problem *p, point_states *state) {
  for (int v = 0; v < STATE_SIZE && p->initial.file; v++)
    state->value[0][v] = gives(p->initial.not_in_file, v) ? state->value[0][v] : 1;
}

static void check_initial_point(const problem *p, points at, point_states state, report *r) {
  check_point(p, &p->initial.regions, &at, &state, "", r);
}

static void explain_bad_piece(const problem *p, const body_geometry *geometry,
                              const narrow_list *narrow, int i, int j, int rank, report *r) {
  point_states base;
  points at = base_of_cell(p, geometry, i, j, rank, &base);
  stand_in_for_file(p, &base);
  if (visit_shares(p, geometry, narrow, i, j, rank, &base, check_initial_point, r))
    return;
  const int samples = cut_piece_in(geometry, i, j, rank) ? 1 : samples_of(p);
  for (int n = 0; n < samples * samples && is_clean(r); n++) {
    if (samples > 1)
      move_to_sample(&p->mesh, n, samples, &at);
    if (p->initial.has_tube)
      apply_shock_tube(&p->mixture, &p->initial.tube, &at, &base);
    stand_in_for_file(p, &base);
    check_initial_point(p, at, base, r);
  }
}

void explain_bad_cell(const problem *p, const body_geometry *geometry, const narrow_list *narrow,
                      int i, int j, report *r) {
  for (int rank = 0; rank < count_of_pieces(geometry, i, j) && is_clean(r); rank++)
    explain_bad_piece(p, geometry, narrow, i, j, rank, r);
}

static void check_side_point(const problem *p, side which, points at, const char *when, report *r) {
  point_states state;
  clear_states(&p->mixture, &state);
  if (is_clean(r))
    check_point(p, &p->boundary[which], &at, &state, when, r);
}

// At every point where the kernels take the face's formulas.
static void check_face(const problem *p, const context *whole, side which, int n, double time,
                       const char *when, report *r) {
  face_parts parts;
  find_parts(whole, which, n, 0, time, false, &parts);
  for (const face_part *part = parts.part; part < parts.part + parts.count; part++) {
    const int depth = kind_of_part(whole, which, *part) > SIDE_INLET ? ghost_depth_of(p) : 0;
    for (int deep = 1; deep <= depth; deep++)
      check_side_point(p, which, point_of_side(whole, which, n, part->middle, deep, time), when, r);
    const knotted_part pieces = with_knots(whole, which, n, *part);
    for (int g = -1; g < 2 * pieces.pieces; g++) {
      const double shift =
          g < 0 ? part->middle : point_of_part(whole, which, n, &pieces, g % 2, g / 2).shift;
      check_side_point(p, which, point_of_side(whole, which, n, shift, ON_SIDE, time), when, r);
    }
  }
}

// Also at so many faces past each side's ends.
static void check_faces(const problem *p, const context *whole, int corner, double time,
                        const char *when, report *r) {
  for (side s = LEFT; s < SIDE_COUNT; s++) {
    const int length = count_along(&whole->patch.grid, s < BOTTOM);
    for (int n = -corner;
         n < length + corner && whole->patch.sides[s] == SIDE_SEGMENTS && is_clean(r); n++)
      check_face(p, whole, s, n, time, when, r);
  }
}

void explain_bad_boundary(const problem *p, double time, report *r) {
  context whole = with_margins(context_of(p, (span){0, p->mesh.ny}), BOTH_AXES);
  char when[48];
  snprintf(when, sizeof when, ", t = %.9g", time);
  check_faces(p, &whole, 0, time, when, r);
  if (is_clean(r)) // only then, since knots take a survey of the whole side
    add_knots(&whole, p, r);
  check_faces(p, &whole, ghost_depth_of(p), time, when, r);
  free_knots(&whole);
  refuse(r, "a boundary state%s has a pressure that is lost beside its kinetic energy", when);
}
