// What the states of regions, segments and the shock tube may give together.
#include <string.h>

#include "formula/expressions.h"
#include "formula/given_state.h"
#include "reader.h"

static bool check_values(reader *r, unsigned mask, const char *pure, const origin *at,
                         const char *path) {
  if (count_thermodynamic_values(mask) > 2)
    return complain(
        r->diagnostics, at,
        "%s gives its state twice over: give only two of density, pressure and temperature", path);
  if (pure && mask & FRACTION_BITS)
    return complain(r->diagnostics, at, "%s gives its gas twice over: give either gas or fractions",
                    path);
  return gives(mask, SHOCK_MACH) || !gives(mask, SHOCK_ANGLE) ||
         complain(r->diagnostics, at, "%s has a shock_angle but no shock_mach", path);
}

bool compile_state(reader *r, const region *given, const origin *at, const char *path,
                   compiled_region *compiled) {
  for (int v = 0; v < GIVEN_VALUES; v++)
    compiled->value[v] = given->value[v].code;
  if (!check_values(r, values_of(compiled), given->gas, at, path))
    return false;
  if (!given->gas)
    return true;
  const int pure = find_gas(r, at, path, given->gas);
  bool good = pure != UNSET;
  for (int n = 0; n < r->problem->mixture.gases && good; n++)
    good = add_code(r, at, path, single_load(r->pool, OPERAND_CONSTANT, n == pure),
                    &compiled->value[FIRST_FRACTION + n]);
  return good;
}

static bool has_shock(const tube_side *s) { return !isnan(s->value[SHOCK_MACH]); }

bool values_of_state(reader *r, tube_side *given, const char *path, unsigned *mask) {
  const origin *at = origin_at(r, path);
  *mask = 0;
  for (int v = 0; v < GIVEN_VALUES; v++)
    *mask |= (unsigned)!isnan(given->value[v]) << v;
  if (!check_values(r, *mask, given->gas, at, path))
    return false;
  const int pure = given->gas ? find_gas(r, at, path, given->gas) : UNSET;
  for (int n = 0; n < r->problem->mixture.gases && pure != UNSET; n++) {
    given->value[FIRST_FRACTION + n] = n == pure;
    *mask |= 1U << (FIRST_FRACTION + n);
  }
  return true;
}

// `state` holds the side's defaults, or behind a shock the other side's state.
static void resolve_tube_side(reader *r, side which, double *state) {
  problem *p = r->problem;
  tube_side *given = &p->initial.sides[which];
  const char *path = pool_format(r->pool, "initial.shock_tube.%s", side_names[which]);
  const origin *at = origin_at(r, path);
  unsigned mask;
  if (!values_of_state(r, given, path, &mask))
    return;
  if (has_shock(given) && (given->gas || mask & (GIVES_DENSITY | GIVES_VELOCITY | GIVES_PRESSURE |
                                                 GIVES_TEMPERATURE | FRACTION_BITS)))
    complain(r->diagnostics, at,
             "%s gives its state twice over: with shock_mach, it follows from the other side's",
             path);
  if (!gives(mask, SHOCK_ANGLE))
    given->value[SHOCK_ANGLE] = p->initial.angle + (which == RIGHT ? 180 : 0);
  if (change_state(&p->mixture, mask | 1U << SHOCK_ANGLE, given->value, state) == BAD_FRACTIONS)
    complain(r->diagnostics, at, "%s: " FRACTION_RULE, path);
  given->gas = NULL;
  for (int v = 0; v < GIVEN_VALUES; v++)
    given->value[v] =
        v < POINT_VALUES && v != FIRST_FRACTION && p->value_names[v] ? state[v] : (double)NAN;
}

void resolve_tube_states(reader *r) {
  problem *p = r->problem;
  double *states[] = {p->initial.tube.left, p->initial.tube.right};
  const double sod[][POINT_VALUES] = {{1, 0, 0, 1, 1}, {0.125, 0, 0, 0.1, 1}};
  const side first = has_shock(&p->initial.sides[LEFT]) ? RIGHT : LEFT, second = first ^ 1;
  if (has_shock(&p->initial.sides[first]))
    COMPLAIN_AT(
        r, "initial.shock_tube",
        "initial.shock_tube: only one side can have a shock_mach, since its shock runs into "
        "the other");
  memcpy(states[first], sod[first], sizeof sod[0]);
  resolve_tube_side(r, first, states[first]);
  memcpy(states[second], has_shock(&p->initial.sides[second]) ? states[first] : sod[second],
         sizeof sod[0]);
  resolve_tube_side(r, second, states[second]);
}

// In the order of the words of a segment's type.
static const struct {
  side_kind kind;
  unsigned needs, allows;
  const char *rule;
} types[] = {
    {SIDE_OUTFLOW, 0, 0, "either a type or a state's values"},
    {SIDE_WALL, 0, 0, "either a type or a state's values"},
    {SIDE_INITIAL, 0, 0, "either a type or a state's values"},
    {SIDE_OPEN, 0, ~0U, NULL},
    {SIDE_OUTLET, GIVES_PRESSURE, GIVES_PRESSURE, "a pressure and nothing else, as an outlet"},
    {SIDE_RESERVOIR, 0, ~(unsigned)(GIVES_VELOCITY | GIVES_SHOCK),
     "a pressure and a density, or either with a temperature, and no velocity, as a reservoir"},
    {SIDE_NO_SLIP, 0, GIVES_VELOCITY | GIVES_TEMPERATURE,
     "no more than a velocity and a temperature, as a no-slip wall"},
    {SIDE_INLET, GIVES_TEMPERATURE, ~(unsigned)(GIVES_DENSITY | GIVES_PRESSURE | GIVES_SHOCK),
     "a velocity and a temperature, and no density, pressure or shock, as an inlet"}};

