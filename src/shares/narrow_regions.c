#include "narrow_regions.h"

#include <stdlib.h>
#include <string.h>

#include "averaging.h"
#include "formula/regions.h"
#include "gas_parts.h"
#include "region_bounds.h"

// One value of one region.
typedef struct {
  region_stack stack;
  int region, value;
} profile;

static box_value bound_extent(const void *owner, formula_box box) {
  const profile *f = owner;
  return bound_showing(&f->stack, box, f->region, f->value);
}

static const compiled_region *code_of(const profile *f, int n) {
  return &f->stack.problem->program.regions[f->stack.regions[n].index];
}

static bool may_be_narrow(const profile *f) {
  const problem *p = f->stack.problem;
  const compiled_region *own = code_of(f, f->region);
  const span code = own->value[f->value];
  if (gives(GIVES_VELOCITY, f->value) ||
      !(uses_operand(p, code, OPERAND_X) || uses_operand(p, code, OPERAND_Y)))
    return false;
  return own->where.count > 0 || may_have_edges(p->program.code, code);
}

// Bounds on derivatives cannot follow the state so far, so the state beneath the region at the
// grid's centre stands for it. A profile there is judged with the region that gave it.
static void fix_fields(const profile *f, instruction *code, int count) {
  const problem *p = f->stack.problem;
  points at = {{p->mesh.centre_x}, p->mesh.centre_y};
  point_states beneath;
  clear_states(&p->mixture, &beneath);
  if (p->initial.has_tube)
    apply_shock_tube(&p->mixture, &p->initial.tube, &at, &beneath);
  for (int n = 0; n < f->region; n++)
    apply_region(&p->mixture, &p->program, f->stack.regions[n].index, &at, &beneath);
  for (instruction *next = code; next < code + count; next++)
    if (next->operand == OPERAND_FIELD) {
      const double value = field_of_state(&p->mixture, beneath.value[0], (int)next->constant);
      *next = (instruction){next->op, OPERAND_CONSTANT, isfinite(value) && value != 0 ? value : 1};
    }
}

// A tracer's profile leaves the flow at its centres, unless a later region makes the flow from it.
static unsigned values_shaped_by(const profile *f) {
  const problem *p = f->stack.problem;
  const unsigned tracers = STATE_BITS & ~FLOW_BITS;
  if (!gives(tracers, f->value))
    return STATE_BITS;
  for (int n = f->region + 1; n < f->stack.count; n++)
    for (int v = 0; v < GIVEN_VALUES; v++) {
      const span code = gives(tracers, v) ? (span){0} : code_of(f, n)->value[v];
      for (const instruction *next = p->program.code + code.first;
           next < p->program.code + code.first + code.count; next++)
        if (next->operand == OPERAND_FIELD && next->constant >= FLOW_FIELDS &&
            value_of_scalar(&p->mixture, ((int)next->constant - FLOW_FIELDS) / 2) == f->value)
          return STATE_BITS;
    }
  return tracers;
}

static bool add_cells(const mean_list *cells, unsigned values, narrow_list *list) {
  for (int n = 0; n < cells->count; n++) {
    narrow_cell *items = with_room_for_more(list->items, list->count, sizeof *items);
    if (!items)
      return false;
    list->items = items;
    items[list->count++] = (narrow_cell){cells->items[n].i, cells->items[n].j, values};
  }
  return true;
}

// The formula that is judged follows a copy of the program, whose conditions bound its extent.
static bool add_profile(const profile *f, const body_geometry *geometry, int threads,
                        narrow_list *list) {
  problem copy = *f->stack.problem;
  const span given = code_of(f, f->region)->value[f->value];
  span judged = {copy.code_length, given.count};
  instruction *code = malloc((size_t)(judged.first + judged.count + 1) * sizeof *code);
  if (!code)
    return false;
  memcpy(code, copy.program.code, (size_t)judged.first * sizeof *code);
  memcpy(code + judged.first, code + given.first, (size_t)given.count * sizeof *code);
  fix_fields(f, code + judged.first, judged.count);
  // At a given pressure, the mass goes by the reciprocal of the temperature.
  if (gives(GIVES_TEMPERATURE, f->value) && !(f->stack.regions[f->region].given & GIVES_DENSITY))
    code[judged.first + judged.count++] = (instruction){OP_POW, OPERAND_CONSTANT, -1};
  copy.program.code = code;
  profile in_copy = *f;
  in_copy.stack.problem = &copy;
  mean_list cells;
  const bool had_memory = find_narrow_cells(&copy, geometry, judged,
                                            (extent){bound_extent, &in_copy}, threads, &cells) &&
                          add_cells(&cells, values_shaped_by(f), list);
  free(cells.items);
  free(code);
  return had_memory;
}

static int by_place(const void *first, const void *second) {
  const narrow_cell *a = first, *b = second;
  return a->j != b->j ? a->j - b->j : a->i - b->i;
}

static void merge_cells(narrow_list *list) {
  qsort(list->items, (size_t)list->count, sizeof *list->items, by_place);
  narrow_cell *last = list->items;
  for (const narrow_cell *next = last + 1; next < list->items + list->count; next++)
    if (by_place(last, next) == 0)
      last->values |= next->values;
    else
      *++last = *next;
  list->count = (int)(last - list->items) + 1;
}

void find_narrow_regions(const problem *p, const body_geometry *geometry, int threads,
                         narrow_list *list, report *r) {
  *list = (narrow_list){0};
  const int count = p->initial.regions.compiled.count;
  if (count == 0 || p->initial.samples != 0)
    return;
  bounded_region *room = malloc((size_t)count * sizeof *room);
  bool had_memory = room != NULL;
  for (profile f = {room ? stack_of_regions(p, room) : (region_stack){0}}; f.region < count;
       f.region++)
    for (f.value = 0; f.value < GIVEN_VALUES && had_memory; f.value++)
      had_memory = !may_be_narrow(&f) || add_profile(&f, geometry, threads, list);
  free(room);
  if (list->count > 0)
    merge_cells(list);
  if (!had_memory)
    fail(r, "cannot allocate memory for the cells of narrow regions");
}

unsigned narrow_values_in(const narrow_list *list, int i, int j) {
  if (list->count == 0)
    return 0;
  const narrow_cell *found =
      bsearch(&(narrow_cell){i, j}, list->items, (size_t)list->count, sizeof *found, by_place);
  return found ? found->values : 0;
}
