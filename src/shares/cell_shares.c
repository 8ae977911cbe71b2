#include "cell_shares.h"

#include <stdlib.h>
#include <string.h>

#include "base/sums.h"
#include "fields/initial_condition.h"

enum { LEAST_WORK = 1 << 13, MOST_WORK = 1 << 18, WORK_IN_GRID = 1 << 23 };

bool takes_shares(const problem *p) {
  const span all = p->initial.regions.compiled;
  bool has_edges = false;
  for (int n = all.first; n < all.first + all.count; n++) {
    has_edges |= p->program.regions[n].where.count > 0;
    for (int v = 0; v < GIVEN_VALUES; v++)
      has_edges |= may_have_edges(p->program.code, p->program.regions[n].value[v]);
  }
  return has_edges && p->initial.samples == 0;
}

// Most cells have one edge. Its comparison alone then tells the branch, at a fraction of the cost.
static branching look_at_regions(void *owner, formula_box box) {
  sharing *s = owner;
  if (s->lone_comparison.count == 0) {
    box.bits = &s->bits;
    return bound_regions(&s->reaching, box, NULL);
  }
  const branching outcome =
      bound_formula(&s->gas.problem->program, s->lone_comparison, &box).branching;
  if (outcome.edges)
    return outcome;
  branching *known = &s->by_outcome[outcome.branch];
  if (known->edges)
    *known = bound_regions(&s->reaching, box, NULL);
  return *known;
}

bool open_sharing(sharing *s, const problem *p, const body_geometry *geometry) {
  const size_t count = (size_t)p->initial.regions.compiled.count;
  bounded_region *room = malloc(2 * count * sizeof *room);
  *s = (sharing){
      {p, geometry, look_at_regions, finest_part(&p->mesh), .parts.is_out_of_memory = !room},
      .bits.formulas = &p->program};
  if (!room)
    return false;
  s->all = s->reaching = stack_of_regions(p, room);
  s->reaching.regions += count;
  return true;
}

bool close_sharing(sharing *s) {
  free(s->all.regions);
  free_parts(&s->gas.parts);
  return !s->gas.parts.is_out_of_memory;
}

bool lack_memory_for_shares(report *r) {
  return fail(r, "cannot allocate memory for the cells that regions share");
}

points base_of_cell(const problem *p, const body_geometry *geometry, int i, int j, int rank,
                    point_states *base) {
  const cut_piece *cut = cut_piece_in(geometry, i, j, rank);
  const points at = {{cell_x(&p->mesh, i, cut ? cut->centroid[0] : 0)},
                     cell_y(&p->mesh, j, cut ? cut->centroid[1] : 0),
                     .i = i,
                     .j = j};
  clear_states(&p->mixture, base);
  if (p->initial.has_tube)
    apply_shock_tube(&p->mixture, &p->initial.tube, &at, base);
  return at;
}

bool may_be_crossed(const sharing *s, block cells) {
  return bound_regions(&s->all, box_over_cells(&s->gas, cells), NULL).edges != 0;
}

static point_states state_in_cell(const sharing *s, const double place[2]) {
  const problem *p = s->gas.problem;
  points at = point_in_cell(&s->gas, place);
  point_states point = {.top = {-1}};
  memcpy(point.value[0], s->base, sizeof point.value[0]);
  for (int k = 0; k < s->reaching.count; k++)
    apply_region(&p->mixture, &p->program, s->reaching.regions[k].index, &at, &point);
  return point;
}

// Those of these values that carry mass or internal energy, unless all are uniform in each part.
static void choose_profiles(sharing *s, unsigned values) {
  const gas_mixture *m = &s->gas.problem->mixture;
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
  bound_values(s->reaching, box_in_cell(&s->gas, part), values);
  for (int k = 0; k < s->profile_count; k++)
    ceilings[k] = size_of(values[s->profiles[k]]).high;
}

// At the nodes of gas round the cell, but for those on an edge. Returns their number.
static int list_branches_around(const sharing *s, uint64_t *branches) {
  double nodes[NODES_AROUND][2];
  int count = 0;
  for (int n = list_nodes_around(&s->gas, nodes); n-- > 0;) {
    const double x = nodes[n][0], y = nodes[n][1], margin = s->gas.finest;
    const cell_box node = {{{x - margin, x + margin}, {y - margin, y + margin}}};
    const branching found = bound_regions(&s->all, box_in_cell(&s->gas, &node), NULL);
    if (!found.edges)
      branches[count++] = found.branch;
  }
  return count;
}

