// The blocks and threads of each launch, and the tuned kernels' tiles.
#include "cuda/gpu.h"
#include "cuda/tiles.h"
#include "scheme/flux_correction.h"

enum { MAX_GRID_Y = 65535, MAX_TILE_HEIGHT = 1 << 20, MOST_MARCH_THREADS = 512 };

typedef struct {
  device *device;
  const context *ctx;
  const job *job;
  CUfunction function;
  int wide;
  tile shape, threads; // of a block
  size_t shared_bytes;
} plan;

// A marching kernel repeats a few rows at each end of a tile, so tall tiles waste least, but the
// blocks must also come in whole waves. Returns the height, up to `tallest`, that fills each wave.
static int balanced_height(const plan *p, int tallest) {
  const int rows = p->job->cells.height, across = divide_up(p->job->cells.width, p->shape.width);
  int per_multiprocessor = 1;
  check_cuda(p->device,
             cuda.cuOccupancyMaxActiveBlocksPerMultiprocessor(&per_multiprocessor, p->function,
                                                              p->threads.width, p->shared_bytes),
             "sizing a tile");
  const int64_t resident = (int64_t)per_multiprocessor * p->device->workers;
  const int64_t fewest = (int64_t)across * divide_up(rows, tallest);
  const int64_t waves = (fewest + resident - 1) / resident;
  return divide_up(rows, (int)(waves * resident / across));
}

// A thread takes `cells` neighbouring cells in each of some of its tile's rows, `rows` at a time.
static void spread(plan *p, tile tuned, int cells, int rows, int most_threads) {
  p->shape = p->shape.width > 0 ? p->shape : tuned;
  p->threads.width = p->shape.width / cells;
  p->threads.height = least_int(divide_up(p->shape.height, rows), most_threads / p->threads.width);
}

// Other flows fill the waves, though only about half of them are at work at any moment. The flows
// of a merged launch wait for its slowest tile, so theirs are lower.
static int height_among_flows(const plan *p, int tallest) {
  const struct gpu *g = p->device->gpu;
  const int rows = p->job->cells.height, across = divide_up(p->job->cells.width, p->shape.width),
            warps = 2 * march_threads(g, p->ctx) / WARP * p->device->workers / g->plan.flows;
  return divide_up(rows,
                   greatest_int(divide_up(rows, is_merged(g, march_kernel) ? tallest / 2 : tallest),
                                warps / across));
}

// A march with more registers takes narrower tiles.
static void plan_march(plan *p) {
  const model *m = &p->ctx->model;
  const int strip = march_strip(m->scheme, p->wide);
  p->threads = (tile){WARP, 1};
  if (corrects_locally(p->ctx))
    p->shape = (tile){4 * strip, 16};
  if (p->shape.width == 0) {
    p->shape.width = strip;
    p->shape.height = (p->device->gpu->plan.flows > 1 ? height_among_flows : balanced_height)(
        p, m->scheme == SCHEME_WENO5 ? 128 : 64);
  }
  p->shape.width = least_int(p->shape.width, march_threads(p->device->gpu, p->ctx) / WARP * strip);
  p->threads.width = WARP * divide_up(p->shape.width, strip);
}

static int deepest_named(int wide) { return joins_warps(wide) ? 12 : 8; }

static int named_depth(int passes, int wide) {
  return passes >= deepest_named(wide) ? deepest_named(wide)
         : passes >= 4                 ? 4
                                       : least_int(passes, 2);
}

static void choose_blocked_threads(plan *p, int passes) {
  const int warps =
      divide_up(p->shape.width + aligned_up(2 * passes, p->wide), WARP * BLOCKED_CELLS);
  p->threads = joins_warps(p->wide)
                   ? (tile){warps * WARP, 1}
                   : (tile){WARP, divide_up(p->shape.width, blocked_strip(passes, 1, p->wide))};
  p->shared_bytes =
      joins_warps(p->wide) ? 2 * sizeof(float) * 2 * BATCH * EXCHANGE_LINE * (size_t)warps : 0;
}

