// Warns where a side, by doing what it is defined to do, has probably decided the result.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "gas/mixture.h"
#include "grid/grid.h"
#include "math/logarithm.h"
#include "output/watcher.h"
#include "scheme/riemann_solver.h"
#include "state/margins/margins.h"

static const double NOTABLE_CHANGE = 0.01, NOTABLE_SHARE_OF_SIDE = 0.1;

typedef struct {
  mixed_primitive w; // whose velocity_x is outward
  double gamma, sound;
} edge_gas;

typedef struct {
  bool (*applies)(const problem *, side);
  bool (*shows)(const problem *, const edge_gas *first, const edge_gas *last);
  const char *text; // after the side's key
} doubt;

static bool is_outflow(const problem *p, side which) {
  return p->boundary[which].kind == SIDE_OUTFLOW && has_side_kind(p, which, SIDE_OUTFLOW);
}

static bool has_other_pressure(const edge_gas *first, const edge_gas *last) {
  return fabs(last->w.flow.pressure / first->w.flow.pressure - 1) > NOTABLE_CHANGE;
}

static bool crosses_slowly(const edge_gas *g) {
  return fabs(g->w.flow.velocity_x) > 1e-6 * g->sound && fabs(g->w.flow.velocity_x) < g->sound;
}

// Sound can come in wherever gas leaves more slowly, and a copy then decides it. That is harmless
// while nothing has changed there.
static bool lets_sound_in(const problem *p, const edge_gas *first, const edge_gas *last) {
  (void)p;
  return crosses_slowly(last) &&
         (has_other_pressure(first, last) ||
          fabs(last->w.flow.velocity_x - first->w.flow.velocity_x) > NOTABLE_CHANGE * last->sound);
}

static bool ends_fed_duct(const problem *p, side which) {
  const side flank = which < BOTTOM ? BOTTOM : LEFT;
  return has_margin(p, which) && count_along(&p->mesh, which < BOTTOM) > 1 &&
         ((!has_margin(p, flank) && !has_margin(p, flank + 1)) || p->bodies.count > 0) &&
         (has_side_kind(p, which ^ 1, SIDE_INLET) || has_side_kind(p, which ^ 1, SIDE_RESERVOIR));
}

static bool holds_gas_back(const problem *p, const edge_gas *first, const edge_gas *last) {
  (void)p;
  return crosses_slowly(last) && has_other_pressure(first, last);
}

static bool may_cut_source(const problem *p, side which) {
  bool varies = false;
  for (int v = 0; v < POINT_VALUES; v++)
    varies |= uses_operand(p, p->sources[v].code, which < BOTTOM ? OPERAND_X : OPERAND_Y);
  return has_margin(p, which) && varies;
}

// Sound from within changes neither the entropy nor a tracer of the gas that flows in.
static bool comes_in_changed(const problem *p, const edge_gas *first, const edge_gas *last) {
  const primitive *a = &first->w.flow, *b = &last->w.flow;
  bool has_changed = fabs(first->gamma * logarithm(b->density / a->density) -
                          logarithm(b->pressure / a->pressure)) > NOTABLE_CHANGE;
  for (int k = first_tracer_of(&p->mixture); k < scalar_count(&p->mixture); k++)
    has_changed |= fabs(last->w.scalars[k] - first->w.scalars[k]) >
                   NOTABLE_CHANGE * fmax(fabs(first->w.scalars[k]), 1);
  return has_changed && fmax(a->velocity_x, b->velocity_x) < -NOTABLE_CHANGE * last->sound;
}

static const doubt doubts[] = {
    {is_outflow, lets_sound_in,
     "is \"outflow\", but gas crosses it more slowly than sound, so the result may be wrong; use "
     "\"open\""},
    {ends_fed_duct, holds_gas_back,
     "is \"open\", so the duct goes on beyond it, and has changed the pressure there; to end the "
     "duct, use an outlet"},
    {may_cut_source, comes_in_changed,
     "is \"open\", so a source that reaches it goes on beyond it, and has changed the gas that "
     "flows in; to end the source, make it 0 at that side"}};

// The conserved fields along each side that is in doubt, where the run began.
typedef struct {
  double *edges[SIDE_COUNT];
} side_watch;

static edge_gas gas_on_edge(const problem *p, side which, const double *edge, int n) {
  const gas_mixture *m = &p->mixture;
  const mixed_conserved u = state_among(m, edge + n, count_along(&p->mesh, which < BOTTOM));
  const gas first = gas_of_gamma(m->gamma[0]);
  edge_gas g = {to_mixed_primitive(m, first, &u), gas_carrying(m, first, u.scalars).gamma};
  g.w.flow = rotated_state(which >= BOTTOM, g.w.flow);
  g.w.flow.velocity_x *= which % 2 ? 1 : -1;
  g.sound = sqrt(g.gamma * g.w.flow.pressure / g.w.flow.density);
  return g;
}

// A boundary layer's few cells do not count.
static bool is_shown(const doubt *d, const problem *p, side which, const double *first,
                     const double *last) {
  double shown = 0, all = 0;
  for (int n = 0; n < count_along(&p->mesh, which < BOTTOM); n++) {
    const double weight = length_in_domain(&p->mesh, which < BOTTOM, n);
    const edge_gas a = gas_on_edge(p, which, first, n), b = gas_on_edge(p, which, last, n);
    shown += d->shows(p, &a, &b) ? weight : 0;
    all += weight;
  }
  return shown > NOTABLE_SHARE_OF_SIDE * all;
}

// Each doubt is told of one side.
static void tell_doubts(scene *s, side which, const double *first, report *r) {
  const problem *p = s->context.problem;
  double *last = copy_of_edge(s->state, which, r);
  for (const doubt *d = doubts; d < doubts + LENGTH_OF(doubts) && last; d++) {
    char warning[256];
    snprintf(warning, sizeof warning, "boundary.%s %s", side_names[which], d->text);
    if (d->applies(p, which) && !strstr(s->found.warning, d->text) &&
        is_shown(d, p, which, first, last))
      add_warning(s, warning);
  }
  free(last);
}

static bool watch_sides(scene *s, void *own, event now, report *r) {
  side_watch *w = own;
  for (side which = LEFT; which < SIDE_COUNT && is_clean(r); which++) {
    for (const doubt *d = doubts; d < doubts + LENGTH_OF(doubts) && now == AT_START; d++)
      if (!w->edges[which] && d->applies(s->context.problem, which))
        w->edges[which] = copy_of_edge(s->state, which, r);
    if (now == AT_END && w->edges[which])
      tell_doubts(s, which, w->edges[which], r);
  }
  return is_clean(r);
}

static void close_sides(scene *s, void *own) {
  (void)s;
  for (side which = LEFT; which < SIDE_COUNT; which++)
    free(((side_watch *)own)->edges[which]);
}

const watcher side_watcher = {sizeof(side_watch), .observe = watch_sides, .close = close_sides};