side_kind kind_of_segment(reader *r, const region *segment, unsigned given, const origin *at,
                          const char *path) {
  if (segment->type == UNSET && given)
    return SIDE_STATE;
  const int type = segment->type == UNSET ? 0 : segment->type;
  if (segment->type != UNSET && !(types[type].needs & ~given) && !(given & ~types[type].allows) &&
      (types[type].kind != SIDE_RESERVOIR || is_whole_state(given)))
    return types[type].kind == SIDE_OPEN && given ? SIDE_OPEN_TO_STATE : types[type].kind;
  complain(r->diagnostics, at, "%s must give %s", path, types[type].rule);
  return SIDE_NONE;
}

void add_region(reader *r, compiled_region next) {
  r->regions = pool_grow(r->pool, r->regions, (size_t)r->problem->region_count, sizeof next);
  r->regions[r->problem->region_count++] = next;
}

// A constant often brings one condition into several values, and testing it once is enough.
static bool is_listed(const reader *r, int first_jump, span condition) {
  for (int n = first_jump; n < r->problem->region_count; n++)
    if (is_same_code(r->code, r->regions[n].where, condition))
      return true;
  return false;
}

// A no-slip wall has none, since it lets nothing through.
void add_jumps(reader *r, span segments, operand_kind along_side) {
  r->problem->program.code = r->code;
  span *found = pool_allocate(r->pool, MAX_FORMULA_LENGTH * sizeof *found);
  for (int n = segments.first; n < segments.first + segments.count; n++) {
    const int first_jump = r->problem->region_count;
    for (int v = 0; v < GIVEN_VALUES && r->regions[n].kind != SIDE_NO_SLIP; v++)
      for (int k = find_conditions(r->code, r->regions[n].value[v], found); k-- > 0;)
        if (uses_operand(r->problem, found[k], along_side) && !is_listed(r, first_jump, found[k]))
          add_region(r, (compiled_region){.where = found[k], .kind = SIDE_NONE});
  }
  add_region(r, (compiled_region){.kind = SIDE_NONE});
}

// A later state may leave values to an earlier one.
static bool starts_with_whole_state(const reader *r, const region_list *segments) {
  for (int n = 0; n < segments->compiled.count; n++) {
    const compiled_region *segment = &r->regions[segments->compiled.first + n];
    if (segment->kind == SIDE_STATE || segment->kind == SIDE_OPEN_TO_STATE)
      return is_whole_state(values_of(segment));
  }
  return true;
}

// A wall cannot move toward the gas.
static void check_no_slip(reader *r, side which, const origin *at) {
  const problem *p = r->problem;
  const region_list *segments = &p->boundary[which];
  const int normal = which < BOTTOM ? 1 : 2;
  bool is_no_slip = segments->kind == SIDE_NO_SLIP;
  for (int n = 0; n < segments->compiled.count; n++) {
    const compiled_region *segment = &r->regions[segments->compiled.first + n];
    const span code = segment->value[normal];
    if (segment->kind != SIDE_NO_SLIP)
      continue;
    is_no_slip = true;
    if (code.count > 1 || (code.count == 1 && (r->code[code.first].operand != OPERAND_CONSTANT ||
                                               r->code[code.first].constant != 0)))
      complain(r->diagnostics, at,
               "boundary.%s: a no_slip wall moves only along itself, so its %s must be 0",
               side_names[which], p->value_names[normal]);
  }
  if (is_no_slip && !is_viscous(p))
    complain(r->diagnostics, at,
             "boundary.%s is no_slip, which needs a viscosity above 0; \"wall\" lets the gas slide",
             side_names[which]);
}

static void check_inlets(reader *r, side which, const origin *at) {
  const span segments = r->problem->boundary[which].compiled;
  const int normal = which < BOTTOM ? W_VELOCITY_X : W_VELOCITY_Y;
  for (int n = 0; n < segments.count; n++) {
    const compiled_region *segment = &r->regions[segments.first + n];
    if (segment->kind == SIDE_INLET && segment->value[normal].count == 0)
      complain(r->diagnostics, at,
               "boundary.%s[%d] is an inlet, so it needs a %s, which is %s 0 for gas that enters",
               side_names[which], n, r->problem->value_names[normal],
               which % 2 ? "below" : "above");
  }
}

void check_sides(reader *r) {
  for (int s = 0; s < SIDE_COUNT; s++) {
    const region_list *here = &r->problem->boundary[s];
    const origin *at = origin_at(r, pool_format(r->pool, "boundary.%s", side_names[s]));
    if (here->kind == SIDE_PERIODIC && r->problem->boundary[s ^ 1].kind != SIDE_PERIODIC)
      complain(r->diagnostics, at, "boundary.%s is periodic, so boundary.%s must be periodic too",
               side_names[s], side_names[s ^ 1]);
    if (here->items && at && at->displaced && strcmp(at->displaced, "open") != 0 &&
        strcmp(at->displaced, "outflow") != 0 && here->items[0].where.text)
      complain(r->diagnostics, at,
               "this would turn the rest of boundary.%s from \"%s\" to open; give the whole "
               "side, as in boundary.%s=({type=wall}, {where=...})",
               side_names[s], at->displaced, side_names[s]);
    check_no_slip(r, (side)s, at);
    check_inlets(r, (side)s, at);
    if (!starts_with_whole_state(r, here))
      complain(r->diagnostics, at,
               "boundary.%s: its first state needs both a density and a pressure, or either with a "
               "temperature",
               side_names[s]);
  }
}
