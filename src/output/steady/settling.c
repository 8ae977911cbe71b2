// Ends a steady run when it has settled or is given up, and draws how it came there.
#include <math.h>

#include "output/watcher.h"
#include "plot/plot.h"
#include "solver/wall_loads.h"

enum { PATIENT_SPANS = 24 };

typedef struct {
  gauges now;
  char detail[160];
} settling_watch;

static bool is_wanted(const scene *s) {
  return is_executing(s) && s->context.problem->solver.is_steady;
}

static void limit_horizon(const scene *s, const void *own, horizon *ahead) {
  (void)own;
  limit_to_reading(&s->found.settling, s->state, ahead);
}

// The residual, and the first body's loads.
static void describe(const scene *s, settling_watch *w) {
  const problem *p = s->context.problem;
  const double residual = latest_residual(&s->found.settling), *loads = w->now.loads[0];
  char *end = w->detail;
  end += isnan(residual) ? sprintf(end, "settling") : sprintf(end, "residual %.2g", residual);
  double found[COEFFICIENTS];
  if (p->bodies.count > 0 && p->stream.is_given) {
    find_coefficients(p, &s->state->geometry, 0, loads, found);
    sprintf(end, ", lift %.5g, drag %.5g", found[LIFT], found[DRAG]);
  } else if (p->bodies.count > 0) {
    sprintf(end, ", force (%.5g, %.5g)", loads[0], loads[1]);
  }
  s->context.progress->shown.detail = w->detail;
}

static bool draw_residuals(const scene *s, report *r) {
  const settling *own = &s->found.settling;
  double points[MOST_SPANS][2];
  int count = 0;
  for (int n = SPANS_IN_WINDOW; n < own->spans; n++, count++) {
    points[count][0] = step_at_end_of(own, n);
    points[count][1] = own->residuals[n];
  }
  const file_name name = name_file(&s->context.output->prefix, FILE_DIAGRAM, 0, "convergence");
  if (is_first_rank(s) && !s->member.has_no_folder && is_clean(r))
    plot_graphs(&(graph){"step", "residual", (const double(*)[2])points, count, SCALE_LOG,
                         s->context.problem->solver.tolerance, "tolerance"},
                1, &name, r);
  return scene_agrees(s, r);
}

static bool observe(scene *s, void *own, event now, report *r) {
  settling_watch *w = own;
  if (now == AFTER_STEPS &&
      !judge_settling(&s->found.settling, s->state, PATIENT_SPANS, &w->now, r))
    return false;
  if (now == AFTER_STEPS && w->now.count > 0)
    describe(s, w);
  if (now >= AT_END)
    s->context.progress->shown.detail = NULL;
  return (now != AT_END && now != AT_STOP) || draw_residuals(s, r);
}

const watcher settling_watcher = {sizeof(settling_watch), .is_wanted = is_wanted,
                                  .observe = observe, .limit_horizon = limit_horizon};
