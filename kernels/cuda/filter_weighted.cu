// Chooses the kernel for a stencil that has no name, and its tile.
#include "weighted_blocked.cuh"

namespace {

constexpr int SHALLOW = 3; // passes of radius 1, for what the deepest sweeps leave

// Wider stencils are bound by their arithmetic after fewer passes, and pairs take more registers.
constexpr int deepest(stencil_kind kind, int radius) {
  return radius == 1 && kind != STENCIL_MIRRORED ? DEEPEST_REACH : 8 / radius;
}

template <stencil_kind KIND, int RADIUS>
tile launch_once(device *d, weighted_job job, bool plain) {
  constexpr int ROWS = RADIUS == 1 ? 3 : 4;
  if (!plain && job.shape.width == 0)
    job.shape = RADIUS == 1 ? tile{256 * WIDE, 2 * ROWS} : tile{128, 4 * ROWS};
  const int across = job.shape.width / WIDE;
  const dim3 threads =
      plain ? threads_for(job.shape, 1)
            : dim3(across, least_int(divide_up(job.shape.height, ROWS), ONCE_THREADS / across));
  launch(d, "starting the filter kernel",
         plain ? weigh_plainly<KIND, RADIUS> : weigh_once<KIND, RADIUS, ROWS>,
         blocks_for(job.sub.grid.nx, job.sub.rows, job.shape), threads, job);
  return job.shape;
}

template <stencil_kind KIND, int RADIUS, int PASSES>
tile launch_blocked(device *d, weighted_job job) {
  constexpr int REACH = RADIUS * PASSES, STRIP = strip_of(REACH);
  static_assert(REACH <= DEEPEST_REACH && REACH <= MAX_FILTER_DEPTH,
                "the frame and the halo must fit");
  const auto kernel = weigh_interior<KIND, RADIUS, PASSES>;
  const int nx = job.sub.grid.nx, rows = job.sub.rows;
  if (job.shape.width == 0)
    job.shape = {STRIP, balanced_height(d, kernel, WARP, divide_up(nx, STRIP), rows, 50 * REACH)};
  job.shape.width = least_int(job.shape.width, MOST_WARPS * STRIP);
  launch(d, "starting the filter kernel", kernel, blocks_for(nx, rows, job.shape),
         dim3(WARP, divide_up(job.shape.width, STRIP)), job);
  launch(d, "starting the filter kernel", weigh_frame<KIND, RADIUS>,
         dim3(divide_up(nx > rows ? nx : rows, FRAME_PIECE), SIDE_COUNT), FRAME_THREADS, job);
  return job.shape;
}

template <stencil_kind KIND, int RADIUS>
tile launch_within(device *d, const weighted_job &job, bool plain) {
  if constexpr (RADIUS == 1)
    if (job.passes == SHALLOW)
      return launch_blocked<KIND, RADIUS, SHALLOW>(d, job);
  return job.passes == 1 ? launch_once<KIND, RADIUS>(d, job, plain)
                         : launch_blocked<KIND, RADIUS, deepest(KIND, RADIUS)>(d, job);
}

template <stencil_kind KIND>
tile launch_of_kind(device *d, const weighted_job &job, int radius, bool plain) {
  return radius == 1   ? launch_within<KIND, 1>(d, job, plain)
         : radius == 2 ? launch_within<KIND, 2>(d, job, plain)
                       : launch_within<KIND, 3>(d, job, plain);
}

} // namespace

int OPERATION(weighted_depth)(const filter_stencil *stencil, int passes) {
  const int most = deepest(stencil->kind, stencil->radius);
  return passes >= most ? most : stencil->radius == 1 && passes >= SHALLOW ? SHALLOW : 1;
}

tile OPERATION(weighted_filter)(device *d, const subdomain *sub, const void *from, void *to,
                                const filter_stencil *stencil, int passes, tile shape, bool plain) {
  const auto start = stencil->kind == STENCIL_STAR       ? launch_of_kind<STENCIL_STAR>
                     : stencil->kind == STENCIL_MIRRORED ? launch_of_kind<STENCIL_MIRRORED>
                                                         : launch_of_kind<STENCIL_DENSE>;
  return start(d, {*sub, round_weights(stencil), (const real *)from, (real *)to, shape, passes},
               stencil->radius, plain);
}
