// Starts a grid from a coarser one's flow.
#include "multigrid/start.h"
#include "state/margins/margins.h"
#include "steady.h"
#include "transfers.h"

static void prolong(flow_state *state, flow_state *coarse, report *r) {
  const context fine_step = context_of_step(state), coarse_step = context_of_step(coarse);
  transfer weights = {0};
  build_transfers(state, coarse, &weights, NULL, r);
  double *packed =
      device_array(&coarse->storage, NULL,
                   count_volumes(coarse) * (size_t)state->table.independent * sizeof *packed);
  if (finish_device(&state->storage, r) && finish_device(&coarse->storage, r))
    launch_with(&coarse->storage, &coarse_step,
                JOB(pack_flow, all_cells(&coarse_step.patch), packed));
  if (finish_device(&coarse->storage, r) && is_clean(r))
    launch_with(&state->storage, &fine_step,
                JOB(prolong_flow, all_cells(&fine_step.patch), weights, packed));
  finish_device(&state->storage, r);
  release_array(&coarse->storage, packed);
  release_transfer(&state->storage, weights);
}

bool take_coarser_flow(flow_state *state, flow_state *coarse, report *r) {
  conserved_planes(state);
  conserved_planes(coarse);
  prolong(state, coarse, r);
  margin_values margins;
  allocate_margins(&margins, state->problem, state->stepped_margins, r);
  if (all_agree(state->ranks, r))
    gather_margins(state, &margins);
  hold_margins(state, margins);
  note_changed(state, CONSERVED_VARIABLES);
  return finish_and_agree(state, r) && check_physical(state, r);
}
