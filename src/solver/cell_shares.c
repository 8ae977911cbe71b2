#include "cell_shares.h"

#include <stdlib.h>
#include <string.h>

#include "base/sums.h"
#include "fields/initial_condition.h"

enum {
  MOST_PATH_LOOKS = 512, // for a body between two places
  VOTING_WIDTH = 6       // in nodes round a cell
};
static const uint64_t BODY_EDGE = 1ULL << EDGE_BITS, SOLID_BRANCH = UINT64_MAX;

bool takes_shares(const problem *p) {
  const span all = p->initial.regions.compiled;
  bool has_edges = false;
  for (int n = all.first; n < all.first + all.count; n++) {
    has_edges |= p->program.regions[n].where.count > 0;
    for (int v = 0; v < GIVEN_VALUES; v++)
      has_edges |= has_conditions(p->program.code, p->program.regions[n].value[v]);
  }
  return has_edges && p->initial.samples == 0;
}

bool open_sharing(sharing *s, const problem *p, const body_geometry *geometry) {
  const size_t count = (size_t)p->initial.regions.compiled.count;
  bounded_region *room = malloc(2 * count * sizeof *room);
  *s = (sharing){p, geometry, .finest = finest_part(&p->mesh), .bits.formulas = &p->program,
                 .parts.is_out_of_memory = !room};
  if (!room)
    return false;
  s->all = s->reaching = stack_of_regions(p, room);
  s->reaching.regions += count;
  return true;
}

bool close_sharing(sharing *s) {
  free(s->all.regions);
  free_parts(&s->parts);
  return !s->parts.is_out_of_memory;
}

bool lack_memory_for_shares(report *r) {
  return fail(r, "cannot allocate memory for the cells that regions share");
}

points base_of_cell(const problem *p, const body_geometry *geometry, int i, int j,
                    point_states *base) {
  const cut_cell *cut = cut_cell_in(geometry, i, j);
  const points at = {{cell_x(&p->mesh, i, cut ? cut->centroid[0] : 0)},
                     cell_y(&p->mesh, j, cut ? cut->centroid[1] : 0),
                     .i = i,
                     .j = j};
  clear_states(&p->mixture, base);
  if (p->initial.has_tube)
    apply_shock_tube(&p->mixture, &p->initial.tube, &at, base);
  return at;
}

// From that part of the block's first cell to that part of its last.
static formula_box box_over(const mesh *grid, block cells, const cell_box *part) {
  return (formula_box){{coordinate_of(grid, 0, cells.i, part->range[0][0]),
                        coordinate_of(grid, 0, cells.i + cells.width - 1, part->range[0][1])},
                       {coordinate_of(grid, 1, cells.j, part->range[1][0]),
                        coordinate_of(grid, 1, cells.j + cells.height - 1, part->range[1][1])},
                       cells.width == 1 && cells.height == 1,
                       cells.i,
                       cells.j};
}

bool may_be_crossed(const sharing *s, block cells) {
  const cell_box whole = whole_cell_box(s->finest);
  return bound_regions(&s->all, box_over(&s->problem->mesh, cells, &whole), NULL).edges != 0;
}

static formula_box box_in_cell(const sharing *s, const cell_box *part) {
  return box_over(&s->problem->mesh, (block){s->i, s->j, 1, 1}, part);
}

// Most cells have one edge. Its comparison alone then tells the branch, at a fraction of the cost.
static branching look_at_regions(sharing *s, formula_box box) {
  if (s->lone_comparison.count == 0) {
    box.bits = &s->bits;
    return bound_regions(&s->reaching, box, NULL);
  }
  const branching outcome = bound_formula(&s->problem->program, s->lone_comparison, &box).branching;
  if (outcome.edges)
    return outcome;
  branching *known = &s->by_outcome[outcome.branch];
  if (known->edges)
    *known = bound_regions(&s->reaching, box, NULL);
  return *known;
}

static branching look_in_cell(void *owner, const cell_box *part) {
  sharing *s = owner;
  const formula_box box = box_in_cell(s, part);
  const coverage solid = bound_bodies(&s->bodies, &box);
  if (solid == EVERYWHERE)
    return (branching){0, SOLID_BRANCH};
  const branching found = look_at_regions(s, box);
  return (branching){found.edges | (solid == NOWHERE ? 0 : BODY_EDGE), found.branch};
}

