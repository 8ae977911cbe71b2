// A steady run has no real time, so it refuses what needs one.
#include <math.h>

#include "config/reader.h"

static const double DEFAULT_TOLERANCE = 1e-3;

static void refuse_time_in(reader *r, const char *path, const formula *f) {
  if (uses_operand(r->problem, f->code, OPERAND_T))
    COMPLAIN_AT(r, origin_at(r, path) ? path : "solver.steady",
                "%s depends on t, which has no meaning with solver.steady", path);
}

static void refuse_time_in_state(reader *r, const char *path, const region *state) {
  refuse_time_in(r, path, &state->where);
  for (int v = 0; v < GIVEN_VALUES; v++)
    refuse_time_in(r, path, &state->value[v]);
}

static void refuse_formulas_of_time(reader *r) {
  const problem *p = r->problem;
  const config *c = r->config;
  for (side s = LEFT; s < SIDE_COUNT; s++)
    for (int n = 0; n < p->boundary[s].compiled.count; n++)
      refuse_time_in_state(r, pool_format(r->pool, "boundary.%s", side_names[s]),
                           &p->boundary[s].items[n]);
  refuse_time_in_state(r, "exact", &p->exact);
  for (int v = 0; v < POINT_VALUES; v++)
    if (p->sources[v].text)
      refuse_time_in(
          r,
          pool_format(r->pool, "sources.%s", v < STATE_SIZE ? field_names[v] : p->value_names[v]),
          &p->sources[v]);
  for (int n = 0; n < c->derived.count; n++)
    refuse_time_in(r, pool_format(r->pool, "derived.%s", c->derived.items[n].name),
                   &c->derived.items[n].value);
  for (int n = 0; n < c->output.history.count; n++)
    for (reduction_kind kind = REDUCE_SUM; kind <= REDUCE_MAX; kind++)
      refuse_time_in(r, c->output.history.items[n].key, &c->output.history.items[n].value[kind]);
}

static void refuse_times(reader *r) {
  const output_settings *output = &r->config->output;
  const struct {
    const char *path;
    bool is_given;
  } timed[] = {{"solver.end_time", r->problem->solver.end_time > 0},
               {"output.interval", !isnan(output->interval)},
               {"output.movies", output->movies.count > 0},
               {"output.lines", output->lines.count > 0},
               {"output.maps", output->maps.count > 0}};
  for (int n = 0; n < LENGTH_OF(timed); n++)
    if (timed[n].is_given)
      COMPLAIN_AT(r, timed[n].path, "%s needs real time, which solver.steady does not keep; %s",
                  timed[n].path,
                  n == 0   ? "give only one"
                  : n == 1 ? "leave it out"
                           : "empty it with {}");
}

// Local steps keep neither the totals of a closed domain, nor the bounds that sources, gravity and
// scalars set on a step.
static bool may_take_local_steps(const problem *p) {
  bool has_source = false;
  for (int v = 0; v < POINT_VALUES; v++)
    has_source |= p->sources[v].text != NULL;
  return !is_closed(p) && !has_source && gravity_of(p) == ABSENT &&
         p->mixture.gases + p->mixture.tracers == 1;
}

// Between sources, the later of the two overrides the earlier.
static void choose_end(reader *r) {
  problem *p = r->problem;
  const origin *steady = origin_at(r, "solver.steady"), *end = origin_at(r, "solver.end_time");
  if (!p->solver.is_steady || p->solver.end_time == 0 || steady->source == end->source)
    return;
  p->solver.is_steady = steady->source > end->source;
  p->solver.end_time = p->solver.is_steady ? 0 : p->solver.end_time;
}

void resolve_steady(reader *r) {
  problem *p = r->problem;
  choose_end(r);
  if (p->solver.limiter == UNSET) // mc's corners keep a shock trembling
    p->solver.limiter = p->solver.is_steady ? LIMITER_VAN_LEER : LIMITER_MC;
  if (!p->solver.is_steady) {
    // A stored steady config has one, and may be continued in real time.
    p->solver.tolerance = NAN;
    return;
  }
  p->solver.tolerance = isnan(p->solver.tolerance) ? DEFAULT_TOLERANCE : p->solver.tolerance;
  p->solver.has_local_steps = may_take_local_steps(p);
  refuse_times(r);
  refuse_formulas_of_time(r);
}
