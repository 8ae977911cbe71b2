// From the increments d = dt S, the stiffness of scheme/sources.h is the greatest of
//
//     (d_rho / rho)^2,   (d_p / p)^2,   |d_u|^2 / c^2,   J_ii^2,   2 |J_ij J_ji|,
//
// with J the Jacobian of d in the conserved variables. The last two are the terms of the sum of its
// squared eigenvalues, so they need no scale.
//
// A tracer whose source is 0 where it is 0, or where it is 1, has a *bound* there. In a step that
// would take it past, all that depends on it is cut back alike, so a reaction still conserves.
#include "sources.h"

#include "formula/derivatives.h"
#include "gas/mixture.h"

// Nearer than this to its bound, a tracer may be used up within a step. The coarse value is for one
// that a fast reaction or a root would otherwise have every step wait for.
static const double COARSE_TRACE = 1e-2, FINE_TRACE = 1e-12;

// One that the flow lacks has a source of 0.
#define EACH_VARIABLE(v) for (int v = 0; v < CONSERVED_VALUES; v++) // NOLINT(*-macro-parentheses)
#define EACH_BOUND(bounds)                                                                         \
  EACH_VARIABLE(v) for (int bound = 0; bound < 2; bound++) if ((bounds)[v].at[bound])

enum { STATE_INPUTS = (1 << CONSERVED_VALUES) - 1 };

typedef struct {
  graph *graph;
  const gas_mixture *mixture;
  int first_tracer; // among the conserved variables
  node *density, *internal_energy, *dt;
  node *fields[MAX_FIELDS];
} cell_nodes;

static cell_nodes nodes_of_cell(graph *g, const gas_mixture *m) {
  cell_nodes c = {g, m, STATE_SIZE + first_tracer_of(m), input(g, DENSITY)};
  node **f = c.fields;
  c.dt = input(g, STEP_LENGTH);
  EACH_VARIABLE(v) { f[conserved_field(v)] = input(g, v); }
  node *squared = sum(g, unary(g, OP_SQUARE, f[MOMENTUM_X]), unary(g, OP_SQUARE, f[MOMENTUM_Y]));
  c.internal_energy =
      minus(g, f[TOTAL_ENERGY], times(g, literal(g, 0.5), over(g, squared, c.density)));
  node *per_pressure = has_gases(m) ? f[ENERGY_PER_PRESSURE] : number(g, 1 / (m->gamma[0] - 1));
  c.density->is_positive = c.internal_energy->is_positive = true;
  per_pressure->is_positive = has_gases(m);
  f[VELOCITY_X] = over(g, f[MOMENTUM_X], c.density);
  f[VELOCITY_Y] = over(g, f[MOMENTUM_Y], c.density);
  f[PRESSURE] = over(g, c.internal_energy, per_pressure);
  node *gamma = sum(g, literal(g, 1), over(g, literal(g, 1), per_pressure));
  f[SOUND_SPEED] = unary(g, OP_SQRT, over(g, times(g, gamma, f[PRESSURE]), c.density));
  node *first_fraction = literal(g, 1);
  for (int k = scalar_count(m) - 1; k >= 0; k--) {
    node **own = &f[scalar_field(k)];
    own[1] = is_per_mass(m, k) ? over(g, own[0], c.density) : first_fraction;
    first_fraction = k < first_tracer_of(m) ? minus(g, first_fraction, own[1]) : first_fraction;
  }
  return c;
}

// `first` is 0, or AVAILABLE.
static node *beyond_bound(const cell_nodes *c, int first, int v, int bound) {
  graph *g = c->graph;
  return minus(g, input(g, first + v), times(g, literal(g, bound), input(g, first + DENSITY)));
}

static rewriting at_bound(const cell_nodes *c, int v, int bound) {
  rewriting r = begin_rewriting(c->graph);
  node *value = times(c->graph, literal(c->graph, bound), c->density);
  *result_for(&r, input(c->graph, v)) = value;
  return r;
}

