// What each launch is compiled from. A recipe holds only what changes its kernel's code, so that
// runs share as many as they can.
#include "cuda/gpu.h"
#include "cuda/tiles.h"
#include "grid/grid.h"
#include "scheme/riemann_solver.h"

const listed_kernel listed_kernels[KERNEL_COUNT] = {
#define KERNEL(name, file, shape, gate, cpu_lanes, lanes, part)                                    \
  {#name, file, #shape, #gate, shape, lanes},
#include "kernel_list.h"
};

static void define(recipe *r, const char *name, int value) {
  r->macros[r->macro_count].name = name;
  r->macros[r->macro_count++].value = value;
}

#define DEFINE_MEMBER(type, name) define(r, "RUN_" #name, (int)m.name);

static void define_terms(recipe *r, model m) { MODEL_TERMS(DEFINE_MEMBER) }

// How much the march holds beyond the plain step. Up to 2, it is fastest with 168 registers a
// thread, and beyond that with 255. A merged one also holds its context in them.
static int weight_of(const model *m) {
  const bool is_heavy = m->gases || m->viscosity || m->tracers_diffuse || m->scheme == SCHEME_WENO5;
  return 3 * is_heavy + m->scalars +
         (m->has_bodies || m->uneven || m->is_axisymmetric || m->gravity || m->sourced) +
         m->factor_planes / 4;
}

int march_threads(const struct gpu *g, const context *ctx) {
  const model *m = &ctx->model;
  if (ctx->substep.is_correction || weight_of(m) > (is_merged(g, march_kernel) ? 0 : 2))
    return 256;
  return !is_merged(g, march_kernel) && weight_of(m) == 0 && !watches_for_shocks(m->flux) ? 512
                                                                                          : 384;
}

enum { SHORT_ROUTINE = 80, LONG_ROUTINE = 400 }; // statements

static void define_march(recipe *r, const struct gpu *g, const context *ctx) {
  model m = ctx->model;
  m.has_side_states = false; // only the ghost cells ask
  m.has_walls &= m.is_axisymmetric || m.sourced || m.gravity || m.viscosity || m.has_side_fluxes;
  m.limiter = m.scheme == SCHEME_WENO5 ? LIMITER_MC : m.limiter; // which it has no use for
  r->file = "cuda/march.cuh";
  define_terms(r, m);
  MODEL_METHOD(DEFINE_MEMBER)
  define(r, "RUN_is_correction", ctx->substep.is_correction);
  define(r, "MOST_THREADS", march_threads(g, ctx));
  // A correction is rare, and a long routine outweighs the loop's branches. Both take the form that
  // is quickest to compile.
  const int length = m.sourced ? ctx->parameters.routines[SOURCE_ROUTINE].count : 0;
  define(r, "UNROLLED",
         ctx->substep.is_correction || length > LONG_ROUTINE                           ? 0
         : weight_of(&m) <= 1 && !m.scalars && length <= SHORT_ROUTINE && !m.is_single ? 2
                                                                                       : 1);
}

static int define_filter(recipe r[2], const filter_arguments *a) {
  define(r, "STENCIL", (int)a->stencil.kind);
  define(r, "RADIUS", a->stencil.radius);
  define(r, "PASSES", a->passes);
  r[1] = r[0];
  r[1].file = "cuda/weighted_frame.cuh";
  r[0].file = a->is_plain ? "cuda/filter_plain.cuh"
              : is_named(&a->stencil)
                  ? (a->passes == 1 ? "cuda/filter_once.cuh" : "cuda/filter_blocked.cuh")
              : a->passes == 1 ? "cuda/weighted_once.cuh"
                               : "cuda/weighted_blocked.cuh";
  return !is_named(&a->stencil) && a->passes > 1 ? 2 : 1;
}

static void choose_routines(recipe *r, const context *ctx, kernel_id kernel) {
  const routine *all = ctx->parameters.routines;
  const bool is_inspection = kernel == inspect_terms_kernel,
             steps_cells = kernel == march_kernel || kernel == fit_pieces_kernel ||
                           kernel == update_pieces_kernel;
  if (ctx->model.sourced && (steps_cells || is_inspection))
    r->routines[is_inspection ? INSPECTION_ROUTINE : SOURCE_ROUTINE] =
        &all[is_inspection ? INSPECTION_ROUTINE : SOURCE_ROUTINE];
  if (ctx->model.has_viscosity_formula &&
      (steps_cells || is_inspection || kernel == fill_ghost_cells_kernel ||
       kernel == mark_faults_kernel || kernel == sum_totals_kernel ||
       kernel == measure_walls_kernel || kernel == measure_side_kernel ||
       kernel == restrict_rates_kernel || kernel == prolong_correction_kernel))
    r->routines[VISCOSITY_ROUTINE] = &all[VISCOSITY_ROUTINE];
}

int recipes_for(const struct gpu *g, const context *ctx, const job *j, recipe r[2]) {
  const listed_kernel *k = &listed_kernels[j->kernel];
  *r = (recipe){k->name};
  choose_routines(r, ctx, j->kernel);
  define(r, ctx->model.is_single ? "FLOWINIT_SINGLE" : "FLOWINIT_DOUBLE", 1);
  if (is_merged(g, j->kernel))
    define(r, "MERGED", 1);
  if (j->kernel == march_kernel) {
    define_march(r, g, ctx);
    return 1;
  }
  model terms = k->shape == TUNED ? (model){0} : ctx->model;
  terms.has_walls = terms.sources_stiffen = false; // only the march asks for these
  terms.factor_planes = 0;
  terms.uneven *= j->kernel == fill_ghost_cells_kernel || j->kernel == cross_faces_kernel ||
                  j->kernel == fit_pieces_kernel || j->kernel == store_moving_factor_kernel ||
                  j->kernel == add_forcing_kernel;
  terms.sourced &= r->routines[SOURCE_ROUTINE] ? ~0 : 0;
  terms.reacting = 0;
  terms.sources_read = terms.sourced && terms.sources_read;
  terms.has_side_states &= j->kernel == fill_ghost_cells_kernel ||
                           j->kernel == cross_faces_kernel ||
                           (j->kernel == fit_pieces_kernel && terms.viscosity); // for its slots
  if (is_of_step(k)) {
    define_terms(r, terms);
  } else {
    define(r, "RUN_gases", terms.gases);
    define(r, "RUN_scalars", terms.scalars);
  }
  switch (j->kernel) {
  case filter_kernel: return define_filter(r, j->arguments);
  case multiply_add_kernel: r->file = "cuda/multiply_add.cuh"; break;
  case stream_kernel:
    r->file = "cuda/stream.cuh";
    define(r, "KIND", (int)((const stream_arguments *)j->arguments)->kind);
    break;
  case fill_shock_tube_kernel:
    r->file = "cuda/shock_tube.cuh";
    define(r, "CELLS",
           ((const fill_shock_tube_arguments *)j->arguments)->is_plain
               ? 1
               : cells_in_pack(&ctx->model));
    break;
  default:
    r->file = "cuda/shapes.cuh";
    r->header = k->file;
    r->gate = k->gate;
    define(r, k->shape_name, 1);
    // The march starts beside these two, once the kernel ahead of them has found the clock set.
    define(r, "ADMITS_NEXT", j->kernel == cross_faces_kernel || j->kernel == mix_pools_kernel);
    define(r, "FORMULA_LANES", k->lanes);
    define(r, "LANE_STRIDE", k->shape == OVER_CELLS ? CELL_THREADS : WARP);
  }
  return 1;
}
