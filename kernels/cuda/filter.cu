// Chooses the filter kernel and its tile.
#include "filter_blocked.cuh"
#include "filter_once.cuh"

namespace {

constexpr int ONCE_ROWS = 3, ONCE_THREADS = 512;
constexpr int DEEPEST = IS_SINGLE ? 12 : 8;
static_assert(DEEPEST <= MAX_FILTER_DEPTH, "the halo between ranks must fit");

template <stencil_kind STENCIL>
tile launch_once(device *d, const subdomain *sub, const void *from, void *to, tile shape,
                 bool plain) {
  if (!plain && shape.width == 0)
    shape = {256 * WIDE, 2 * ONCE_ROWS};
  const int across = shape.width / WIDE;
  const dim3 threads =
      plain ? threads_for(shape, 1)
            : dim3(across, least_int(divide_up(shape.height, ONCE_ROWS), ONCE_THREADS / across));
  launch(d, "starting the filter kernel",
         plain ? filter_plain<STENCIL> : filter_once<STENCIL, ONCE_ROWS>,
         blocks_for(sub->grid.nx, sub->rows, shape), threads, *sub, from, to, shape);
  return shape;
}

int named_depth(int passes) {
  return passes >= DEEPEST ? DEEPEST : passes >= 4 ? 4 : least_int(passes, 2);
}

block_needs thread_block(int passes, int width) {
  if (!JOINS_WARPS)
    return dim3(WARP, divide_up(width, strip_width(passes, 1)));
  const int warps = divide_up(width + dropped_columns(passes), WARP * CELLS);
  return {dim3(warps * WARP), sizeof(pack<2>) * edge_exchange::PER_WARP * warps};
}

// Wide strips repeat fewer columns, but more rows. Returns the tile that leaves the least work.
template <typename Kernel>
tile blocked_tile(device *d, const subdomain *sub, Kernel kernel, int passes) {
  // Shallow sweeps wait on memory, which likes small tiles.
  const int most_warps = JOINS_WARPS && passes == DEEPEST ? 4 : 1;
  const int tallest = (passes == DEEPEST ? 5 : 10) * passes * passes;
  tile best = {};
  int64_t least_work = INT64_MAX;
  for (int warps = 1; warps <= most_warps; warps *= 2) {
    const int width = strip_width(passes, warps), across = divide_up(sub->grid.nx, width);
    const int height =
        balanced_height(d, kernel, thread_block(passes, width), across, sub->rows, tallest);
    const int64_t work =
        (int64_t)across * warps * divide_up(sub->rows, height) * batch_count(passes, warps, height);
    if (work < least_work)
      least_work = work, best = {width, height};
  }
  return best;
}

template <stencil_kind STENCIL>
tile launch_blocked(device *d, const subdomain *sub, const void *from, void *to, tile shape,
                    int passes) {
  const auto kernel = passes == 2   ? filter_blocked<STENCIL, 2>
                      : passes == 4 ? filter_blocked<STENCIL, 4>
                                    : filter_blocked<STENCIL, DEEPEST>;
  if (shape.width == 0)
    shape = blocked_tile(d, sub, kernel, passes);
  launch(d, "starting the filter kernel", kernel, blocks_for(sub->grid.nx, sub->rows, shape),
         thread_block(passes, shape.width), *sub, from, to, shape, (unsigned)sub->pitch);
  return shape;
}

template <stencil_kind STENCIL>
tile launch_filter(device *d, const subdomain *sub, const void *from, void *to, int passes,
                   tile shape, bool plain) {
  return passes == 1 ? launch_once<STENCIL>(d, sub, from, to, shape, plain)
                     : launch_blocked<STENCIL>(d, sub, from, to, shape, passes);
}

} // namespace

int OPERATION(filter_depth)(const filter_stencil *stencil, int passes) {
  return is_named(stencil) ? named_depth(passes) : OPERATION(weighted_depth)(stencil, passes);
}

// One rule for every number of passes, since a run's last sweeps make fewer than its first.
tile_rule OPERATION(filter_tile_rule)(int passes) {
  const int widest = MOST_WARPS * strip_width(DEEPEST, 1);
  if (passes == 1)
    return {WIDE, ONCE_THREADS * WIDE, MAX_TILE_HEIGHT, 2 * WARP * WIDE, ONCE_ROWS};
  const int depth = named_depth(passes);
  return {WIDE, widest, MAX_TILE_HEIGHT, strip_width(depth, 1), 16 * depth};
}

tile OPERATION(filter)(device *d, const subdomain *sub, const void *from, void *to,
                       const filter_stencil *stencil, int passes, tile shape, bool plain) {
  if (!is_named(stencil))
    return OPERATION(weighted_filter)(d, sub, from, to, stencil, passes, shape, plain);
  const auto start = stencil->kind == STENCIL_NEIGHBORS ? launch_filter<STENCIL_NEIGHBORS>
                     : stencil->kind == STENCIL_BOX     ? launch_filter<STENCIL_BOX>
                                                        : launch_filter<STENCIL_BINOMIAL>;
  return start(d, sub, from, to, passes, shape, plain);
}
