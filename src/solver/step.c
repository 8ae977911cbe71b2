#include "step.h"

#include "boundary/ghost_cells.h"
#include "cut_cells/step.h"
#include "scheme/pulses.h"
#include "terms.h"

static bool share_and_go_on(flow_state *state, const context *ctx) {
  return state->ranks->count == 1 || is_running(share_clock(state, ctx->patch.clock), ctx);
}

static void fill_ghosts(storage *store, const context *ctx, ghost_pass pass) {
  launch_with(store, ctx, JOB(fill_ghost_cells, items(side_item_count(ctx, pass)), pass));
}

void fill_sides(storage *store, const context *ctx) {
  fill_ghosts(store, ctx, ctx->substep.stage == 0 ? GHOSTS_AT_START : GHOSTS_AT_STAGE);
}

bool prepare_step(flow_state *state, const context *ctx) {
  const bool *is_timed = ctx->parameters.is_timed;
  const bool has_timed_side =
      is_timed[LEFT] || is_timed[RIGHT] || is_timed[BOTTOM] || is_timed[TOP];
  const timed_term_list timed = state->terms.timed;
  if ((has_timed_side || timed.count > 0) && !share_and_go_on(state, ctx))
    return false;
  if (timed.count > 0)
    launch_with(&state->storage, ctx, JOB(resolve_pulses, items(timed.count), timed.items));
  fill_sides(&state->storage, ctx);
  if (!share_and_go_on(state, ctx))
    return false;
  if (has_timed_side && ctx->model.scheme == SCHEME_MUSCL)
    fill_ghosts(&state->storage, ctx, GHOSTS_AT_MIDDLE);
  return true;
}

static tile launch_rows(storage *store, context ctx, tile shape, int first, int rows,
                        bool runs_beside) {
  if (ctx.patch.grid.ny == 1) // it has no ghost rows, and reads its one row in their place
    ctx.patch.pitch = 0;
  return launch_with(store, &ctx,
                     &(job){march_kernel,
                            &(no_arguments){0},
                            {0, first, ctx.patch.grid.nx, rows},
                            shape,
                            runs_beside});
}

tile launch_march(storage *store, context ctx, tile shape, int first, int rows) {
  return launch_rows(store, ctx, shape, first, rows, false);
}

// All that the pieces need before the march has ended.
static void mix_cut_cells(flow_state *state, const context *ctx) {
  storage *store = &state->storage;
  const cut_cell_list *list = &ctx->patch.bodies;
  if (!ctx->model.has_bodies)
    return;
  launch_with(store, ctx, JOB(fit_pieces, items(list->piece_count), 0));
  launch_with(store, ctx, JOB(cross_faces, items(list->face_count), 0));
  exchange_receipts(&state->halo, store, state->ranks);
  launch_with(store, ctx, JOB(mix_pools, items(list->pool_count), 0));
}

// A GPU marches beside the cut cells' kernels. Among ranks, the rows that need no halo are stepped
// while it travels.
static tile march(flow_state *state, const context *ctx, tile shape) {
  const int rows = ctx->patch.rows, depth = ctx->patch.ghost_depth, inner = rows - 2 * depth;
  if (state->ranks->count == 1) {
    mix_cut_cells(state, ctx);
    return launch_rows(&state->storage, *ctx, shape, 0, rows, ctx->patch.bodies.piece_count > 0);
  }
  start_halo(&state->halo, &state->storage, state->ranks, &ctx->patch.planes,
             state->table.variables[CONSERVED_VARIABLES], state->table.independent, depth);
  const tile used = inner > 0 ? launch_march(&state->storage, *ctx, shape, depth, inner) : shape;
  finish_halo(&state->halo, &state->storage, state->ranks);
  launch_march(&state->storage, *ctx, shape, 0, inner > 0 ? depth : rows);
  if (inner > 0)
    launch_march(&state->storage, *ctx, shape, rows - depth, depth);
  mix_cut_cells(state, ctx);
  return used;
}

// One step of
//
//     U_t + F(U)_x + G(U)_y = S(U),    U = (rho, rho u, rho v, E, scalars),
//
// where F and G hold the Euler and the viscous fluxes, and S gravity, the axis and the sources.
// Each stage of scheme/runge_kutta.h goes from V to
//
//     V' = U + b (V - dt/dx (F_east - F_west) - dt/dy (G_north - G_south) + dt S - U).
//
// MUSCL-Hancock has one stage, with b = 1 and V = U.
tile queue_step(flow_state *state, const context *step, tile shape) {
  const int stages = stage_count(step->model.scheme);
  context ctx = *step;
  tile used = shape;
  ctx.patch.start = step->patch.planes;
  for (ctx.substep.stage = 0; ctx.substep.stage < stages; ctx.substep.stage++) {
    ctx.patch.planes = ctx.substep.stage == 0 ? step->patch.planes : ctx.patch.results;
    ctx.patch.results = ctx.substep.stage == 1 ? state->stage_planes : step->patch.results;
    // 1. V beyond the sides, and what S takes from the time. Later stages write over both.
    if (ctx.substep.stage > 0 || (ctx.substep.is_correction && stages > 1))
      fill_sides(&state->storage, &ctx);
    if (!ctx.substep.is_correction || stages > 1)
      store_timed_factors(state, &ctx);
    // 2. F, G, S and V' in the plain cells: march/row.h.
    used = march(state, &ctx, shape);
    // 3. The same in the pieces of gas round the bodies: cut_cells/step.h.
    if (ctx.model.has_bodies)
      launch_with(&state->storage, &ctx,
                  JOB(update_pieces, items(ctx.patch.bodies.piece_count), 0));
  }
  return used;
}