// Whether a root or a condition takes that input. `seen` keeps the walk from repeating itself.
static bool is_rough_in(rewriting *seen, node *n, int v) {
  if (!(n->inputs >> v & 1) || *result_for(seen, n))
    return false;
  *result_for(seen, n) = n;
  bool is_rough = n->kind == OPERATION &&
                  (n->op == OP_SQRT || n->op == OP_POW || (n->op >= OP_LESS && n->op <= OP_OR));
  EACH_ARGUMENT(n) { is_rough = is_rough || is_rough_in(seen, n->arguments[k], v); }
  return is_rough;
}

static node *less(graph *g, node *a, node *b) { return binary(g, OP_LESS, a, b); }

// 1 or -1. A product with the distance itself could underflow.
static node *side_of(graph *g, node *beyond) {
  return selection(g, less(g, beyond, literal(g, 0)), literal(g, -1), literal(g, 1));
}

// Whether increment d takes a tracer that is so far beyond its bound toward it.
static node *nears(graph *g, node *d, node *beyond) {
  return less(g, times(g, d, side_of(g, beyond)), literal(g, -1e-250));
}

// The share of the tracer's increment that the cell can take. If its source is smooth, one that the
// flow has clearly carried across has no bound there after all.
static node *share_within_bound(const cell_nodes *c, int v, int bound, bool is_rough, node *d) {
  graph *g = c->graph;
  node *beyond = beyond_bound(c, 0, v, bound), *left = beyond_bound(c, AVAILABLE, v, bound);
  node *room = times(g, times(g, literal(g, 1e-6 - 1), left), unary(g, OP_RECIPROCAL, d));
  node *limits = binary(g, OP_AND, nears(g, d, beyond), less(g, room, literal(g, 1)));
  node *ahead = times(g, sum(g, left, times(g, literal(g, 1e-3), beyond)), side_of(g, beyond));
  if (!is_rough)
    limits = binary(g, OP_AND, limits, less(g, literal(g, 0), ahead));
  return wrapped(g, HELD,
                 selection(g, limits, binary(g, OP_RAISE, literal(g, 0), room), literal(g, 1)));
}

typedef struct {
  bool at[2]; // 0 and 1
  bool is_rough;
  double trace;
} tracer_bounds;

static tracer_bounds bounds_of_tracer(const cell_nodes *c, int v, node *const *d) {
  tracer_bounds found = {.trace = FINE_TRACE};
  for (int bound = 0; bound < 2 && !is_zero(d[v]); bound++) {
    rewriting r = at_bound(c, v, bound);
    found.at[bound] = is_zero(substituted(&r, d[v]));
  }
  rewriting seen = begin_rewriting(c->graph);
  found.is_rough = is_rough_in(&seen, d[v], v);
  if (found.is_rough || d[TOTAL_ENERGY]->inputs >> v & 1)
    found.trace = COARSE_TRACE;
  return found;
}

// Rounding may leave a tracer just past its bound, where a root of it would be NaN.
static void snap_to_bound(const cell_nodes *c, int v, int bound, node **d) {
  graph *g = c->graph;
  rewriting r = begin_rewriting(g);
  node *own = c->fields[conserved_field(v) + 1], *edge = literal(g, bound),
       *past = bound ? minus(g, own, edge) : unary(g, OP_NEGATE, own);
  node *snapped =
      selection(g, binary(g, OP_AND, less(g, literal(g, 0), past), less(g, past, literal(g, 1e-3))),
                edge, own);
  node *with_density = times(g, c->density, snapped);
  *result_for(&r, own) = snapped;
  *result_for(&r, input(g, v)) = with_density;
  EACH_VARIABLE(w) { d[w] = substituted(&r, d[w]); }
}

static void keep_within_bound(const cell_nodes *c, int v, int bound, bool is_rough, node **d) {
  graph *g = c->graph;
  node *share = share_within_bound(c, v, bound, is_rough, d[v]);
  rewriting r = at_bound(c, v, bound);
  EACH_VARIABLE(w) {
    node *without = w == v ? literal(g, 0) : substituted(&r, d[w]);
    d[w] = sum(g, without, times(g, minus(g, d[w], without), share));
  }
}

static node *square(graph *g, node *n) { return unary(g, OP_SQUARE, n); }
static node *raised_to(graph *g, node *so_far, node *term) {
  return is_zero(so_far) ? term : binary(g, OP_RAISE, so_far, term);
}

