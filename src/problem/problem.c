#include "problem.h"

#include "gas/mixture.h"
#include "grid/grid.h"

const char *const field_names[] = {"density",      "momentum_x",  "momentum_y",
                                   "total_energy", "velocity_x",  "velocity_y",
                                   "pressure",     "sound_speed", NULL};
const char *const side_names[] = {"left", "right", "bottom", "top", NULL};
const char *const precision_names[] = {"double", "single", NULL};
const field primitive_fields[STATE_SIZE] = {DENSITY, VELOCITY_X, VELOCITY_Y, PRESSURE};

int count_of_fields(const problem *p) { return scalar_field(scalar_count(&p->mixture)); }

const char *name_of_field(const problem *p, int number) {
  return number < FLOW_FIELDS ? field_names[number] : p->scalar_names[number - FLOW_FIELDS];
}

bool uses_operand(const problem *p, span code, operand_kind operand) {
  for (int n = 0; n < code.count; n++) {
    const operand_kind own = p->program.code[code.first + n].operand;
    if (own == operand || (own == OPERAND_NOISE && (operand == OPERAND_X || operand == OPERAND_Y)))
      return true;
  }
  return false;
}

int margin_of(const mesh *m, side which) {
  const int axis = (int)which / 2,
            count = count_along(m, axis) - m->margins[which] - m->margins[which ^ 1];
  const axis_table *t = &m->axes[axis];
  return t->cells ? (which % 2 ? t->last - (count - 1) : -t->first) - CELLS_PAST_ENDS : 0;
}

bool has_state_beyond(const problem *p, side which) {
  const span segments = p->boundary[which].compiled;
  return has_margin(p, which) && segments.count > 0 &&
         p->program.regions[segments.first].kind == SIDE_OPEN_TO_STATE;
}

// Nothing flows along a direction one cell wide, whatever its sides; and a margin has its own end.
static bool is_in_use(const problem *p, side which) {
  return (which < BOTTOM ? p->mesh.nx : p->mesh.ny) > 1 && !has_margin(p, which) &&
         !p->grid.lacks_margins[which / 2];
}

static bool diffuses_anything(const problem *p) {
  bool any = is_viscous(p);
  for (int n = 0; n < p->tracers.count; n++)
    any |= p->tracers.items[n].diffusivity > 0;
  return any;
}

// Copies would drift, once local steps have brought the end of a margin within reach.
bool holds_end_of_margin(const problem *p, side which) {
  return has_margin(p, which) && p->solver.has_local_steps;
}

// Only a side of segments finds fluxes of its own, and what none covers is open.
side_kind kind_at_end(const problem *p, side which) {
  const side_kind kind = (side_kind)p->boundary[which].kind;
  return holds_end_of_margin(p, which)               ? SIDE_INITIAL
         : !is_in_use(p, which)                      ? SIDE_OUTFLOW
         : kind == SIDE_OPEN && diffuses_anything(p) ? SIDE_SEGMENTS
                                                     : kind;
}

bool is_timed_side(const problem *p, side which) {
  const region_list *segments = &p->boundary[which];
  bool is_timed = false;
  for (int n = 0; n < segments->compiled.count; n++) {
    is_timed |= uses_operand(p, segments->items[n].where.code, OPERAND_T);
    for (int v = 0; v < GIVEN_VALUES; v++)
      is_timed |= uses_operand(p, segments->items[n].value[v].code, OPERAND_T);
  }
  return is_timed && is_in_use(p, which);
}

// The condition of a side's jump n, which is empty after the last: see boundary/face_parts.h.
static span jump_of(const problem *p, side which, int n) {
  const span segments = p->boundary[which].compiled;
  return segments.count > 0 ? p->program.regions[segments.first + segments.count + n].where
                            : (span){0};
}

bool side_has_fluxes(const problem *p, side which) {
  const region_list *segments = &p->boundary[which];
  const int count = segments->compiled.count;
  const bool has_edges = count > 0 && (segments->items[count - 1].where.code.count > 0 ||
                                       jump_of(p, which, 0).count > 0);
  return (has_edges && is_in_use(p, which)) ||
         (is_timed_side(p, which) && has_side_kind(p, which, SIDE_STATE)) ||
         has_side_kind(p, which, SIDE_OUTLET) || has_side_kind(p, which, SIDE_RESERVOIR) ||
         has_side_kind(p, which, SIDE_INLET) ||
         (diffuses_anything(p) &&
          (has_side_kind(p, which, SIDE_OPEN) || has_side_kind(p, which, SIDE_OPEN_TO_STATE)));
}

bool has_moving_ends(const problem *p, side which) {
  const region_list *segments = &p->boundary[which];
  bool moves = false;
  for (int n = 0; n < segments->compiled.count; n++)
    moves |= uses_operand(p, segments->items[n].where.code, OPERAND_T);
  for (int n = 0; jump_of(p, which, n).count > 0; n++)
    moves |= uses_operand(p, jump_of(p, which, n), OPERAND_T);
  return moves;
}

bool has_side_kind(const problem *p, side which, side_kind kind) {
  const region_list *segments = &p->boundary[which];
  bool has = segments->kind == (int)kind, is_covered = segments->compiled.count == 0;
  for (int n = 0; n < segments->compiled.count; n++) {
    const compiled_region *segment = &p->program.regions[segments->compiled.first + n];
    has |= segment->kind == kind;
    is_covered |= segment->where.count == 0;
  }
  return (has || (kind == SIDE_OPEN && !is_covered)) && is_in_use(p, which);
}

bool is_closed(const problem *p) {
  bool closed = true;
  for (side s = LEFT; s < SIDE_COUNT; s++) {
    const region_list *own = &p->boundary[s];
    bool is_shut =
        own->kind == SIDE_WALL || own->kind == SIDE_NO_SLIP || own->kind == SIDE_PERIODIC;
    for (int n = 0; n < own->compiled.count; n++) {
      const compiled_region *segment = &p->program.regions[own->compiled.first + n];
      is_shut = (segment->kind == SIDE_WALL || segment->kind == SIDE_NO_SLIP) &&
                (is_shut || segment->where.count == 0);
    }
    closed &= is_shut || (s < BOTTOM ? p->mesh.nx : p->mesh.ny) == 1;
  }
  return closed;
}

bool holds_initial_state(const problem *p, side which) {
  return holds_end_of_margin(p, which) || has_side_kind(p, which, SIDE_INITIAL) ||
         has_side_kind(p, which, SIDE_OPEN) ||
         (has_side_kind(p, which, SIDE_OUTLET) && gravity_of(p) != ABSENT);
}

double fixed_viscosity(const problem *p, int of_gas) {
  const formula *f = &settings_of_gas(p, of_gas)->viscosity;
  return f->expression ? NAN : f->code.count > 0 ? p->program.code[f->code.first].constant : 0;
}

const char *name_of_source(const problem *p, int v) {
  return v < STATE_SIZE ? field_names[v]
                        : p->value_names[value_of_scalar(&p->mixture, v - STATE_SIZE)];
}

bool is_viscous(const problem *p) {
  bool any = false;
  for (int n = 0; n < p->mixture.gases; n++)
    any |= fixed_viscosity(p, n) != 0;
  return any;
}

presence gravity_of(const problem *p) {
  presence most = ABSENT;
  for (const formula *f = p->gravity; f < p->gravity + 2; f++) {
    if (f->code.count == 0)
      continue;
    const instruction first = p->program.code[f->code.first];
    if (f->code.count > 1 || first.operand != OPERAND_CONSTANT)
      return VARYING;
    most = first.constant != 0 ? UNIFORM : most;
  }
  return most;
}