// Wide strips repeat fewer columns, but more rows. Returns the tile that leaves the least work.
static tile best_blocked_tile(plan p, int passes) {
  // Shallow sweeps wait on memory, which likes small tiles.
  const bool is_deepest = passes == deepest_named(p.wide);
  const block cells = p.job->cells;
  tile best = {0};
  int64_t least_work = 0;
  for (int warps = 1; warps <= (joins_warps(p.wide) && is_deepest ? 4 : 1); warps *= 2) {
    p.shape.width = blocked_strip(passes, warps, p.wide);
    choose_blocked_threads(&p, passes);
    p.shape.height = balanced_height(&p, (is_deepest ? 5 : 10) * passes * passes);
    const int64_t work = (int64_t)divide_up(cells.width, p.shape.width) * warps *
                         divide_up(cells.height, p.shape.height) *
                         batch_count(passes, warps, p.shape.height);
    if (warps == 1 || work < least_work)
      least_work = work, best = p.shape;
  }
  return best;
}

static void plan_filter(plan *p, const filter_arguments *a) {
  const int radius = a->stencil.radius, rows = weighted_rows(radius), reach = radius * a->passes;
  if (a->is_plain) {
    spread(p, p->shape, 1, 1, MAX_THREADS);
  } else if (a->passes == 1) {
    spread(p, radius == 1 ? (tile){256 * p->wide, 2 * rows} : (tile){128, 4 * rows}, p->wide, rows,
           ONCE_THREADS);
  } else if (is_named(&a->stencil)) {
    p->shape = p->shape.width > 0 ? p->shape : best_blocked_tile(*p, a->passes);
    choose_blocked_threads(p, a->passes);
  } else {
    const int strip = weighted_strip(reach, p->wide);
    p->threads.width = WARP;
    if (p->shape.width == 0) {
      p->shape.width = strip;
      p->shape.height = balanced_height(p, 50 * reach);
    }
    p->shape.width = least_int(p->shape.width, FILTER_WARPS * strip);
    p->threads.height = divide_up(p->shape.width, strip);
  }
}

static void plan_common_shape(plan *p, const listed_kernel *k) {
  const block cells = p->job->cells;
  p->threads = (tile){k->shape == OVER_CELLS ? CELL_THREADS : WARP, 1};
  p->shape = (tile){k->shape == OVER_ROWS ? 1 : p->threads.width * k->lanes, 1};
  // Many launches that have a gate find it shut, and then cost by their number of blocks.
  if (is_of_step(k))
    p->shape.height = divide_up(
        cells.height,
        divide_up(divide_up(32 * p->device->workers, greatest_int(p->device->gpu->plan.flows, 1)),
                  divide_up(cells.width, p->shape.width)));
}

// Rows of tiles are spread over y and z, because a grid of blocks ends at 65,535 in each.
static void start(const plan *p, const void *arguments, tile blocks, bool overlaps) {
  const struct gpu *g = p->device->gpu;
  if (is_merged(g, p->job->kernel)) {
    add_waiting_launch(p->device, p->ctx, p->job,
                       (planned_launch){p->function,
                                        p->threads,
                                        blocks,
                                        {p->job->cells, p->shape, (unsigned)p->ctx->patch.pitch}});
    return;
  }
  await_own_launches(p->device);
  const bool runs_beside = p->job->runs_beside;
  blocks.height += runs_beside && p->job->kernel == march_kernel; // a spare row
  const int layers = divide_up(blocks.height, MAX_GRID_Y);
  launch_shape at = {p->job->cells, p->shape, (unsigned)p->ctx->patch.pitch, runs_beside};
  launch_attribute overlap = {CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION, 1};
  // Older code lacks the wait that makes an overlap safe.
  const launch_config config = {{blocks.width, divide_up(blocks.height, layers), layers},
                                {p->threads.width, p->threads.height, 1},
                                (unsigned)p->shared_bytes,
                                g->stream,
                                &overlap,
                                overlaps && g->nvrtc.architecture >= 90};
  if (p->function)
    check_cuda(p->device,
               cuda.cuLaunchKernelEx(&config, p->function,
                                     (void *[]){(void *)p->ctx, (void *)arguments, &at}, NULL),
               "starting a kernel");
}