// In place of its J_ii: its increment over its distance from the bound.
static node *rate_to_bound(const cell_nodes *c, int v, int bound, double trace, node *d) {
  graph *g = c->graph;
  node *beyond = beyond_bound(c, 0, v, bound);
  node *least = selection(g, nears(g, d, beyond), literal(g, trace), literal(g, FINE_TRACE));
  node *distance = binary(g, OP_RAISE, unary(g, OP_ABS, beyond), times(g, least, c->density));
  return square(g, times(g, d, unary(g, OP_RECIPROCAL, distance)));
}

// Of each source, from its row of the Jacobian. `d` is separated.
static void find_relaxations(const cell_nodes *c, node *const *d, const tracer_bounds *bounds,
                             node **stiffness) {
  graph *g = c->graph;
  node *jacobian[CONSERVED_VALUES][CONSERVED_VALUES], *energy = input(g, TOTAL_ENERGY),
                                                      *zero = literal(g, 0);
  EACH_VARIABLE(j) {
    rewriting r = begin_rewriting(g);
    node *one = literal(g, !is_zero(d[j])),
         *scale = j == TOTAL_ENERGY ? energy
                  : j == MOMENTUM_X || j == MOMENTUM_Y
                      ? unary(g, OP_SQRT, times(g, c->density, energy))
                      : c->density;
    *result_for(&r, input(g, j)) = one;
    node *step = times(g, literal(g, 0x1p-10), scale);
    EACH_VARIABLE(i) { jacobian[i][j] = is_zero(d[i]) ? zero : derivative_of(&r, step, d[i]); }
  }
  EACH_VARIABLE(i) {
    stiffness[i] = bounds[i].at[0] || bounds[i].at[1] ? literal(g, 0) : square(g, jacobian[i][i]);
    for (int bound = 0; bound < 2; bound++)
      if (bounds[i].at[bound])
        stiffness[i] =
            raised_to(g, stiffness[i], rate_to_bound(c, i, bound, bounds[i].trace, d[i]));
    for (int j = 0; j < i && !is_zero(d[i]); j++) {
      node *coupling = times(g, literal(g, 2), times(g, jacobian[i][j], jacobian[j][i]));
      stiffness[i] = raised_to(g, stiffness[i], unary(g, OP_ABS, coupling));
    }
  }
}

// Of the changes in the density, the velocity and the pressure. It is NaN if any increment is.
static node *size_of_change(const cell_nodes *c, separation *s, node *const *d) {
  graph *g = c->graph;
  node *volume = unary(g, OP_RECIPROCAL, c->density), *half = literal(g, 0.5),
       *thickening = times(g, d[DENSITY], volume);
  node *push = literal(g, 0), *work = push, *squared = push;
  unsigned inputs = d[DENSITY]->inputs | d[TOTAL_ENERGY]->inputs;
  for (int v = MOMENTUM_X; v <= MOMENTUM_Y; v++) {
    node *drag = times(g, input(g, v), thickening);
    push = sum(g, push, square(g, minus(g, d[v], drag)));
    work = sum(g, work, times(g, input(g, v), minus(g, d[v], times(g, half, drag))));
    squared = sum(g, squared, square(g, input(g, v)));
    inputs |= d[v]->inputs;
  }
  // Over the density times the internal energy, by way of what the sources have found already.
  node *scale =
      inputs >> TOTAL_ENERGY & 1
          ? times(g, volume, unary(g, OP_RECIPROCAL, separated(s, c->internal_energy)))
          : unary(g, OP_RECIPROCAL,
                  minus(g, times(g, c->density, input(g, TOTAL_ENERGY)), times(g, half, squared)));
  const double gamma = c->mixture->gamma[0];
  node *size = square(g, times(g, minus(g, times(g, c->density, d[TOTAL_ENERGY]), work), scale));
  size = raised_to(g, size, square(g, thickening));
  size = raised_to(g, size, times(g, times(g, push, number(g, 1 / (gamma * (gamma - 1)))), scale));
  // These terms are small enough never to count.
  for (int v = STATE_SIZE; v < STATE_SIZE + scalar_count(c->mixture); v++)
    size = sum(g, size, times(g, literal(g, 0x1p-1000), unary(g, OP_ABS, d[v])));
  return size;
}

