// A flow has settled once no gauge has ranged over more than the tolerance in the later half of the
// steps so far. What is left of a decay, whether as exp(-n) or as 1 / n, is then no larger; and
// even a drift too slow to see would move a gauge by only twice the tolerance in as many steps
// again.
//
// That half is the *window*. It consists of four *spans*, each 2^(1/4) times as far from the start.
#include <math.h>

#include "state/margins/margins.h"
#include "steady.h"

// The first verdict waits for sound to cross the grid about so many times. Multigrid hastens all
// but the thin layer along a wall, whose forces may first dip and seem to rest.
static const double FIRST_CROSSINGS = 2, FIRST_CROSSINGS_WITH_MULTIGRID = 0.5;

// Multigrid would move a flow three times as far in as many steps again as in a window's first
// three spans. So those must be within this share of the tolerance.
static const double SHARE_BEFORE_PAUSE = 0.5;

// A flow is given up if its residual has not fallen by a tenth in so many spans.
enum { SPANS_COMPARED = 8 };
enum { PATIENT_SPANS_OF_MULTIGRID = 12 };

double step_at_end_of(const settling *s, int number) {
  static const double roots[SPANS_IN_WINDOW] = {1, 1.189207115002721, 1.414213562373095,
                                                1.681792830507429};
  const double steps =
      ldexp(s->first_span * roots[number % SPANS_IN_WINDOW], number / SPANS_IN_WINDOW);
  return ceil((s->first_step + steps) / STEPS_BETWEEN_READINGS) * STEPS_BETWEEN_READINGS;
}

double latest_residual(const settling *s) {
  return s->spans > 0 ? s->residuals[(int)s->spans - 1] : NAN;
}

static void open_span(settling *s, const gauges *g) {
  const int slot = (int)s->spans % SPANS_IN_WINDOW;
  for (int n = 0; n < g->count; n++)
    s->window[slot].low[n] = s->window[slot].high[n] = s->window[slot].first[n] = g->value[n];
}

void begin_settling(settling *s, const flow_state *state, bool has_multigrid) {
  const mesh whole = context_of_step(state).patch.grid;
  s->first_step = (double)state->step;
  const double crossings = has_multigrid ? FIRST_CROSSINGS_WITH_MULTIGRID : FIRST_CROSSINGS;
  s->first_span = fmax(crossings * (whole.nx + whole.ny) / state->problem->solver.cfl,
                       6 * STEPS_BETWEEN_READINGS);
  s->spans = 0;
  s->multigrid = has_multigrid ? CORRECTING : NO_MULTIGRID;
  s->verdict = SETTLING;
}

void judge_again(settling *s, const problem *p) {
  if (s->verdict != UNSTABLE)
    s->verdict = s->is_confirmed && latest_residual(s) <= p->solver.tolerance ? SETTLED : SETTLING;
}

void limit_to_reading(const settling *s, const flow_state *state, horizon *ahead) {
  limit_steps(ahead, steps_to_reading(state));
  ahead->takes_multigrid = s->multigrid == CORRECTING;
}

// The greatest range of a gauge over so many spans, of which the last is just ending. `net` is the
// same for the change from their start to their end.
typedef struct {
  double range, net;
} movement;

static movement movement_over(const settling *s, const gauges *g, int spans) {
  const int first = (int)s->spans + 1 - spans;
  if (first < 1) // the first span has the start itself
    return (movement){NAN, 0};
  movement most = {0, 0};
  for (int n = 0; n < g->count; n++) {
    double low = INFINITY, high = -INFINITY;
    for (int number = first; number < first + spans; number++) {
      low = fmin(low, s->window[number % SPANS_IN_WINDOW].low[n]);
      high = fmax(high, s->window[number % SPANS_IN_WINDOW].high[n]);
    }
    const double net = fabs(g->value[n] - s->window[first % SPANS_IN_WINDOW].first[n]);
    most = (movement){fmax(most.range, share_of_gauge(g, n, high - low)),
                      fmax(most.net, share_of_gauge(g, n, net))};
  }
  return most;
}

// Until heat and momentum have diffused across the domain, a flow may seem to drift without end.
// A diffusivity D adds a signal speed of 2 to 8 D / dx.
static bool may_still_diffuse(const flow_state *state, const reduction *now) {
  const problem *p = state->problem;
  const double width = fmin(p->mesh.nx > 1 ? p->grid.x[1] - p->grid.x[0] : INFINITY,
                            p->mesh.ny > 1 ? p->grid.y[1] - p->grid.y[0] : INFINITY);
  return now->diffusive_speed > 0 &&
         state->time * now->diffusive_speed * state->storage.context.patch.spacing <
             8 * width * width;
}

static steady_verdict verdict_on(const settling *s, const flow_state *state, const reduction *now,
                                 int patient_spans, double net) {
  const int last = (int)s->spans - 1;
  const double residual = s->residuals[last];
  if (residual <= state->problem->solver.tolerance && s->is_confirmed)
    return SETTLED;
  const steady_verdict failure = net < 0.9 * residual ? OSCILLATING : DRIFTING;
  const bool is_stuck = last >= patient_spans &&
                        residual > 0.9 * s->residuals[last - SPANS_COMPARED] &&
                        (failure == OSCILLATING || !may_still_diffuse(state, now));
  return is_stuck || s->spans == MOST_SPANS ? failure : SETTLING;
}

bool judge_settling(settling *s, flow_state *state, int patient_spans, gauges *now, report *r) {
  if (state->step % STEPS_BETWEEN_READINGS != 0 || s->spans >= MOST_SPANS)
    return true;
  if (!read_gauges(state, now, r))
    return false;
  const int number = (int)s->spans, slot = number % SPANS_IN_WINDOW;
  for (int n = 0; n < now->count; n++) {
    s->window[slot].low[n] = fmin(s->window[slot].low[n], now->value[n]);
    s->window[slot].high[n] = fmax(s->window[slot].high[n], now->value[n]);
  }
  if ((double)state->step < step_at_end_of(s, number))
    return true;
  reduction found;
  if (!reduce_state(state, &found, r))
    return false;
  const double tolerance = state->problem->solver.tolerance;
  const movement whole = movement_over(s, now, SPANS_IN_WINDOW);
  const bool has_multigrid = s->multigrid != NO_MULTIGRID,
             was_misled = s->multigrid == CONFIRMING && movement_over(s, now, 1).range > tolerance,
             may_end_next =
                 movement_over(s, now, SPANS_IN_WINDOW - 1).range <= SHARE_BEFORE_PAUSE * tolerance;
  s->residuals[number] = whole.range;
  s->is_confirmed = s->multigrid != CORRECTING;
  s->spans++;
  open_span(s, now);
  s->verdict = verdict_on(s, state, &found,
                          has_multigrid ? PATIENT_SPANS_OF_MULTIGRID : patient_spans, whole.net);
  if (has_multigrid && (was_misled || s->verdict > SETTLED))
    begin_settling(s, state, false);
  else if (has_multigrid)
    s->multigrid = may_end_next && !s->is_confirmed ? CONFIRMING : CORRECTING;
  return true;
}
