#include "kernels.h"

#include "crossed_cells.h"
#include "filter.h"
#include "initial_condition.h"
#include "problem/axes.h"
#include "scheme/low_mach.h"
#include "scheme/runge_kutta.h"
#include "state/context.h"
#include "state/device.h"
#include "state/formulas/stored_sides.h"
#include "state/profiles.h"
#include "step.h"

static void expect(storage *store, const context *ctx, kernel_id kernel) {
  store->backend->expect(&store->device, ctx, &(job){kernel});
}

// A flow may become mostly fast, or cease to be; and a steady one has multigrid, and is tested in
// real time.
static void expect_marches(storage *store, context ctx) {
  for (int is_mostly_fast = 0; is_mostly_fast < 2; is_mostly_fast++) {
    ctx.model.keeps_eddies = may_keep_eddies(&ctx.model, is_mostly_fast);
    expect(store, &ctx, march_kernel);
  }
  if (ctx.model.has_local_steps) {
    context coarse = ctx;
    coarse.model = with_method(ctx.model, FIRST_ORDER);
    if (!ctx.substep.is_correction)
      expect(store, &coarse, march_kernel);
    ctx.model.has_local_steps = false;
    expect_marches(store, ctx);
  }
}

// Every depth of sweep, so that the number of passes compiles nothing.
static void expect_filter(storage *store, const filter_stencil *stencil) {
  const context *ctx = &store->context;
  if (has_unequal_cells(ctx))
    expect(store, ctx, filter_by_volume_kernel);
  else
    for (int passes = 1; passes <= MAX_FILTER_DEPTH; passes++)
      store->backend->expect(
          &store->device, ctx,
          JOB(filter, items(0), .stencil = *stencil,
              .passes = store->backend->filter_depth(&ctx->model, stencil, passes)));
}

// Those that take longest to compile come first.
void expect_kernels(storage *store, const problem *p) {
  const context *ctx = &store->context;
  const initial_condition start = initial_condition_of(p);
  bool has_exact = start.base == BASE_SHOCK_TUBE && start.regions.count == 0;
  for (int v = 0; v < STATE_SIZE; v++)
    has_exact |= p->exact.value[v].text != NULL;
  bool has_no_slip = false;
  for (side s = LEFT; s < SIDE_COUNT; s++)
    has_no_slip |= has_side_kind(p, s, SIDE_NO_SLIP);
  const factor_list *factors = p->terms.factors;
  const bool bodies = ctx->model.has_bodies, multigrid = ctx->model.has_local_steps;
  const struct {
    kernel_id kernel;
    bool is_used;
  } list[] = {{fill_ghost_cells_kernel, true},
              {kernel_for_regions(&start), needs_formulas(&start)},
              {cross_faces_kernel, bodies},
              {store_side_states_kernel, stores_any_side(ctx)},
              {sum_errors_kernel, has_exact},
              {fill_cut_cells_kernel, bodies},
              {store_moving_factor_kernel, factors[MOVING_FACTORS].count > 0},
              {resolve_pulses_kernel, p->terms.timed.count > 0},
              {store_time_factors_kernel, factors[TIME_FACTORS].count > 0},
              {store_place_factor_kernel, factors[PLACE_FACTORS].count > 0},
              {inspect_terms_kernel, has_sources(p) || p->terms.has_viscosity_formula},
              {store_cell_means_kernel, factors[PLACE_FACTORS].count > 0},
              {copy_factor_columns_kernel, factors[PLACE_FACTORS].count > 0},
              {reduce_quantities_kernel, true},
              {store_gravity_kernel, ctx->model.gravity == VARYING},
              {fit_pieces_kernel, bodies},
              {measure_walls_kernel, bodies},
              {average_bins_kernel, true},
              {sample_cells_kernel, true},
              {coarsen_quantity_kernel, true},
              {update_maps_kernel, true},
              {mix_pools_kernel, bodies},
              {update_pieces_kernel, bodies},
              {settle_split_cells_kernel, bodies},
              {sum_totals_kernel, true},
              {derive_fields_kernel, true},
              {store_crossed_cells_kernel, takes_shares(p)},
              {measure_side_kernel, has_no_slip},
              {find_variation_kernel, may_spare_margins(p, 0) || may_spare_margins(p, 1) ||
                                          p->grid.lacks_margins[0] || p->grid.lacks_margins[1]},
              {sum_forces_kernel, bodies},
              {pack_rates_kernel, multigrid},
              {restrict_rates_kernel, multigrid},
              {add_forcing_kernel, multigrid},
              {prolong_correction_kernel, multigrid},
              {pack_flow_kernel, p->solver.is_steady},
              {prolong_flow_kernel, p->solver.is_steady}};
  expect_marches(store, *ctx);
  for (int n = 0; n < LENGTH_OF(list); n++)
    if (list[n].is_used)
      expect(store, ctx, list[n].kernel);
  if (start.base == BASE_SHOCK_TUBE && !needs_formulas(&start))
    store->backend->expect(&store->device, ctx, JOB(fill_shock_tube, items(0), start.tube));
  if (p->filter.passes > 0)
    expect_filter(store, &p->filter.stencil);
}

void expect_corrections(storage *store) {
  context ctx = store->context;
  ctx.substep.is_correction = true;
  expect_marches(store, ctx);
  expect(store, &ctx, mark_faults_kernel);
  ctx.substep.is_correction = false;
  ctx.model = with_method(ctx.model, FIRST_ORDER_HLL);
  expect(store, &ctx, march_kernel);
}

bool compile_kernels(storage *store, const problem *p, report *r) {
  allow_for_knots(&store->context, p, r);
  expect_kernels(store, p);
  return store->backend->is_host || compile_expected(&store->device) ||
         fail(r, "%s", store->device.failure);
}

bool compile_ahead(const problem *p, const char *architecture, bool merges, int *compiled,
                   report *r) {
  const char *digits = architecture + (strncmp(architecture, "sm_", 3) == 0 ? 3 : 0);
  if (strlen(digits) < 2 || strlen(digits) > 3 || digits[strspn(digits, "0123456789")])
    return refuse(r,
                  "\"%.100s\" is no GPU architecture; an H100's is sm_90, and `nvidia-smi "
                  "--query-gpu=compute_cap --format=csv` tells any card's",
                  architecture);
  storage store = {.backend = &cuda_backend, .context = context_of(p, (span){0, p->mesh.ny})};
  allow_for_knots(&store.context, p, r);
  if (open_cuda_compiler(&store.device, (int)strtol(digits, NULL, 10))) {
    prepare_for_crews(&store.device, (crew_plan){.seats = merges ? 2 : 0});
    expect_corrections(&store);
    compile_kernels(&store, p, r);
  } else {
    refuse(r, "%s", store.device.failure);
  }
  *compiled = store.device.compiled_kernels;
  close_device(&store);
  return is_clean(r);
}
