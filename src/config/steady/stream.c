// The stream: its state, which lies beneath the regions and beyond the open sides, and its
// viscosity.
#include <math.h>
#include <string.h>

#include "config/reader.h"
#include "formula/given_state.h"

static bool check_speed(reader *r, unsigned mask) {
  const stream_settings *s = &r->problem->stream;
  if (mask & GIVES_VELOCITY && !(isnan(s->mach) && isnan(s->angle)))
    return COMPLAIN_AT(r, "stream",
                       "stream gives its velocity twice over: give either mach and angle, or "
                       "velocity_x and velocity_y");
  if (mask & GIVES_SHOCK)
    return COMPLAIN_AT(r, "stream", "stream takes no shock_mach or shock_angle; a region does");
  return mask & GIVES_VELOCITY || !isnan(s->mach) ||
         COMPLAIN_AT(r, "stream", "stream needs a mach, or a velocity");
}

// The defaults suit a gas constant of 1. In SI units they would fill in 1 Pa, or 252 K.
static bool check_units(reader *r, unsigned mask, double gas_constant) {
  const int given = gives(mask, W_DENSITY) + gives(mask, W_PRESSURE) + gives(mask, TEMPERATURE);
  return given != 1 || gas_constant == 1 ||
         COMPLAIN_AT(r, "stream",
                     "stream needs two of density, pressure and temperature, since its gas "
                     "constant is not 1");
}

// The gas comes first, since the default density is its gamma.
static bool find_state(reader *r) {
  problem *p = r->problem;
  stream_settings *s = &p->stream;
  tube_side given = s->given;
  unsigned mask;
  if (!values_of_state(r, &given, "stream", &mask) || !check_speed(r, mask))
    return false;
  memcpy(s->state, (double[POINT_VALUES]){1, 0, 0, 1, 1}, sizeof s->state);
  if (change_state(&p->mixture, mask & FRACTION_BITS, given.value, s->state) == BAD_FRACTIONS)
    return COMPLAIN_AT(r, "stream", "stream: " FRACTION_RULE);
  if (!check_units(r, mask, mixed_gas_constant(&p->mixture, s->state + FIRST_FRACTION)))
    return false;
  const double gamma = gamma_of(&p->mixture, s->state + FIRST_FRACTION);
  s->state[W_DENSITY] = gamma;
  s->state[W_PRESSURE] = 1;
  change_state(&p->mixture, mask & ~FRACTION_BITS, given.value, s->state);
  double *velocity = s->state + W_VELOCITY_X;
  if (mask & GIVES_VELOCITY) {
    s->speed = sqrt(velocity[0] * velocity[0] + velocity[1] * velocity[1]);
    for (int axis = 0; axis < 2; axis++)
      s->direction[axis] = velocity[axis] / s->speed;
  } else {
    s->speed = s->mach * sqrt(gamma * s->state[W_PRESSURE] / s->state[W_DENSITY]);
    direction_of(isnan(s->angle) ? 0 : s->angle, &s->direction[0], &s->direction[1]);
    for (int axis = 0; axis < 2; axis++)
      velocity[axis] = s->speed * s->direction[axis] + 0.0;
  }
  return (s->speed > 0 && isfinite(dynamic_pressure(s)) && dynamic_pressure(s) > 0) ||
         COMPLAIN_AT(r, "stream", "stream must move, with a finite dynamic pressure");
}

static void set_viscosities(reader *r) {
  problem *p = r->problem;
  const stream_settings *s = &p->stream;
  const double viscosity = s->state[W_DENSITY] * s->speed * s->length / s->reynolds;
  for (int n = 0; n < p->mixture.gases; n++) {
    gas_settings *g = p->gases.count > 0 ? &p->gases.items[n] : &p->gas;
    const char *path = p->gases.count > 0 ? g->key : "gas";
    if (origin_of_member(r, path, "viscosity"))
      complain(r->diagnostics, origin_of_member(r, path, "viscosity"),
               "%s.viscosity and stream.reynolds both set the viscosity; give only one", path);
    g->viscosity = (formula){0};
    add_code(r, NULL, "stream", single_load(r->pool, OPERAND_CONSTANT, viscosity),
             &g->viscosity.code);
  }
}

static void hold_stream(reader *r, compiled_region *segment) {
  const problem *p = r->problem;
  segment->kind = SIDE_OPEN_TO_STATE;
  for (int v = 0; v < POINT_VALUES; v++)
    if (p->value_names[v])
      add_code(r, NULL, "stream", single_load(r->pool, OPERAND_CONSTANT, p->stream.state[v]),
               &segment->value[v]);
}

// Under gravity a uniform state is not the one far away, so there the sides go on as they start.
static void open_sides_to_stream(reader *r) {
  problem *p = r->problem;
  for (side s = LEFT; s < SIDE_COUNT && !p->gravity[0].text && !p->gravity[1].text; s++) {
    region_list *own = &p->boundary[s];
    if (own->kind == SIDE_OPEN) {
      region *whole = pool_allocate(r->pool, sizeof *whole);
      whole->place = "stream";
      *own = (region_list){SIDE_SEGMENTS, whole, {p->region_count, 1}, .is_plain_stream = true};
      add_region(r, (compiled_region){.kind = SIDE_OPEN});
      add_region(r, (compiled_region){.kind = SIDE_NONE});
    }
    for (int n = 0; n < own->compiled.count; n++)
      if (r->regions[own->compiled.first + n].kind == SIDE_OPEN)
        hold_stream(r, &r->regions[own->compiled.first + n]);
  }
}

bool resolve_stream(reader *r) {
  problem *p = r->problem;
  stream_settings *s = &p->stream;
  if (!find_state(r))
    return false;
  if (origin_at(r, "initial.shock_tube"))
    return COMPLAIN_AT(r, "stream",
                       "stream and initial.shock_tube both fill the grid; give only one");
  if (p->grid.geometry == AXISYMMETRIC && s->direction[1] != 0)
    return COMPLAIN_AT(r, "stream",
                       "stream must run along the axis, since grid.geometry is "
                       "axisymmetric; leave out its angle");
  if (isnan(s->centre[0]))
    s->centre[0] = 0.25, s->centre[1] = 0;
  if (!isnan(s->reynolds))
    set_viscosities(r);
  open_sides_to_stream(r);
  return true;
}