static points point_in_cell(const sharing *s, const double place[2]) {
  return (points){{coordinate_of(&s->problem->mesh, 0, s->i, place[0])},
                  coordinate_of(&s->problem->mesh, 1, s->j, place[1]),
                  .i = s->i,
                  .j = s->j};
}

static point_states state_in_cell(const sharing *s, const double place[2]) {
  const problem *p = s->problem;
  points at = point_in_cell(s, place);
  point_states point = {.top = {-1}};
  memcpy(point.value[0], s->base, sizeof point.value[0]);
  for (int k = 0; k < s->reaching.count; k++)
    apply_region(&p->mixture, &p->program, s->reaching.regions[k].index, &at, &point);
  return point;
}

// Those of these values that carry mass or internal energy, unless all are uniform in each part.
static void choose_profiles(sharing *s, unsigned values) {
  const gas_mixture *m = &s->problem->mixture;
  const unsigned unused = GIVES_VELOCITY | (STATE_BITS & ~values);
  bool varies = false;
  for (int k = 0; k < s->reaching.count; k++)
    varies |= (s->reaching.regions[k].varying & ~unused) != 0;
  s->profile_count = 0;
  for (int v = 0; v < FIRST_TRACER + m->tracers && varies; v++)
    if (!gives(unused, v) && (v < FIRST_FRACTION + m->gases || v >= FIRST_TRACER))
      s->profiles[s->profile_count++] = v;
}

static void sample_profiles(void *owner, const double place[2], double *sizes) {
  const sharing *s = owner;
  const point_states point = state_in_cell(s, place);
  for (int k = 0; k < s->profile_count; k++)
    sizes[k] = fabs(point.value[0][s->profiles[k]]);
}

static void bound_profiles(void *owner, const cell_box *part, double *ceilings) {
  const sharing *s = owner;
  bounds values[POINT_VALUES];
  bound_values(s->reaching, box_in_cell(s, part), values);
  for (int k = 0; k < s->profile_count; k++)
    ceilings[k] = size_of(values[s->profiles[k]]).high;
}

static cell_box box_between(const double a[2], const double b[2]) {
  return (cell_box){{{fmin(a[0], b[0]), fmax(a[0], b[0])}, {fmin(a[1], b[1]), fmax(a[1], b[1])}}};
}

static bool is_path_blocked(const sharing *s, const double from[2], const double to[2],
                            int *looks) {
  const cell_box part = box_between(from, to);
  const formula_box box = box_in_cell(s, &part);
  const coverage solid = bound_bodies(&s->bodies, &box);
  if (solid != SOMEWHERE_PERHAPS || ++*looks > MOST_PATH_LOOKS ||
      fabs(to[0] - from[0]) + fabs(to[1] - from[1]) < s->finest)
    return solid == EVERYWHERE;
  const double middle[] = {0.5 * (from[0] + to[0]), 0.5 * (from[1] + to[1])};
  return is_path_blocked(s, from, middle, looks) || is_path_blocked(s, middle, to, looks);
}

// A cell's own gas is in sight of a corner that is not solid. Its straight wall cannot tell, since
// that cuts across a body's corner, and across whatever gas lies within a thin one.
static bool is_own_gas(const sharing *s, const part_point *p) {
  if (p->branch == SOLID_BRANCH || s->bodies.count == 0)
    return p->branch != SOLID_BRANCH;
  const cell_box whole = whole_cell_box(s->finest);
  for (int n = 0; n < 4; n++) {
    const double corner[] = {whole.range[0][n % 2], whole.range[1][n / 2]};
    if (!is_solid_node(&s->geometry->grid.nodes, s->i + n % 2, s->j + n / 2) &&
        !is_path_blocked(s, p->place, corner, &(int){0}))
      return true;
  }
  return false;
}