static node *given_source(const problem *p, const instruction *code, const cell_nodes *c, int v) {
  const int tracer = v - c->first_tracer;
  const formula *f = v < STATE_SIZE ? &p->sources[v]
                     : tracer >= 0 && tracer < p->mixture.tracers
                         ? &p->sources[FIRST_TRACER + tracer]
                         : NULL;
  return f ? node_of_code(c->graph, code, f->code, c->fields) : literal(c->graph, 0);
}

// Each source's stiffness as if it were alone.
static void inspect_each(const cell_nodes *c, separation *s, node *const *d,
                         const tracer_bounds *bounds, source_nodes *made) {
  node *own[CONSERVED_VALUES], *relaxations[CONSERVED_VALUES], *alone[CONSERVED_VALUES];
  EACH_VARIABLE(v) { own[v] = separated(s, d[v]); }
  find_relaxations(c, own, bounds, relaxations);
  node *zero = literal(c->graph, 0);
  EACH_VARIABLE(v) {
    EACH_VARIABLE(w) { alone[w] = w == v ? own[v] : zero; }
    made->inspected[v] =
        is_zero(own[v]) ? zero : raised_to(c->graph, size_of_change(c, s, alone), relaxations[v]);
  }
}

static void make_outputs(const cell_nodes *c, separation *s, node *const *d,
                         const tracer_bounds *bounds, source_nodes *made) {
  graph *g = c->graph;
  node *own[CONSERVED_VALUES], *relaxations[CONSERVED_VALUES];
  EACH_VARIABLE(v) { own[v] = separated(s, d[v]); }
  find_relaxations(c, own, bounds, relaxations);
  node *stiffness = size_of_change(c, s, own);
  unsigned read = 0;
  EACH_VARIABLE(v) {
    const int k = v - STATE_SIZE;
    stiffness = raised_to(g, stiffness, relaxations[v]);
    // Added mass is of the gas that is there.
    if (k >= 0 && k < scalar_count(c->mixture) && is_per_mass(c->mixture, k))
      own[v] = sum(g, own[v], times(g, own[DENSITY], separated(s, c->fields[scalar_field(k) + 1])));
    made->outputs[v] = is_zero(own[v]) ? NULL : own[v];
    made->sourced |= !is_zero(own[v]) << v;
    read |= own[v]->inputs;
    // Nothing else would notice a tracer's source that is NaN.
    made->stiffen |= (relaxations[v]->inputs | (k >= 0 ? own[v]->inputs : 0)) & STATE_INPUTS;
  }
  made->read = (int)((read | (made->stiffen ? stiffness->inputs : 0)) & STATE_INPUTS);
  made->outputs[STIFFNESS] = stiffness;
}

source_nodes nodes_of_sources(const problem *p, const instruction *code, separation *s) {
  graph *g = s->done.graph;
  const cell_nodes c = nodes_of_cell(g, &p->mixture);
  source_nodes made = {.stiffen = p->solver.scheme != SCHEME_MUSCL};
  node *d[CONSERVED_VALUES];
  tracer_bounds bounds[CONSERVED_VALUES] = {0};
  EACH_VARIABLE(v) { d[v] = times(g, made.given[v] = given_source(p, code, &c, v), c.dt); }
  bool has_any = false;
  EACH_VARIABLE(v) { has_any |= !is_zero(d[v]); }
  if (!has_any)
    return made;
  for (int v = STATE_SIZE; v < CONSERVED_VALUES; v++) {
    bounds[v] = bounds_of_tracer(&c, v, d);
    made.reacting |= (made.given[v]->inputs >> c.first_tracer != 0) << (v - STATE_SIZE);
  }
  EACH_BOUND(bounds) {
    if (bounds[v].is_rough)
      snap_to_bound(&c, v, bound, d);
  }
  inspect_each(&c, s, d, bounds, &made);
  EACH_BOUND(bounds) { keep_within_bound(&c, v, bound, bounds[v].is_rough, d); }
  make_outputs(&c, s, d, bounds, &made);
  return made;
}
