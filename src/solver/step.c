#include "step.h"

#include "clocks.h"
#include "physics/runge_kutta.h"
#include "physics/time_step.h"

static bool has_timed_side(const scheme *s) {
  return s->is_timed[LEFT] || s->is_timed[RIGHT] || s->is_timed[BOTTOM] || s->is_timed[TOP];
}

static bool share_and_go_on(flow_state *state, const scheme *s, step_clock *clock) {
  return state->ranks->count == 1 || is_running(share_clock(state, clock), s);
}

static void exchange_rows(flow_state *state, const planes *p, int count, int rows) {
  start_halo(&state->halo, &state->storage, state->ranks, p,
             state->table.variables[CONSERVED_VARIABLES], count, rows);
  finish_halo(&state->halo, &state->storage, state->ranks);
}

static void fill_ghosts_and_sources(flow_state *state, const scheme *s, const planes *p,
                                    step_clock *clock) {
  storage *store = &state->storage;
  store->backend->fill_ghost_cells(&store->device, &store->subdomain, p, s, clock,
                                   s->stage == 0 ? GHOSTS_AT_START : GHOSTS_AT_STAGE);
  if (!s->source_planes[0])
    return;
  store->backend->find_sources(&store->device, &store->subdomain, p, s, clock);
  if (s->kind == SCHEME_MUSCL) // for its predictor
    exchange_rows(state,
                  &(planes){{s->source_planes[0], s->source_planes[1], s->source_planes[2],
                             s->source_planes[3]}},
                  STATE_SIZE, store->subdomain.ghost_depth);
}

bool prepare_step(flow_state *state, const scheme *s, const planes *p, step_clock *clock) {
  storage *store = &state->storage;
  if (has_timed_side(s) && !share_and_go_on(state, s, clock))
    return false;
  fill_ghosts_and_sources(state, s, p, clock);
  if (!share_and_go_on(state, s, clock))
    return false;
  if (has_timed_side(s) && s->kind == SCHEME_MUSCL)
    store->backend->fill_ghost_cells(&store->device, &store->subdomain, p, s, clock,
                                     GHOSTS_AT_MIDDLE);
  return true;
}

// Among ranks, the rows that need no halo are stepped while it travels.
static tile march(flow_state *state, const scheme *s, tile shape, const planes *p,
                  step_clock *clock) {
  storage *store = &state->storage;
  const subdomain *sub = &store->subdomain;
  const int rows = sub->rows, depth = state->ranks->count > 1 ? sub->ghost_depth : 0,
            inner = rows - 2 * depth;
  start_halo(&state->halo, store, state->ranks, p, state->table.variables[CONSERVED_VARIABLES],
             state->table.independent, depth);
  const tile used = inner > 0 ? store->backend->step(&store->device, sub, p, s, clock,
                                                     (span){depth, inner}, shape)
                              : shape;
  if (depth == 0)
    return used;
  finish_halo(&state->halo, store, state->ranks);
  store->backend->step(&store->device, sub, p, s, clock, (span){0, inner > 0 ? depth : rows},
                       shape);
  if (inner > 0)
    store->backend->step(&store->device, sub, p, s, clock, (span){rows - depth, depth}, shape);
  return used;
}

// Planes that have a step read the conserved fields `from`, and write them `to`.
static planes route(const field_table *table, void *const *from, void *const *to) {
  planes p = {{NULL}};
  for (int v = 0; v < table->independent; v++) {
    const int which = table->variables[CONSERVED_VARIABLES][v];
    p.field[which] = from[v];
    p.field[table->fields[which].partner] = to[v];
  }
  return p;
}

// The first and the last stage write the partners' planes, and the middle one a third set.
tile queue_step(flow_state *state, const scheme *given, tile shape, const planes *start,
                step_clock *clock) {
  storage *store = &state->storage;
  const field_table *table = &state->table;
  void *own[MAX_FIELDS / 2] = {NULL}, *partners[MAX_FIELDS / 2] = {NULL};
  for (int v = 0; v < table->independent; v++) {
    own[v] = start->field[table->variables[CONSERVED_VARIABLES][v]];
    partners[v] = start->field[table->fields[table->variables[CONSERVED_VARIABLES][v]].partner];
  }
  scheme s = *given;
  s.start = *start;
  void *const *from = own;
  tile used = shape;
  for (s.stage = 0; s.stage < stage_count(s.kind); s.stage++) {
    void *const *to = s.stage == 1 ? state->stage_planes : partners;
    const planes p = route(table, from, to), results = route(table, to, to);
    if (s.stage > 0 || (s.marks && s.kind == SCHEME_WENO5))
      fill_ghosts_and_sources(state, &s, &p, clock);
    used = march(state, &s, shape, &p, clock);
    for (band_stage stage = BAND_RECONSTRUCT;
         stage <= BAND_REDISTRIBUTE && store->subdomain.bodies.map; stage++) {
      if (stage == BAND_MERGE)
        exchange_rows(state, &results, table->independent, 2);
      store->backend->step_band(&store->device, &store->subdomain, &p, &s, clock, stage);
    }
    if (s.stage + 1 == stage_count(s.kind) && needs_completion(&store->subdomain, &s))
      store->backend->complete_step(&store->device, &store->subdomain, &p, &s, clock);
    from = to;
  }
  return used;
}
