// The start of a flow from its config's `initial`.
//
// The gas beyond an open side starts as it is at the edge, so one corner cell stands for a quarter
// of the world. That would turn an edge's noise into a steady wind, and lose the free stream of a
// run that goes on from a snapshot. There, the margins get a start of their own, from a rehearsal
// of the domain's.
#include <stdlib.h>

#include "hdf5/import.h"
#include "problem/axes.h"
#include "simulation.h"
#include "solver/filter.h"
#include "solver/initial_condition.h"
#include "state/margins/margins.h"

static bool starts_with_noise(const problem *p) {
  bool any = false;
  for (int n = 0; n < p->initial.regions.compiled.count; n++) {
    const compiled_region *next = &p->program.regions[p->initial.regions.compiled.first + n];
    any |= uses_operand(p, next->where, OPERAND_RANDOM);
    for (int v = 0; v < GIVEN_VALUES; v++)
      any |= uses_operand(p, next->value[v], OPERAND_RANDOM);
  }
  return any;
}

static unsigned axes_with_margins(const problem *p) {
  unsigned axes = 0;
  for (side s = LEFT; s < SIDE_COUNT; s++)
    axes |= (unsigned)has_margin(p, s) << s / 2;
  return axes;
}

// With each random() at its mean. Free it.
static instruction *quiet_code(const problem *p, report *r) {
  instruction *code = allocate_or_fail(r, (size_t)p->code_length + 1, sizeof *code);
  for (int n = 0; n < p->code_length && code; n++) {
    code[n] = p->program.code[n];
    if (code[n].operand == OPERAND_RANDOM)
      code[n] = (instruction){code[n].op, OPERAND_CONSTANT, 0.5};
  }
  return code;
}

static void send_code(flow_state *state, const problem *p) {
  if (p->code_length > 0)
    copy_bytes(&state->storage, (void *)state->terms.program.code, p->program.code,
               (size_t)p->code_length * sizeof(instruction));
}

// The run that wrote `initial.file`, if that is a snapshot of the same domain.
typedef struct {
  config config;
  margin_values margins;
} earlier_run;

static void read_earlier_run(const problem *p, earlier_run *earlier, report *r) {
  snapshot_header h;
  report if_no_snapshot = {0};
  if (read_header(p->initial.file, &h, &if_no_snapshot) && has_same_domain(&h, p) &&
      read_config(&earlier->config, h.config_text, NULL, 0, &if_no_snapshot))
    read_margins(p->initial.file, &earlier->config.problem, &earlier->margins, r);
  free(h.config_text);
}

static bool fill_initial_state(simulation *sim, const problem *p) {
  if (p->initial.file)
    import_fields(NULL, p, &sim->state.geometry, &sim->state.storage, &sim->report);
  return finish_and_agree(&sim->state, &sim->report) &&
         apply_initial_condition(&sim->state, p, &sim->progress, &sim->report);
}

// A state that is not physical is left for the real start to explain.
static bool rehearse(simulation *sim, const problem *quiet, unsigned axes,
                     const earlier_run *earlier) {
  flow_state *state = &sim->state;
  report *r = &sim->report;
  reduction found;
  if (!fill_initial_state(sim, quiet))
    return false;
  note_filled(state, 0, 0, ORIGIN_CONFIG);
  if (!reduce_state(state, &found, r) || found.bad_j >= 0)
    return is_clean(r);
  hold_margins(state, (margin_values){.axes = axes});
  if (!filter_state(state, quiet, &sim->progress, &(phase_cost){0}, r))
    return false;
  margin_values own;
  allocate_margins(&own, quiet, state->stepped_margins, r);
  if (all_agree(&sim->ranks, r))
    gather_margins(state, &own);
  if (is_clean(r) && earlier->margins.axes)
    inherit_margins(&own, quiet, &state->geometry.grid, &earlier->margins, &earlier->config.problem,
                    r);
  hold_margins(state, own);
  return finish_and_agree(state, r);
}

bool start_flow(simulation *sim) {
  const problem *p = &sim->config.problem;
  report *r = &sim->report;
  earlier_run earlier = {0};
  if (p->initial.file && axes_with_margins(p))
    read_earlier_run(p, &earlier, r);
  const unsigned axes =
      axes_with_margins(p) & (starts_with_noise(p) ? BOTH_AXES : earlier.margins.axes);
  instruction *code = axes ? quiet_code(p, r) : NULL;
  if (all_agree(&sim->ranks, r) && axes) {
    problem quiet = *p;
    quiet.program.code = code;
    send_code(&sim->state, &quiet);
    rehearse(sim, &quiet, axes, &earlier);
    send_code(&sim->state, p);
  }
  free(code);
  free_margins(&earlier.margins);
  free_config(&earlier.config);
  return is_clean(r) && fill_initial_state(sim, p);
}