// At the nodes of gas round the cell, but for those on an edge. Returns their number.
static int list_branches_around(const sharing *s, uint64_t *branches) {
  const node_grid *nodes = &s->geometry->grid.nodes;
  int count = 0;
  for (int n = 0; n < VOTING_WIDTH * VOTING_WIDTH; n++) {
    const int across = n % VOTING_WIDTH + 1 - VOTING_WIDTH / 2, i = s->i + across,
              up = n / VOTING_WIDTH + 1 - VOTING_WIDTH / 2, j = s->j + up;
    if (i < 0 || j < 0 || i > nodes->cells[0] || j > nodes->cells[1] || is_solid_node(nodes, i, j))
      continue;
    const double x = across - 0.5, y = up - 0.5, margin = s->finest;
    const cell_box node = {{{x - margin, x + margin}, {y - margin, y + margin}}};
    const branching found = bound_regions(&s->all, box_in_cell(s, &node), NULL);
    if (!found.edges)
      branches[count++] = found.branch;
  }
  return count;
}

// A straight wall leaves a cell more gas or less than the body does. The part that prevails round
// the cell makes up the difference, so that a speck or a thin layer keeps its own volume even where
// it is most of the cell.
static void fit_to_volume(sharing *s, double volume) {
  part_point *p = s->parts.points;
  const int count = s->parts.count;
  double *votes = calloc(2 * (size_t)count, sizeof *votes), most = 0;
  s->parts.is_out_of_memory |= !votes;
  if (!votes)
    return;
  uint64_t around[VOTING_WIDTH * VOTING_WIDTH];
  const int voters = list_branches_around(s, around);
  double *weights = votes + count;
  for (int n = 0; n < count; n++) {
    for (int k = 0; k < voters; k++)
      votes[n] += around[k] == p[n].branch;
    most = fmax(most, votes[n]);
    weights[n] = p[n].weight;
  }
  const double lacking = volume - sum_in_any_order(weights, count);
  for (int n = 0; n < count; n++)
    weights[n] *= votes[n] == most;
  const double growth = fmax(lacking / sum_in_any_order(weights, count), -1);
  for (int n = 0; n < count; n++)
    p[n].weight += growth * weights[n];
  free(votes);
}

// Keeps the points of the cell's own gas, and returns whether its centroid cannot stand for them:
// they are of several parts, or it lies in a body under another state.
static bool keep_own_gas(sharing *s) {
  cell_parts *parts = &s->parts;
  int kept = 0;
  bool differs = false;
  for (int n = 0; n < parts->count; n++)
    if (is_own_gas(s, &parts->points[n])) {
      parts->points[kept++] = parts->points[n];
      differs |= parts->points[n].branch != parts->points[0].branch;
    }
  parts->count = kept;
  const cut_cell *cut = cut_cell_in(s->geometry, s->i, s->j);
  if (kept == 0 || (!cut && s->bodies.count == 0))
    return differs;
  const double *centroid = cut ? cut->centroid : (const double[2]){0};
  const cell_box middle = box_between(centroid, centroid);
  differs |=
      bound_regions(&s->reaching, box_in_cell(s, &middle), NULL).branch != parts->points[0].branch;
  if (differs)
    fit_to_volume(s, cut ? cut->volume : 1);
  return differs;
}

// Finds the parts of its gas that differ in these values, and returns whether it takes shares.
static bool divide_gas(sharing *s, int i, int j, const double *base, unsigned values) {
  const problem *p = s->problem;
  if (is_solid_cell(s->geometry, i, j))
    return false;
  s->i = i;
  s->j = j;
  s->base = base;
  s->bits.count = 0;
  s->all.watched = s->reaching.watched = values;
  for (int v = 0; v < POINT_VALUES; v++)
    s->all.base[v] = s->reaching.base[v] = only(base[v]);
  const cell_box whole = whole_cell_box(s->finest);
  formula_box box = box_in_cell(s, &whole);
  box.bits = &s->bits;
  const uint64_t edges = bound_regions(&s->all, box, &s->reaching).edges;
  if (!edges)
    return false;
  s->lone_comparison = comparison_behind(&s->bits, edges);
  for (int n = 0; n < TRUTH_BRANCHES; n++)
    s->by_outcome[n] = (branching){edges};
  if (!s->bodies.all.problem && !gather_bodies(p, &s->bodies)) {
    s->parts.is_out_of_memory = true;
    return false;
  }
  choose_near_bodies(&s->bodies, &box);
  const double per_radius =
      p->grid.geometry == AXISYMMETRIC ? p->mesh.dy / cell_y(&p->mesh, j, 0) : 0;
  choose_profiles(s, values);
  divide_cell(&(divided_cell){look_in_cell, s, s->finest, per_radius, s->profile_count,
                              sample_profiles, bound_profiles},
              &s->parts);
  return keep_own_gas(s);
}

