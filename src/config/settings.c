#include "settings.h"

#include <math.h>
#include <string.h>

#include "physics/mixture.h"

const char *const field_names[] = {"density",      "momentum_x",  "momentum_y",
                                   "total_energy", "velocity_x",  "velocity_y",
                                   "pressure",     "sound_speed", NULL};
const char *const side_names[] = {"left", "right", "bottom", "top", NULL};
const char *const precision_names[] = {"double", "single", NULL};
const field primitive_fields[STATE_SIZE] = {DENSITY, VELOCITY_X, VELOCITY_Y, PRESSURE};

int count_of_fields(const config *c) { return carried_field(carried_count(&c->mixture)); }

const char *name_of_field(const config *c, int number) {
  return number < FLOW_FIELDS ? field_names[number] : c->carried_names[number - FLOW_FIELDS];
}

int index_of_definition(const definition_list *list, const char *name) {
  for (int n = 0; n < list->count; n++)
    if (strcmp(list->items[n].name, name) == 0)
      return n;
  return UNSET;
}

static bool are_same_or_unset(const double *a, const double *b, int count) {
  for (int n = 0; n < count; n++)
    if (a[n] != b[n] && !(isnan(a[n]) && isnan(b[n])))
      return false;
  return true;
}

bool is_same_picture(const picture_settings *a, const picture_settings *b) {
  return strcmp(a->show.name, b->show.name) == 0 && are_same_or_unset(a->range, b->range, 2) &&
         are_same_or_unset(a->window, b->window, 4) && a->scale == b->scale &&
         a->colormap == b->colormap && a->mirror == b->mirror && a->width == b->width &&
         a->frames == b->frames;
}

bool is_bare_image(const picture_settings *p) {
  return isnan(p->range[0]) && isnan(p->window[0]) && p->scale == SCALE_LINEAR &&
         p->colormap == UNSET && p->mirror == UNSET && p->width == UNSET;
}

bool uses_operand(const config *c, span code, operand_kind operand) {
  for (int n = 0; n < code.count; n++)
    if (c->program.code[code.first + n].operand == operand)
      return true;
  return false;
}

// Nothing flows along a direction one cell wide, whatever its sides.
static bool is_in_use(const config *c, side which) {
  return (which < BOTTOM ? c->mesh.nx : c->mesh.ny) > 1;
}

bool is_timed_side(const config *c, side which) {
  const region_list *segments = &c->boundary[which];
  bool is_timed = false;
  for (int n = 0; n < segments->compiled.count; n++) {
    is_timed |= uses_operand(c, segments->items[n].where.code, OPERAND_T);
    for (int v = 0; v < GIVEN_VALUES; v++)
      is_timed |= uses_operand(c, segments->items[n].value[v].code, OPERAND_T);
  }
  return is_timed && is_in_use(c, which);
}

bool has_side_kind(const config *c, side which, side_kind kind) {
  const region_list *segments = &c->boundary[which];
  bool has = segments->kind == (int)kind;
  for (int n = 0; n < segments->compiled.count; n++)
    has |= c->program.regions[segments->compiled.first + n].kind == kind;
  return has && is_in_use(c, which);
}

bool holds_initial_state(const config *c, side which) {
  return has_side_kind(c, which, SIDE_INITIAL) || has_side_kind(c, which, SIDE_OPEN);
}

bool is_viscous(const config *c) {
  bool any = false;
  for (int n = 0; n < c->mixture.gases; n++)
    any |= settings_of_gas(c, n)->viscosity > 0;
  return any;
}

static presence presence_of(const config *c, const formula *formulas, int count) {
  presence most = ABSENT;
  for (const formula *f = formulas; f < formulas + count; f++) {
    if (f->code.count == 0)
      continue;
    const instruction first = c->program.code[f->code.first];
    if (f->code.count > 1 || first.operand != OPERAND_CONSTANT)
      return VARYING;
    most = first.constant != 0 ? UNIFORM : most;
  }
  return most;
}

bool has_sources(const config *c) { return presence_of(c, c->sources, STATE_SIZE) != ABSENT; }
presence gravity_of(const config *c) { return presence_of(c, c->gravity, 2); }
