// A flow has settled once no gauge has ranged over more than the tolerance in the later half of the
// steps so far. What is left of a decay, whether as exp(-n) or as 1 / n, is then no larger; and
// even a drift too slow to see would move a gauge by only twice the tolerance in as many steps
// again.
//
// That half is the *window*. It consists of four *spans*, each 2^(1/4) times as far from the start.
#include <math.h>

#include "state/margins/margins.h"
#include "steady.h"

// The first verdict waits for sound to cross the grid about so many times.
static const double FIRST_CROSSINGS = 2;

// A flow is given up if its residual has not fallen by a tenth in so many spans.
enum { SPANS_COMPARED = 8 };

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

void begin_settling(settling *s, const flow_state *state) {
  const mesh whole = context_of_step(state).patch.grid;
  s->first_step = (double)state->step;
  s->first_span = fmax(FIRST_CROSSINGS * (whole.nx + whole.ny) / state->problem->solver.cfl,
                       6 * STEPS_BETWEEN_READINGS);
  s->spans = 0;
  s->verdict = SETTLING;
}

void judge_again(settling *s, const problem *p) {
  if (s->verdict != UNSTABLE)
    s->verdict = latest_residual(s) <= p->solver.tolerance ? SETTLED : SETTLING;
}

// `net` is the same for the change from the window's start to its end.
static double residual_of_window(const settling *s, const gauges *g, double *net) {
  const int oldest = ((int)s->spans + 1) % SPANS_IN_WINDOW;
  double greatest = *net = 0;
  for (int n = 0; n < g->count; n++) {
    double low = INFINITY, high = -INFINITY;
    for (int slot = 0; slot < SPANS_IN_WINDOW; slot++) {
      low = fmin(low, s->window[slot].low[n]);
      high = fmax(high, s->window[slot].high[n]);
    }
    greatest = fmax(greatest, share_of_gauge(g, n, high - low));
    *net = fmax(*net, share_of_gauge(g, n, fabs(g->value[n] - s->window[oldest].first[n])));
  }
  return greatest;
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
  if (residual <= state->problem->solver.tolerance)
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
  double net = 0;
  reduction found;
  if (!reduce_state(state, &found, r))
    return false;
  s->residuals[number] = number < SPANS_IN_WINDOW ? NAN : residual_of_window(s, now, &net);
  s->spans++;
  open_span(s, now);
  s->verdict = verdict_on(s, state, &found, patient_spans, net);
  return true;
}
