// What the GPU's kernels share: one thread block per tile, wide accesses, and the launch.
// Everything that depends on `real` has internal linkage, or the linker would merge the precisions.
#ifndef FLOWINIT_CUDA_TILES_CUH
#define FLOWINIT_CUDA_TILES_CUH

#include "check.cuh"

#define BACKEND cuda
#include "operations.h"
#include "physics/grid.h"

#define DEVICE static __device__ __forceinline__

namespace {

constexpr int WARP = 32, MAX_THREADS = 1024, MAX_GRID_Y = 65535, MAX_TILE_HEIGHT = 1 << 20;
constexpr unsigned WHOLE_WARP = 0xffffffffU;
constexpr bool IS_SINGLE = sizeof(real) == sizeof(float);
constexpr int WIDE = 16 / sizeof(real); // cells in the widest load or store

template <int COUNT>
struct alignas(COUNT * sizeof(real) < 16 ? COUNT * sizeof(real) : 16) pack {
  real value[COUNT];
};

// Stores the first `room` values if that is fewer than all.
template <int COUNT>
DEVICE void store_pack(real *to, const pack<COUNT> &values, int room) {
  if (room >= COUNT) {
    *(pack<COUNT> *)to = values;
    return;
  }
  UNROLL for (int n = 0; n < COUNT - 1; n++) {
    if (n < room)
      to[n] = values.value[n];
  }
}

// Stores WIDE values that the caches need not keep.
DEVICE void store_streaming(float *to, const float *v) {
  __stcs((float4 *)to, {v[0], v[1], v[2], v[3]});
}
DEVICE void store_streaming(double *to, const double *v) { __stcs((double2 *)to, {v[0], v[1]}); }

// Into the L2 cache. The compiler moves a real load down to its use, which exposes its latency.
DEVICE void prefetch([[maybe_unused]] const void *address, [[maybe_unused]] bool wanted) {
#ifdef __CUDA_ARCH__
  if (wanted)
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
#endif
}

// Rows of tiles are spread over y and z, because gridDim.y ends at 65,535.
inline dim3 blocks_for(int nx, int rows, tile shape) {
  const int tile_rows = divide_up(rows, shape.height), layers = divide_up(tile_rows, MAX_GRID_Y);
  return dim3(divide_up(nx, shape.width), divide_up(tile_rows, layers), layers);
}

DEVICE int tile_row() { return blockIdx.z * gridDim.y + blockIdx.y; }

// For kernels in which a thread takes `cells` neighbouring cells in each of some of a tile's rows.
inline dim3 threads_for(tile shape, int cells) {
  const int across = shape.width / cells;
  return dim3(across, least_int(shape.height, MAX_THREADS / across));
}

template <typename Work>
DEVICE void for_my_rows(int nx, int rows, int height, int cells, Work work) {
  const int i = (blockIdx.x * blockDim.x + threadIdx.x) * cells, first = tile_row() * height;
  const int end = least_int(first + height, rows);
  if (i < nx)
    for (int j = first + threadIdx.y; j < end; j += blockDim.y)
      work(i, j);
}

struct block_needs {
  dim3 threads;
  size_t shared_bytes;
  block_needs(dim3 shape, size_t shared = 0) : threads(shape), shared_bytes(shared) {}
  block_needs(int count) : block_needs(dim3(count)) {}
};

// A marching kernel repeats a few rows at each end of a tile, so tall tiles waste least, but the
// blocks must also come in whole waves. Returns the height, up to `tallest`, that fills each wave.
template <typename Kernel>
static int balanced_height(device *d, Kernel kernel, block_needs block, int tiles_across, int rows,
                           int tallest) {
  int per_multiprocessor = 1;
  check(d,
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_multiprocessor, kernel, block.threads.x,
                                                      block.shared_bytes),
        "sizing a tile");
  const int64_t resident = (int64_t)per_multiprocessor * d->workers;
  const int64_t fewest = (int64_t)tiles_across * divide_up(rows, tallest);
  const int64_t waves = (fewest + resident - 1) / resident;
  return divide_up(rows, (int)(waves * resident / tiles_across));
}

// A kernel launched as OVERLAPPED may start before the one ahead of it has ended, which hides the
// gap between them. It must call await_earlier_kernel() before it touches memory.
enum launch_order { IN_TURN, OVERLAPPED };

DEVICE void await_earlier_kernel() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

template <launch_order ORDER = IN_TURN, typename... Parameters, typename... Arguments>
static void launch(device *d, const char *doing, void (*kernel)(Parameters...), dim3 blocks,
                   block_needs block, Arguments... arguments) {
  if (d->failure[0] != '\0')
    return;
  cudaLaunchAttribute overlap = {};
  overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  overlap.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config = {
      blocks,       block.threads, block.shared_bytes,
      stream_of(d), &overlap,      ORDER == OVERLAPPED && d->overlaps_launches};
  check(d, cudaLaunchKernelEx(&config, kernel, arguments...), doing);
}

// Speeds are never negative or NaN, so they order as their bits do.
DEVICE void raise_to_warp_maximum(double *maximum, real speed) {
  for (int half = WARP / 2; half > 0; half /= 2)
    speed = greater(speed, __shfl_xor_sync(WHOLE_WARP, speed, half));
  if (threadIdx.x % WARP == 0 && speed > 0)
    atomicMax((unsigned long long *)maximum, (unsigned long long)__double_as_longlong(speed));
}

} // namespace
#endif