// A formula's chords leave a cell more gas or less than its body does. The part that prevails round
// the cell makes up the difference, so that a speck or a thin layer keeps its own volume even where
// it is most of the cell.
static void fit_to_volume(sharing *s, double volume) {
  part_point *p = s->gas.parts.points;
  const int count = s->gas.parts.count;
  double *votes = calloc(2 * (size_t)count, sizeof *votes), most = 0;
  s->gas.parts.is_out_of_memory |= !votes;
  if (!votes)
    return;
  uint64_t around[NODES_AROUND];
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

// Whether the cell's centroid cannot stand for its gas: that is of several parts, or the centroid
// lies in a body under another state, or a profile is too narrow for it.
static bool settle_parts(sharing *s, bool is_narrow) {
  const cell_parts *parts = &s->gas.parts;
  bool differs = is_narrow && parts->count > 0;
  for (int n = 0; n < parts->count; n++)
    differs |= parts->points[n].branch != parts->points[0].branch;
  const cut_piece *cut = own_piece(&s->gas);
  if (parts->count == 0 || (!cut && s->gas.bodies.count == 0))
    return differs;
  const double *centroid = cut ? cut->centroid : (const double[2]){0};
  const cell_box middle = {{{centroid[0], centroid[0]}, {centroid[1], centroid[1]}}};
  differs |= bound_regions(&s->reaching, box_in_cell(&s->gas, &middle), NULL).branch !=
             parts->points[0].branch;
  if (differs)
    fit_to_volume(s, cut ? cut->volume : 1);
  return differs;
}

// A lone edge crosses two at most of the eight cells that are two away. Where more are crossed,
// edges fill an area, whose cells are too many for the most work in each.
static int work_allowed(const sharing *s) {
  const mesh *grid = &s->gas.problem->mesh;
  int crossed = 0;
  for (int n = 0; n < 9; n++) {
    const int i = s->gas.i + 2 * (n % 3 - 1), j = s->gas.j + 2 * (n / 3 - 1);
    crossed += n != 4 && i >= 0 && i < grid->nx && j >= 0 && j < grid->ny &&
               may_be_crossed(s, (block){i, j, 1, 1});
  }
  const double share = fmax((double)WORK_IN_GRID / grid->nx / grid->ny, LEAST_WORK);
  return (int)fmin(fmax(ldexp(MOST_WORK, 4 - 2 * crossed), share), MOST_WORK);
}

// Finds the parts of its gas that differ in these values, and returns whether it takes shares.
static bool divide_gas(sharing *s, int i, int j, const double *base, unsigned values) {
  if (is_solid_cell(s->gas.geometry, i, j))
    return false;
  s->gas.i = i;
  s->gas.j = j;
  s->base = base;
  s->bits.count = 0;
  s->bits.clips = 0;
  s->all.watched = s->reaching.watched = values;
  for (int v = 0; v < POINT_VALUES; v++)
    s->all.base[v] = s->reaching.base[v] = only(base[v]);
  formula_box box = box_over_cells(&s->gas, (block){i, j, 1, 1});
  box.bits = &s->bits;
  const uint64_t edges = bound_regions(&s->all, box, &s->reaching).edges;
  const bool is_narrow = s->narrow & values;
  if (!edges && !is_narrow)
    return false;
  s->lone_comparison = comparison_behind(&s->bits, edges);
  for (int n = 0; n < TRUTH_BRANCHES; n++)
    s->by_outcome[n] = (branching){edges};
  choose_profiles(s, values);
  divide_own_gas(&s->gas, (divided_cell){.profiles = s->profile_count,
                                         sample_profiles,
                                         bound_profiles,
                                         .most_work = work_allowed(s)});
  return settle_parts(s, is_narrow);
}

bool visit_shares(const problem *p, const body_geometry *geometry, const narrow_list *narrow, int i,
                  int j, int rank, const point_states *base, share_visitor *visit, report *r) {
  sharing s;
  if (!takes_shares(p))
    return false;
  bool shares_flow = false;
  const bool is_open = open_sharing(&s, p, geometry);
  s.narrow = narrow_values_in(narrow, i, j);
  s.gas.rank = rank;
  for (int pass = 0; is_open && pass <= (p->mixture.tracers > 0); pass++) {
    const bool is_crossed = divide_gas(&s, i, j, base->value[0], pass ? STATE_BITS : FLOW_BITS);
    shares_flow |= is_crossed && pass == 0;
    for (int n = 0; is_crossed && n < s.gas.parts.count && is_clean(r); n++)
      visit(p, point_in_cell(&s.gas, s.gas.parts.points[n].place), *base, r);
  }
  if (!close_sharing(&s))
    lack_memory_for_shares(r);
  return shares_flow;
}

// Sets these values of the cell, and G with the density. Returns whether every part is physical.
static bool mix_parts(sharing *s, unsigned values, crossed_cell *c) {
  enum { G = POINT_VALUES, VOLUME, MASS, HEAT, TERMS, COLUMNS };
  const problem *p = s->gas.problem;
  const int count = s->gas.parts.count;
  double(*column)[count] = malloc(COLUMNS * sizeof *column);
  s->gas.parts.is_out_of_memory |= !column;
  if (!column)
    return false;
  bool is_sound = true;
  for (int n = 0; n < count; n++) {
    const point_states point = state_in_cell(s, s->gas.parts.points[n].place);
    const double *state = point.value[0];
    for (int v = 0; v < POINT_VALUES; v++)
      is_sound &= isfinite(column[v][n] = state[v]) != 0;
    is_sound &= state[W_DENSITY] > 0 && state[W_PRESSURE] > 0;
    column[G][n] = mixed_energy_per_pressure(&p->mixture, state + FIRST_FRACTION);
    column[VOLUME][n] = s->gas.parts.points[n].weight;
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
bool mix_cell(sharing *s, const narrow_list *narrow, crossed_cell *c) {
  s->narrow = narrow_values_in(narrow, c->i, c->j);
  s->gas.rank = c->rank;
  double base[POINT_VALUES];
  memcpy(base, c->state, sizeof base);
  c->shares_flow = divide_gas(s, c->i, c->j, base, FLOW_BITS);
  bool is_sound = !c->shares_flow || mix_parts(s, STATE_BITS, c);
  const bool shares_tracers =
      s->gas.problem->mixture.tracers > 0 && divide_gas(s, c->i, c->j, base, STATE_BITS);
  is_sound &= !shares_tracers || mix_parts(s, STATE_BITS & ~FLOW_BITS, c);
  c->state[W_DENSITY] = is_sound ? c->state[W_DENSITY] : (double)NAN;
  c->shares_flow |= !is_sound;
  return c->shares_flow || shares_tracers;
}
