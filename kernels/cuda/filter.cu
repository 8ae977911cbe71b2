// Chooses the filter kernel and its tile.
#include "filter_chain.cuh"
#include "filter_once.cuh"

namespace {

using filter_kernel = void (*)(band, const void *, void *, tile);

constexpr int ONCE_ROWS = 3, ONCE_THREADS = 512;
constexpr int LONGEST = IS_SINGLE ? 12 : 8;
static_assert(LONGEST <= MAX_REACH, "the halo between ranks must fit");

template <stencil_kind STENCIL>
filter_kernel kernel_for(int passes, bool plain) {
  switch (passes) {
  case 1: return plain ? filter_plain<STENCIL> : filter_once<STENCIL, ONCE_ROWS>;
  case 2: return filter_chain<STENCIL, 2>;
  case 4: return filter_chain<STENCIL, 4>;
  default: return filter_chain<STENCIL, LONGEST>;
  }
}

} // namespace

int OPERATION(filter_reach)(int passes) {
  return passes >= LONGEST ? LONGEST : passes >= 4 ? 4 : least_int(passes, 2);
}

// One rule for every number of passes, since a run's last trips make fewer than its first.
tile_rule OPERATION(filter_tile_rule)(int passes) {
  const int widest = CHAIN_THREADS / WARP * chain_strip(LONGEST);
  if (passes == 1)
    return {WIDE, ONCE_THREADS * WIDE, MAX_TILE_HEIGHT, 2 * WARP * WIDE, ONCE_ROWS};
  const int reach = OPERATION(filter_reach)(passes);
  return {WIDE, widest, MAX_TILE_HEIGHT, chain_strip(reach), 16 * reach};
}

tile OPERATION(filter)(device *d, const band *b, const void *from, void *to, stencil_kind stencil,
                       int passes, tile shape, bool plain) {
  const filter_kernel kernel =
      stencil == STENCIL_NEIGHBORS ? kernel_for<STENCIL_NEIGHBORS>(passes, plain)
      : stencil == STENCIL_BOX     ? kernel_for<STENCIL_BOX>(passes, plain)
                                   : kernel_for<STENCIL_BINOMIAL>(passes, plain);
  const int nx = b->grid.nx, strip = chain_strip(passes);
  dim3 threads;
  if (plain) {
    threads = threads_for(shape, 1);
  } else if (passes == 1) {
    shape = shape.width > 0 ? shape : tile{256 * WIDE, 2 * ONCE_ROWS};
    const int across = shape.width / WIDE;
    threads = dim3(across, least_int(divide_up(shape.height, ONCE_ROWS), ONCE_THREADS / across));
  } else {
    // Short chains wait on memory, which likes short tiles. Long ones gain by repeating fewer rows.
    const int tallest = 10 * passes * passes;
    if (shape.width == 0)
      shape = {strip, balanced_height(d, kernel, WARP, divide_up(nx, strip), b->rows, tallest)};
    threads = WARP * divide_up(shape.width, strip);
  }
  launch(d, "starting the filter kernel", kernel, blocks_for(nx, b->rows, shape), threads, *b, from,
         to, shape);
  return shape;
}
