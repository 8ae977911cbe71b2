#include "segments.h"

#include <string.h>

#include "states.h"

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
     "no more than a velocity and a temperature, as a no-slip wall"}};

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
  const config *c = r->config;
  const region_list *segments = &c->problem.boundary[which];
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
               side_names[which], c->problem.value_names[normal]);
  }
  if (is_no_slip && !is_viscous(&c->problem))
    complain(r->diagnostics, at,
             "boundary.%s is no_slip, which needs a viscosity above 0; \"wall\" lets the gas slide",
             side_names[which]);
}

void check_sides(reader *r) {
  for (int s = 0; s < SIDE_COUNT; s++) {
    const region_list *here = &r->config->problem.boundary[s];
    const origin *at = origin_at(r, pool_format(r->pool, "boundary.%s", side_names[s]));
    if (here->kind == SIDE_PERIODIC && r->config->problem.boundary[s ^ 1].kind != SIDE_PERIODIC)
      complain(r->diagnostics, at, "boundary.%s is periodic, so boundary.%s must be periodic too",
               side_names[s], side_names[s ^ 1]);
    if (here->items && at->displaced && strcmp(at->displaced, "outflow") != 0 &&
        here->items[0].where.text)
      complain(r->diagnostics, at,
               "this would turn the rest of boundary.%s from \"%s\" to outflow; give the whole "
               "side, as in boundary.%s=({type=wall}, {where=...})",
               side_names[s], at->displaced, side_names[s]);
    check_no_slip(r, (side)s, at);
    if (!starts_with_whole_state(r, here))
      complain(r->diagnostics, at,
               "boundary.%s: its first state needs both a density and a pressure, or either with a "
               "temperature",
               side_names[s]);
  }
}
