#include "initial_condition.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/cores.h"
#include "crossed_cells.h"
#include "diagnose.h"

static bool is_plain(const problem *p) {
  bool plain = scalar_count(&p->mixture) == 0 && p->bodies.count == 0;
  for (int n = 0; n < p->initial.regions.compiled.count; n++) {
    const compiled_region *next = &p->program.regions[p->initial.regions.compiled.first + n];
    plain &= !uses_operand(p, next->where, OPERAND_FIELD);
    for (int v = 0; v < GIVEN_VALUES; v++)
      plain &= v < STATE_SIZE ? !uses_operand(p, next->value[v], OPERAND_FIELD)
                              : next->value[v].count == 0;
  }
  return plain;
}

initial_condition initial_condition_of(const problem *p) {
  return (initial_condition){p->initial.base,    p->initial.tube, p->initial.regions.compiled,
                             samples_of(p),      is_plain(p),     p->initial.not_in_file,
                             p->initial.has_tube};
}

bool needs_formulas(const initial_condition *s) {
  return s->regions.count > 0 || s->not_in_planes ||
         (s->base == BASE_SHOCK_TUBE && (s->samples > 1 || !s->is_plain));
}

kernel_id kernel_for_regions(const initial_condition *s) {
  return !s->is_plain     ? fill_regions_kernel
         : s->samples > 1 ? fill_plain_means_kernel
                          : fill_plain_points_kernel;
}

// A guess from the formulas' length, so that an ordinary grid takes one piece. Edges might cross
// every cell, so with any the pieces start small.
static double first_piece_cells(const storage *store, const problem *p) {
  const double operations = store->backend->is_host ? 2e8 : 5e10;
  const double samples = samples_of(p) * samples_of(p);
  return fmin(operations / (samples * (32 + p->code_length)), takes_shares(p) ? 1 << 16 : INFINITY);
}

static int host_threads(const flow_state *state) {
  return choose_threads(state->compute.threads, state->ranks->cores, INFINITY);
}

// The crossed cells are found before the kernel overwrites the file's values in them.
static bool evaluate_in_pieces(flow_state *state, const problem *p, const initial_condition *whole,
                               const narrow_list *narrow, crossed_list *crossed, progress *observer,
                               report *r) {
  storage *store = &state->storage;
  const patch *local = &store->context.patch;
  double cells = first_piece_cells(store, p), left = (double)local->grid.nx * local->rows;
  const double total = left;
  for (block at = {0};;) {
    const double start = seconds_now();
    const size_t piece = 1024 * (size_t)fmin(ceil(cells / 1024), 1 << 20);
    if (left > 0 && next_block(local, piece, 1, &at)) {
      find_crossed_cells(store, p, &state->geometry, narrow, at, host_threads(state), crossed, r);
      launch(store, &(job){kernel_for_regions(whole), whole, at, .argument_bytes = sizeof *whole});
      left -= (double)cells_in(at);
    }
    if (!finish_and_agree(state, r))
      return false;
    cells = paced((double)piece, seconds_now() - start);
    double share_left = left / total;
    share_maximum(state->ranks, &share_left, 1);
    if (share_left == 0 && store->context.model.has_bodies)
      launch(store, &(job){fill_cut_cells_kernel, whole, items(local->bodies.piece_count),
                           .argument_bytes = sizeof *whole});
    if (share_left == 0)
      return true;
    if (show_progress(observer, state->ranks, "init", 1 - share_left) == FLOWINIT_STOP)
      return report_stop(observer, r);
  }
}

bool apply_initial_condition(flow_state *state, const problem *p, progress *observer, report *r) {
  storage *store = &state->storage;
  const initial_condition whole = initial_condition_of(p);
  if (needs_formulas(&whole)) {
    crossed_list crossed = {0};
    narrow_list narrow;
    find_narrow_regions(p, &state->geometry, host_threads(state), &narrow, r);
    const bool is_whole = evaluate_in_pieces(state, p, &whole, &narrow, &crossed, observer, r);
    free(narrow.items);
    store_crossed_list(store, &crossed, r);
    settle_pieces(store, CONSERVED_VARIABLES);
    if (!is_whole)
      return false;
  } else if (whole.base == BASE_SHOCK_TUBE) {
    launch(store, &(job){fill_shock_tube_kernel, &(fill_shock_tube_arguments){whole.tube},
                         all_cells(&store->context.patch), state->compute.init_tile});
  }
  return finish_and_agree(state, r);
}

bool check_initial_condition(flow_state *state, const problem *p, report *r) {
  reduction found;
  if (!reduce_state(state, &found, r))
    return false;
  if (found.bad_j >= 0) {
    narrow_list narrow;
    find_narrow_regions(p, &state->geometry, host_threads(state), &narrow, r);
    explain_bad_cell(p, &state->geometry, &narrow, found.bad_i, found.bad_j, r);
    free(narrow.items);
  }
  return check_physical(state, r);
}
