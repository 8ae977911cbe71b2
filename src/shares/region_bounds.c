#include "region_bounds.h"

#include <string.h>

#include "formula/bends.h"
#include "formula/given_state.h"
#include "formula/regions.h"

// Over the values in a mask.
#define EACH_BIT(v, mask)                                                                          \
  for (int rest = (int)(mask), (v); rest && ((v) = __builtin_ctz((unsigned)rest), true);           \
       rest &= rest - 1)

typedef struct {
  const gas_mixture *gases;
  box_value value[POINT_VALUES];
} box_state;

// The values that change_state works out, rather than copies.
static unsigned values_implied_by(unsigned mask) {
  const unsigned thermal = GIVES_DENSITY | GIVES_PRESSURE;
  return (mask & FRACTION_BITS ? FRACTION_BITS : 0) |
         (mask & (FRACTION_BITS | GIVES_TEMPERATURE) ? thermal & ~mask : 0) |
         (mask & GIVES_SHOCK ? thermal | GIVES_VELOCITY : 0);
}

// What the base may be in any cell.
static void bound_base(const problem *p, bounds *base) {
  point_states none;
  clear_states(&p->mixture, &none);
  const shock_tube *tube = &p->initial.tube;
  for (int v = 0; v < POINT_VALUES; v++)
    if (p->initial.base == BASE_PLANES && !gives(p->initial.not_in_file, v))
      base[v] = anything();
    else
      base[v] = p->initial.has_tube ? either(only(tube->left[v]), only(tube->right[v]))
                                    : only(none.value[0][v]);
}

region_stack stack_of_regions(const problem *p, bounded_region *room) {
  const span all = p->initial.regions.compiled;
  region_stack stack = {p, room, all.count, .watched = STATE_BITS};
  bound_base(p, stack.base);
  for (int n = 0; n < all.count; n++) {
    const compiled_region *next = &p->program.regions[all.first + n];
    room[n] = (bounded_region){all.first + n, values_of(next)};
    stack.bounds_all |= uses_operand(p, next->where, OPERAND_FIELD);
    for (int v = 0; v < GIVEN_VALUES; v++) {
      room[n].bounded |= (unsigned)may_have_edges(p->program.code, next->value[v]) << v;
      const bool reads_state = uses_operand(p, next->value[v], OPERAND_FIELD);
      stack.bounds_all |= reads_state;
      if (reads_state || uses_operand(p, next->value[v], OPERAND_X) ||
          uses_operand(p, next->value[v], OPERAND_Y))
        room[n].varying |= 1U << v;
    }
  }
  for (int n = 0; n < all.count; n++) {
    const unsigned implied = values_implied_by(room[n].given);
    stack.touched |= stack.bounds_all || implied ? STATE_BITS : room[n].given & STATE_BITS;
  }
  return stack;
}

// The corners of the box of a function's arguments. Those of given_state.h only rise or only fall
// with each, so their extremes lie there.
enum { MOST_ARGUMENTS = POINT_VALUES + GIVEN_VALUES, MOST_WIDE = 8 };
typedef struct {
  double at[MOST_ARGUMENTS]; // a state, and then the given values
  bounds range[MOST_WIDE];
  int wide[MOST_WIDE], count;
  bool is_unknown;
  box_value inherited; // all but its range
} corners;

static void add_argument(corners *c, int place, box_value a) {
  c->inherited.varies |= a.varies;
  c->inherited.branching = both_of(c->inherited.branching, a.branching);
  c->at[place] = a.range.low > a.range.high ? (double)NAN : a.range.low;
  c->is_unknown |= a.range.low <= a.range.high && a.range.may_be_nan;
  if (a.range.low < a.range.high && c->count < MOST_WIDE) {
    c->range[c->count] = a.range;
    c->wide[c->count++] = place;
  } else {
    c->is_unknown |= a.range.low < a.range.high;
  }
}

static bool move_to_corner(corners *c, int n) {
  for (int k = 0; k < c->count; k++)
    c->at[c->wide[k]] = n >> k & 1 ? c->range[k].high : c->range[k].low;
  return !c->is_unknown && n < 1 << c->count;
}

static bounds widened(bounds so_far, int corner, double value) {
  const bounds all = corner > 0 ? either(so_far, only(value)) : only(value);
  return all.may_be_nan && all.low <= all.high ? anything() : all;
}

static unsigned values_in_field(const gas_mixture *m, int which) {
  if (which >= FLOW_FIELDS) {
    const unsigned own = 1U << value_of_scalar(m, (which - FLOW_FIELDS) / 2);
    return which % 2 ? own : own | GIVES_DENSITY | FRACTION_BITS;
  }
  switch (which) {
  case TOTAL_ENERGY: return GIVES_DENSITY | GIVES_VELOCITY | GIVES_PRESSURE | FRACTION_BITS;
  case SOUND_SPEED: return GIVES_DENSITY | GIVES_PRESSURE | FRACTION_BITS;
  default: return which < STATE_SIZE ? GIVES_DENSITY | 1U << which : 1U << (which - VELOCITY_X + 1);
  }
}

static box_value bound_field(const void *given, int which) {
  const box_state *state = given;
  corners c = {.inherited.range = anything()};
  for (int v = 0; v < POINT_VALUES; v++) {
    box_value a = state->value[v];
    a.range = which == TOTAL_ENERGY && gives(GIVES_VELOCITY, v) ? size_of(a.range) : a.range;
    if (gives(values_in_field(state->gases, which), v))
      add_argument(&c, v, a);
  }
  for (int n = 0; move_to_corner(&c, n); n++)
    c.inherited.range = widened(c.inherited.range, n, field_of_state(state->gases, c.at, which));
  return c.inherited;
}

