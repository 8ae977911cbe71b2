#include "terms.h"

#include "formula/routines.h"
#include "formula/timed_terms.h"
#include "gas/mixture.h"
#include "sources.h"

typedef struct {
  problem *problem;
  graph *graph;
  code_keeper *keep;
  void *owner;
} term_compiler;

static span kept(const term_compiler *c, const node *n) {
  span added = {0};
  c->keep(c->owner, code_of_node(c->graph, n), &added);
  return added;
}

static node *node_of(const term_compiler *c, span code, node *const *fields) {
  return node_of_code(c->graph, c->problem->program.code, code, fields);
}

// Sutherland's law is mu0 (T / T0)^1.5 (T0 + S) / (T + S).
static node *viscosity_of(const term_compiler *c, const gas_settings *own, node *const *fields) {
  graph *g = c->graph;
  node *given = node_of(c, own->viscosity.code, fields), *temperature = fields[VISCOUS_TEMPERATURE];
  const double reference = own->reference_temperature, offset = own->sutherland_temperature;
  if (isnan(reference))
    return given;
  node *shifted = sum(g, temperature, number(g, offset));
  shifted->is_positive = true;
  return times(g, times(g, given, number(g, (reference + offset) / (reference * sqrt(reference)))),
               over(g, binary(g, OP_POW, temperature, literal(g, 1.5)), shifted));
}

static void compile_viscosities(const term_compiler *c, separation *s, routine_data *data) {
  graph *g = c->graph;
  problem *p = c->problem;
  // The kernels' temperatures are times the first gas's gas constant.
  node *fields[] = {input(g, VISCOUS_DENSITY),
                    over(g, input(g, VISCOUS_TEMPERATURE), number(g, p->mixture.gas_constant[0]))},
       *outputs[MAX_GASES] = {0};
  for (int k = 0; k < p->mixture.gases; k++) {
    outputs[k] = separated(s, viscosity_of(c, settings_of_gas(p, k), fields));
    p->terms.has_viscosity_formula |= !is_constant(outputs[k]);
  }
  if (p->terms.has_viscosity_formula)
    p->terms.routines[VISCOSITY_ROUTINE] = routine_of(g, outputs, MAX_GASES, data);
}

static void keep_timed_terms(const term_compiler *c, node_list found, const double x[2],
                             const double y[2]) {
  compiled_terms *terms = &c->problem->terms;
  for (int n = 0; n < found.count; n++) {
    timed_term term = {kept(c, found.items[n])};
    if (found.items[n]->depends & ON_PLACE)
      term = (timed_term){term.code, {x[0], x[1]}, {y[0], y[1]}};
    terms->timed.items =
        pool_grow(c->graph->pool, terms->timed.items, (size_t)terms->timed.count, sizeof term);
    terms->timed.items[terms->timed.count++] = term;
  }
}

static void time_side(const term_compiler *c, side which) {
  const problem *p = c->problem;
  graph *g = c->graph;
  const region_list *segments = &p->boundary[which];
  node_list found = {0};
  for (const region *s = segments->items; s < segments->items + segments->compiled.count; s++) {
    node *where = s->where.text ? node_of(c, s->where.code, NULL) : literal(g, 1);
    find_timed_terms(g, selection(g, where, literal(g, 1), literal(g, 0)), &found);
    for (int v = 0; v < GIVEN_VALUES; v++)
      find_timed_terms(g, selection(g, where, node_of(c, s->value[v].code, NULL), literal(g, 0)),
                       &found);
  }
  const double *x = p->grid.x, *y = p->grid.y, at = (which < BOTTOM ? x : y)[which % 2],
               on_side[2] = {at, at};
  keep_timed_terms(c, found, which < BOTTOM ? on_side : x, which < BOTTOM ? y : on_side);
}

static void keep_factors(const term_compiler *c, const routine_data *data) {
  compiled_terms *terms = &c->problem->terms;
  memcpy(terms->numbers, data->numbers, sizeof terms->numbers);
  terms->stored_numbers = (number_list){data->stored_numbers, data->stored_count};
  terms->plane_count = data->plane_count;
  for (int n = 0; n < data->factor_count; n++) {
    factor_list *list = &terms->factors[data->factors[n]->depends - 1];
    list->items =
        pool_grow(c->graph->pool, list->items, (size_t)list->count, sizeof(stored_factor));
    list->items[list->count++] = (stored_factor){kept(c, data->factors[n]), data->indices[n]};
  }
}

bool compile_terms(problem *p, memory_pool *pool, code_keeper *keep, void *owner) {
  _Static_assert(PLACE_FACTORS == ON_PLACE - 1 && MOVING_FACTORS == ON_BOTH - 1, "keep_factors");
  graph *g = pool_allocate(pool, sizeof *g);
  const term_compiler c = {p, g, keep, owner};
  compiled_terms *terms = &p->terms;
  routine_data data = {0};
  g->pool = pool;
  terms->routines = pool_allocate(pool, ROUTINE_COUNT * sizeof(routine));
  separation s = {begin_rewriting(g), p->mesh};
  const source_nodes sources = nodes_of_sources(p, p->program.code, &s);
  terms->sourced = sources.sourced;
  terms->reacting = sources.reacting;
  terms->sources_read = sources.read;
  terms->sources_stiffen = sources.stiffen;
  if (sources.sourced)
    terms->routines[SOURCE_ROUTINE] = routine_of(g, sources.outputs, STIFFNESS + 1, &data);
  compile_viscosities(&c, &s, &data);
  if (sources.sourced)
    terms->routines[INSPECTION_ROUTINE] = routine_of(g, sources.inspected, CONSERVED_VALUES, &data);
  keep_factors(&c, &data);

  node_list timed = {0};
  for (int v = 0; v < CONSERVED_VALUES; v++)
    find_timed_terms(g, sources.given[v], &timed);
  keep_timed_terms(&c, timed, p->grid.x, p->grid.y);
  for (side which = LEFT; which < SIDE_COUNT; which++)
    if (is_timed_side(p, which))
      time_side(&c, which);
  bool fits = true;
  for (int kind = 0; kind < ROUTINE_COUNT; kind++)
    fits &= terms->routines[kind].slots <= MAX_SLOTS;
  return fits;
}
