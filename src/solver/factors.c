// Fills the planes and numbers of the routines' factors.
#include <stdlib.h>

#include "base/cores.h"
#include "problem/axes.h"
#include "scheme/moving_factors.h"
#include "shares/cell_means.h"
#include "state/context.h"
#include "terms.h"

enum { MANY_CELLS = 1 << 21 };

// The first of a list by rows that is in that row or above.
static int first_in_row(mean_list means, int row) {
  int low = 0;
  for (int high = means.count; low < high;) {
    const int middle = low + (high - low) / 2;
    *(means.items[middle].j < row ? &low : &high) = middle + (means.items[middle].j < row);
  }
  return low;
}

// Those in some rows of the patch, which may be ghost rows. Returns how many; `own` may be NULL.
static int means_in_rows(const context *ctx, mean_list all, block cells, cell_mean *own) {
  int count = 0;
  for (int j = cells.j; j < cells.j + cells.height; j++) {
    const int row = row_of_grid(ctx, j);
    for (int n = first_in_row(all, row); n < all.count && all.items[n].j == row; n++, count++)
      if (own)
        own[count] = (cell_mean){all.items[n].i, j, all.items[n].value, all.items[n].rank};
  }
  return count;
}

static void store_means(flow_state *state, const context *whole, stored_factor f, block cells,
                        report *r) {
  storage *store = &state->storage;
  const problem p = problem_with_margins(state->problem);
  const body_geometry geometry = {state->geometry.grid, state->geometry.pool};
  mean_list all = {0};
  find_cell_means(&p, &geometry, f.code, (block){0, 0, p.mesh.nx, p.mesh.ny},
                  choose_threads(state->compute.threads, state->ranks->cores, INFINITY), &all, r);
  const int count = means_in_rows(whole, all, cells, NULL);
  cell_mean *own = count > 0 ? allocate_or_fail(r, (size_t)count, sizeof *own) : NULL;
  if (own) {
    means_in_rows(whole, all, cells, own);
    const cell_mean *on_device = device_array(store, own, (size_t)count * sizeof *own);
    if (on_device)
      launch_with(store, whole, JOB(store_cell_means, items(count), f.index, on_device));
    finish_device(store, r);
    release_array(store, on_device);
  }
  free(own);
  free(all.items);
}

bool store_place_factors(flow_state *state, const problem *p, report *r) {
  storage *store = &state->storage;
  const context whole = with_margins(store->context, BOTH_AXES);
  const patch *local = &whole.patch;
  const factor_list all = p->terms.factors[PLACE_FACTORS];
  const block cells = with_ghost_cells(local, local->ghost_depth);
  for (int n = 0; n < all.count && is_clean(r); n++) {
    const stored_factor *f = &all.items[n];
    if (holds_factor(&state->terms, p, *f, r))
      continue;
    launch_with(store, &whole,
                JOB(store_place_factor, ((block){0, cells.j, local->grid.nx, cells.height}), *f));
    store_means(state, &whole, *f, cells, r);
    launch_with(store, &whole,
                JOB(copy_factor_columns, ((block){1, cells.j, local->ghost_depth, cells.height}),
                    f->index));
  }
  return finish_and_agree(state, r);
}

void store_timed_factors(flow_state *state, const context *ctx) {
  const factor_list of_time = state->terms.of_time;
  if (of_time.count > 0)
    launch_with(&state->storage, ctx, JOB(store_time_factors, items(of_time.count), of_time.items));
  // A GPU waits for its slowest part, so a small grid's are single cells.
  const block cells =
      with_ghost_cells(&ctx->patch, ctx->model.has_bodies && state->ranks->count > 1 ? 2 : 1);
  const tile part = state->storage.backend->is_host
                        ? (tile){8, 4}
                        : (tile){1, cells_in(cells) > MANY_CELLS ? 4 : 1};
  const block parts = {0, 0, divide_up(cells.width, part.width),
                       divide_up(cells.height, part.height)};
  for (int n = 0; n < state->terms.moving.count; n++)
    launch_with(&state->storage, ctx,
                JOB(store_moving_factor, parts, state->terms.moving.items[n], cells, part));
}
