// Chooses the filter kernel and its tile.
#include "filter_chain.cuh"
#include "filter_once.cuh"

namespace {

constexpr int ONCE_ROWS = 3, ONCE_THREADS = 512;
constexpr int LONGEST = IS_SINGLE ? 12 : 8;
static_assert(LONGEST <= MAX_REACH, "the halo between ranks must fit");

template <stencil_kind STENCIL>
tile launch_once(device *d, const band *b, const void *from, void *to, tile shape, bool plain) {
  if (!plain && shape.width == 0)
    shape = {256 * WIDE, 2 * ONCE_ROWS};
  const int across = shape.width / WIDE;
  const dim3 threads =
      plain ? threads_for(shape, 1)
            : dim3(across, least_int(divide_up(shape.height, ONCE_ROWS), ONCE_THREADS / across));
  launch(d, "starting the filter kernel",
         plain ? filter_plain<STENCIL> : filter_once<STENCIL, ONCE_ROWS>,
         blocks_for(b->grid.nx, b->rows, shape), threads, *b, from, to, shape);
  return shape;
}

block_needs chain_block(int passes, int width) {
  if (!JOINS_WARPS)
    return dim3(WARP, divide_up(width, chain_strip(passes, 1)));
  const int warps = divide_up(width + chain_halo(passes), WARP * CELLS);
  return {dim3(warps * WARP), sizeof(pack<2>) * seam::PER_WARP * warps};
}

// Wide strips repeat fewer columns, but more rows. Returns the tile that leaves the least work.
template <typename Kernel>
tile chain_tile(device *d, const band *b, Kernel kernel, int passes) {
  // Short chains wait on memory, which likes small tiles.
  const int most_warps = JOINS_WARPS && passes == LONGEST ? 4 : 1;
  const int tallest = (passes == LONGEST ? 5 : 10) * passes * passes;
  tile best = {};
  int64_t least_work = INT64_MAX;
  for (int warps = 1; warps <= most_warps; warps *= 2) {
    const int width = chain_strip(passes, warps), across = divide_up(b->grid.nx, width);
    const int height =
        balanced_height(d, kernel, chain_block(passes, width), across, b->rows, tallest);
    const int64_t work =
        (int64_t)across * warps * divide_up(b->rows, height) * chain_batches(passes, warps, height);
    if (work < least_work)
      least_work = work, best = {width, height};
  }
  return best;
}

template <stencil_kind STENCIL>
tile launch_chain(device *d, const band *b, const void *from, void *to, tile shape, int passes) {
  const auto kernel = passes == 2   ? filter_chain<STENCIL, 2>
                      : passes == 4 ? filter_chain<STENCIL, 4>
                                    : filter_chain<STENCIL, LONGEST>;
  if (shape.width == 0)
    shape = chain_tile(d, b, kernel, passes);
  launch(d, "starting the filter kernel", kernel, blocks_for(b->grid.nx, b->rows, shape),
         chain_block(passes, shape.width), *b, from, to, shape, (unsigned)b->pitch);
  return shape;
}

template <stencil_kind STENCIL>
tile launch_filter(device *d, const band *b, const void *from, void *to, int passes, tile shape,
                   bool plain) {
  return passes == 1 ? launch_once<STENCIL>(d, b, from, to, shape, plain)
                     : launch_chain<STENCIL>(d, b, from, to, shape, passes);
}

} // namespace

int OPERATION(filter_reach)(int passes) {
  return passes >= LONGEST ? LONGEST : passes >= 4 ? 4 : least_int(passes, 2);
}

// One rule for every number of passes, since a run's last trips make fewer than its first.
tile_rule OPERATION(filter_tile_rule)(int passes) {
  const int widest = CHAIN_WARPS * chain_strip(LONGEST, 1);
  if (passes == 1)
    return {WIDE, ONCE_THREADS * WIDE, MAX_TILE_HEIGHT, 2 * WARP * WIDE, ONCE_ROWS};
  const int reach = OPERATION(filter_reach)(passes);
  return {WIDE, widest, MAX_TILE_HEIGHT, chain_strip(reach, 1), 16 * reach};
}

tile OPERATION(filter)(device *d, const band *b, const void *from, void *to, stencil_kind stencil,
                       int passes, tile shape, bool plain) {
  const auto start = stencil == STENCIL_NEIGHBORS ? launch_filter<STENCIL_NEIGHBORS>
                     : stencil == STENCIL_BOX     ? launch_filter<STENCIL_BOX>
                                                  : launch_filter<STENCIL_BINOMIAL>;
  return start(d, b, from, to, passes, shape, plain);
}
