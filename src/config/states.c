#include "states.h"

#include <string.h>

#include "gases.h"
#include "physics/given_state.h"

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
  for (int n = 0; n < r->config->problem.mixture.gases && good; n++)
    good = add_code(r, at, path, single_load(r->pool, OPERAND_CONSTANT, n == pure),
                    &compiled->value[FIRST_FRACTION + n]);
  return good;
}

static bool has_shock(const tube_side *s) { return !isnan(s->value[SHOCK_MACH]); }

// `state` holds the side's defaults, or behind a shock the other side's state.
static void resolve_tube_side(reader *r, side which, double *state) {
  config *c = r->config;
  tube_side *given = &c->problem.initial.sides[which];
  const char *path = pool_format(r->pool, "initial.shock_tube.%s", side_names[which]);
  const origin *at = origin_at(r, path);
  unsigned mask = 0;
  for (int v = 0; v < GIVEN_VALUES; v++)
    mask |= (unsigned)!isnan(given->value[v]) << v;
  if (!check_values(r, mask, given->gas, at, path))
    return;
  if (has_shock(given) && (given->gas || mask & (GIVES_DENSITY | GIVES_VELOCITY | GIVES_PRESSURE |
                                                 GIVES_TEMPERATURE | FRACTION_BITS)))
    complain(r->diagnostics, at,
             "%s gives its state twice over: with shock_mach, it follows from the other side's",
             path);
  const int pure = given->gas ? find_gas(r, at, path, given->gas) : UNSET;
  for (int n = 0; n < c->problem.mixture.gases && pure != UNSET; n++) {
    given->value[FIRST_FRACTION + n] = n == pure;
    mask |= 1U << (FIRST_FRACTION + n);
  }
  if (!gives(mask, SHOCK_ANGLE))
    given->value[SHOCK_ANGLE] = c->problem.initial.angle + (which == RIGHT ? 180 : 0);
  if (change_state(&c->problem.mixture, mask | 1U << SHOCK_ANGLE, given->value, state) ==
      BAD_FRACTIONS)
    complain(r->diagnostics, at, "%s: " FRACTION_RULE, path);
  given->gas = NULL;
  for (int v = 0; v < GIVEN_VALUES; v++)
    given->value[v] = v < POINT_VALUES && v != FIRST_FRACTION && c->problem.value_names[v]
                          ? state[v]
                          : (double)NAN;
}

void resolve_tube_states(reader *r) {
  config *c = r->config;
  double *states[] = {c->problem.initial.tube.left, c->problem.initial.tube.right};
  const double sod[][POINT_VALUES] = {{1, 0, 0, 1, 1}, {0.125, 0, 0, 0.1, 1}};
  const side first = has_shock(&c->problem.initial.sides[LEFT]) ? RIGHT : LEFT, second = first ^ 1;
  if (has_shock(&c->problem.initial.sides[first]))
    complain(r->diagnostics, origin_at(r, "initial.shock_tube"),
             "initial.shock_tube: only one side can have a shock_mach, since its shock runs into "
             "the other");
  memcpy(states[first], sod[first], sizeof sod[0]);
  resolve_tube_side(r, first, states[first]);
  memcpy(states[second], has_shock(&c->problem.initial.sides[second]) ? states[first] : sod[second],
         sizeof sod[0]);
  resolve_tube_side(r, second, states[second]);
}