static sweep_arguments sweep_of(const model *m, const filter_arguments *a) {
  sweep_arguments sweep = {a->from, a->to, a->passes};
  for (int n = 0; n < MAX_WEIGHTS; n++)
    if (m->is_single)
      sweep.weights.in_single[n] = (float)a->stencil.weights[n];
    else
      sweep.weights.in_double[n] = a->stencil.weights[n];
  return sweep;
}

tile launch_on_gpu(device *d, const context *ctx, const job *j) {
  const listed_kernel *k = &listed_kernels[j->kernel];
  recipe recipes[2];
  const int count = recipes_for(d->gpu, ctx, j, recipes);
  if (count > 1)
    expect_recipe(d, &recipes[1]);
  plan p = {d, ctx, j, function_for(d, recipes), cells_in_pack(&ctx->model), j->tile};
  if (!p.function || j->cells.width == 0 || j->cells.height == 0)
    return p.shape;

  sweep_arguments sweep;
  switch (j->kernel) {
  case march_kernel: plan_march(&p); break;
  case stream_kernel:
    if (((const stream_arguments *)j->arguments)->kind == STREAM_DOT) // few sums over a block
      spread(&p, (tile){256 * p.wide, 32}, p.wide, 16, MAX_THREADS);
    else
      spread(&p, (tile){512 * p.wide, 2}, p.wide, 1, MAX_THREADS);
    break;
  case multiply_add_kernel: p.shape = (tile){1, 1}, p.threads = (tile){MAX_THREADS, 1}; break;
  case fill_shock_tube_kernel:
    spread(&p, (tile){256 * p.wide, 1},
           ((const fill_shock_tube_arguments *)j->arguments)->is_plain ? 1 : p.wide, 1,
           MAX_THREADS);
    break;
  case filter_kernel:
    plan_filter(&p, j->arguments);
    sweep = sweep_of(&ctx->model, j->arguments);
    break;
  default: plan_common_shape(&p, k);
  }
  start(
      &p, j->kernel == filter_kernel ? &sweep : j->arguments,
      (tile){divide_up(j->cells.width, p.shape.width), divide_up(j->cells.height, p.shape.height)},
      k->shape != TUNED || j->kernel == march_kernel);
  if (count > 1) {
    const int longer = j->cells.width > j->cells.height ? j->cells.width : j->cells.height;
    p.function = function_for(d, &recipes[1]);
    p.threads = (tile){FRAME_THREADS, 1};
    start(&p, &sweep, (tile){divide_up(longer, FRAME_PIECE), SIDE_COUNT}, false);
  }
  return p.shape;
}

tile_rule gpu_tile_rule(kernel_id kernel, const model *m, int passes) {
  const int wide = cells_in_pack(m), depth = named_depth(passes, wide);
  if (kernel == march_kernel)
    return (tile_rule){wide / 2, MOST_MARCH_THREADS / WARP * march_strip(SCHEME_MUSCL, wide),
                       MAX_TILE_HEIGHT, march_strip(m->scheme, wide), 16};
  if (kernel != filter_kernel)
    return (tile_rule){wide, wide * MAX_THREADS, MAX_TILE_HEIGHT, wide * 128, 1};
  if (passes == 1)
    return (tile_rule){wide, wide * ONCE_THREADS, MAX_TILE_HEIGHT, 2 * WARP * wide,
                       weighted_rows(1)};
  // One limit for every number of passes, since a run's last sweeps make fewer than its first.
  return (tile_rule){wide, FILTER_WARPS * blocked_strip(deepest_named(wide), 1, wide),
                     MAX_TILE_HEIGHT, blocked_strip(depth, 1, wide), 16 * depth};
}

// Wider stencils are bound by their arithmetic after fewer passes, and pairs take more registers.
int gpu_filter_depth(const model *m, const filter_stencil *s, int passes) {
  _Static_assert((int)DEEPEST_REACH <= MAX_FILTER_DEPTH, "the halo between ranks must fit");
  if (is_named(s))
    return named_depth(passes, cells_in_pack(m));
  const int most = s->radius == 1 && s->kind != STENCIL_MIRRORED ? DEEPEST_REACH : 8 / s->radius;
  return passes >= most ? most : s->radius == 1 && passes >= 3 ? 3 : 1;
}