// `values` holds those that are given, and gets those that they imply.
static void bound_implied_values(const region_stack *stack, unsigned mask, const box_state *before,
                                 box_value *values) {
  const unsigned implied = values_implied_by(mask),
                 thermal = GIVES_DENSITY | GIVES_PRESSURE | GIVES_TEMPERATURE,
                 used = mask & (implied | thermal | GIVES_SHOCK),
                 all_gases = ((1U << before->gases->gases) - 1) << FIRST_FRACTION;
  const bool keeps_fractions = !is_whole_state(mask) || (mask & all_gases) != all_gases;
  const unsigned kept = (keeps_fractions ? FRACTION_BITS : 0) | (implied & GIVES_VELOCITY & ~mask) |
                        (is_whole_state(mask) ? 0 : thermal);
  corners c = {.inherited.range = anything(), .is_unknown = !stack->bounds_all};
  for (int v = 0; v < GIVEN_VALUES; v++) {
    if (v < POINT_VALUES && gives(kept, v))
      add_argument(&c, v, before->value[v]);
    if (gives(used, v))
      add_argument(&c, POINT_VALUES + v, values[v]);
  }
  c.is_unknown |=
      gives(mask, SHOCK_ANGLE) && values[SHOCK_ANGLE].range.low < values[SHOCK_ANGLE].range.high;
  for (int v = 0; v < POINT_VALUES; v++)
    values[v] = gives(implied, v) ? c.inherited : values[v];
  for (int n = 0; move_to_corner(&c, n); n++) {
    double state[POINT_VALUES];
    memcpy(state, c.at, sizeof state);
    change_state(before->gases, used, c.at + POINT_VALUES, state);
    for (int v = 0; v < POINT_VALUES; v++)
      if (gives(implied, v))
        values[v].range = widened(values[v].range, n, state[v]);
  }
}

static bool may_hold(box_value condition) {
  return condition.range.high != 0 || condition.range.may_be_nan;
}

static box_value bound_cover(const program *formulas, int index, const formula_box *box) {
  const span where = formulas->regions[index].where;
  return where.count > 0 ? bound_condition(formulas, where, box) : (box_value){{1, 1, false}};
}

// Returns where it covers the box.
static box_value bound_region(const region_stack *stack, const bounded_region *next,
                              const formula_box *box, box_state *state) {
  const program *formulas = &stack->problem->program;
  const compiled_region *code = &formulas->regions[next->index];
  const box_value covers = bound_cover(formulas, next->index, box);
  if (!may_hold(covers))
    return covers;
  box_value values[GIVEN_VALUES];
  EACH_BIT(v, next->given)
  values[v] = stack->bounds_all || gives(next->bounded, v)
                  ? bound_formula(formulas, code->value[v], box)
                  : (box_value){anything(), true};
  const unsigned implied = values_implied_by(next->given);
  if (implied)
    bound_implied_values(stack, next->given, state, values);
  EACH_BIT(v, (next->given | implied) & STATE_BITS) {
    const branching own = {0, (uint64_t)next->index + 1};
    values[v].branching = both_of(values[v].branching, own);
    state->value[v] = covers.branching.edges || covers.range.low != covers.range.high
                          ? chosen_by(covers, values[v], state->value[v])
                          : values[v];
  }
  return covers;
}

static void start_state(const region_stack *stack, formula_box *box, box_state *state) {
  state->gases = &stack->problem->mixture;
  EACH_BIT(v, stack->touched) state->value[v] = (box_value){stack->base[v]};
  box->read_field = bound_field;
  box->state = state;
}

static void bound_state(const region_stack *stack, formula_box box, box_state *state,
                        region_stack *reaching) {
  start_state(stack, &box, state);
  int count = 0;
  for (const bounded_region *next = stack->regions; next < stack->regions + stack->count; next++)
    if (may_hold(bound_region(stack, next, &box, state)) && reaching)
      reaching->regions[count++] = *next;
  if (reaching)
    reaching->count = count;
}

box_value bound_showing(const region_stack *stack, formula_box box, int nth, int value) {
  const problem *p = stack->problem;
  const box_value nowhere = {only(0)};
  box_value shows = nowhere;
  box_state state;
  box.abs_is_clip = false;
  start_state(stack, &box, &state);
  for (int n = 0; n < stack->count; n++) {
    const bounded_region *next = &stack->regions[n];
    const box_value covers = stack->bounds_all ? bound_region(stack, next, &box, &state)
                                               : bound_cover(&p->program, next->index, &box);
    if (n == nth)
      shows = covers;
    else if (gives(next->given, value) &&
             !uses_operand(p, p->program.regions[next->index].value[value], OPERAND_FIELD))
      shows = chosen_by(covers, nowhere, shows);
  }
  // Its two outcomes are its only branches, whichever regions decided them.
  if (is_fixed(shows.range))
    shows.branching = (branching){0, 1 + can_be_true(shows.range)};
  return shows;
}

void bound_values(region_stack stack, formula_box box, bounds *values) {
  box_state state;
  stack.bounds_all = true;
  stack.touched = STATE_BITS;
  bound_state(&stack, box, &state, NULL);
  for (int v = 0; v < POINT_VALUES; v++)
    values[v] = state.value[v].range;
}

branching bound_regions(const region_stack *stack, formula_box box, region_stack *reaching) {
  box_state state;
  bound_state(stack, box, &state, reaching);
  branching all = {0};
  EACH_BIT(v, stack->touched & stack->watched) all = both_of(all, state.value[v].branching);
  return all;
}