bool visit_shares(const problem *p, const body_geometry *geometry, int i, int j,
                  const point_states *base, share_visitor *visit, report *r) {
  sharing s;
  if (!takes_shares(p))
    return false;
  bool shares_flow = false;
  const bool is_open = open_sharing(&s, p, geometry);
  for (int pass = 0; is_open && pass <= (p->mixture.tracers > 0); pass++) {
    const bool is_crossed = divide_gas(&s, i, j, base->value[0], pass ? STATE_BITS : FLOW_BITS);
    shares_flow |= is_crossed && pass == 0;
    for (int n = 0; is_crossed && n < s.parts.count && is_clean(r); n++)
      visit(p, point_in_cell(&s, s.parts.points[n].place), *base, r);
  }
  if (!close_sharing(&s))
    lack_memory_for_shares(r);
  return shares_flow;
}

// Exact if the values are all the same. `terms` is room for as many.
static double weighted_mean(const double *values, const double *weights, double total, int count,
                            double *terms) {
  double least = values[0], most = values[0];
  for (int n = 0; n < count; n++) {
    terms[n] = weights[n] * values[n];
    least = values[n] < least ? values[n] : least;
    most = values[n] > most ? values[n] : most;
  }
  return least == most ? least : sum_in_any_order(terms, count) / total;
}

// Sets these values of the cell, and G with the density. Returns whether every part is physical.
static bool mix_parts(sharing *s, unsigned values, crossed_cell *c) {
  enum { G = POINT_VALUES, VOLUME, MASS, HEAT, TERMS, COLUMNS };
  const problem *p = s->problem;
  const int count = s->parts.count;
  double(*column)[count] = malloc(COLUMNS * sizeof *column);
  s->parts.is_out_of_memory |= !column;
  if (!column)
    return false;
  bool is_sound = true;
  for (int n = 0; n < count; n++) {
    const point_states point = state_in_cell(s, s->parts.points[n].place);
    const double *state = point.value[0];
    for (int v = 0; v < POINT_VALUES; v++)
      is_sound &= isfinite(column[v][n] = state[v]) != 0;
    is_sound &= state[W_DENSITY] > 0 && state[W_PRESSURE] > 0;
    column[G][n] = mixed_energy_per_pressure(&p->mixture, state + FIRST_FRACTION);
    column[VOLUME][n] = s->parts.points[n].weight;
    column[MASS][n] = column[VOLUME][n] * state[W_DENSITY];
    column[HEAT][n] = column[VOLUME][n] * column[G][n];
  }
  double total[COLUMNS];
  for (int v = VOLUME; v <= HEAT; v++)
    total[v] = sum_in_any_order(column[v], count);
  for (int v = 0; v <= G; v++) {
    const int by = v == W_DENSITY || v == G ? VOLUME : v == W_PRESSURE ? HEAT : MASS;
    if (gives(values, v == G ? W_DENSITY : v))
      *(v == G ? &c->energy_per_pressure : &c->state[v]) =
          weighted_mean(column[v], column[by], total[by], count, column[TERMS]);
  }
  free(column);
  return is_sound;
}

// The flow is divided by its own edges alone, so that a tracer changes none of its bits.
bool mix_cell(sharing *s, crossed_cell *c) {
  double base[POINT_VALUES];
  memcpy(base, c->state, sizeof base);
  c->shares_flow = divide_gas(s, c->i, c->j, base, FLOW_BITS);
  bool is_sound = !c->shares_flow || mix_parts(s, STATE_BITS, c);
  const bool shares_tracers =
      s->problem->mixture.tracers > 0 && divide_gas(s, c->i, c->j, base, STATE_BITS);
  is_sound &= !shares_tracers || mix_parts(s, STATE_BITS & ~FLOW_BITS, c);
  c->state[W_DENSITY] = is_sound ? c->state[W_DENSITY] : (double)NAN;
  c->shares_flow |= !is_sound;
  return c->shares_flow || shares_tracers;
}
