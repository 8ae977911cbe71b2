// What the GPU's kernels share: their entry, wide accesses, and the order among them.
#ifndef FLOWINIT_CUDA_WARPS_CUH
#define FLOWINIT_CUDA_WARPS_CUH

#include "cuda/tiles.h"
#include "grid/shapes.h"

// Every kernel starts so. `ctx`, `a` and `at` are then its context, arguments and launch_shape.
#ifdef MERGED // each layer of blocks serves one flow of a crew
#define ENTRY(arguments_type, ...)                                                                 \
  INLINE void run(const context *, const arguments_type &, const launch_shape &);                  \
  extern "C" __global__ void __launch_bounds__(__VA_ARGS__)                                        \
      OF_KERNEL(NAME, _kernel)(const char *__restrict__ buffer, unsigned parts) {                  \
    const merged_part own = ((const merged_part *)(buffer + parts))[blockIdx.z];                   \
    if (blockIdx.x < own.blocks.width && blockIdx.y < own.blocks.height)                           \
      run((const context *)(buffer + own.context),                                                 \
          *(const arguments_type *)(buffer + own.arguments), own.at);                              \
  }                                                                                                \
  INLINE void run(const context *ctx, const arguments_type &a, const launch_shape &at)
#else
#define ENTRY(arguments, ...)                                                                      \
  INLINE void run(const context *, const arguments &, const launch_shape &);                       \
  extern "C" __global__ void __launch_bounds__(__VA_ARGS__) OF_KERNEL(NAME, _kernel)(              \
      const __grid_constant__ context given, const __grid_constant__ arguments a,                  \
      const __grid_constant__ launch_shape at) {                                                   \
    run(&given, a, at);                                                                            \
  }                                                                                                \
  INLINE void run(const context *ctx, const arguments &a, const launch_shape &at)
#endif

constexpr unsigned WHOLE_WARP = 0xffffffffU;
constexpr bool IS_SINGLE = sizeof(real) == sizeof(float);
constexpr int WIDE = 16 / sizeof(real); // cells in the widest load or store

template <int COUNT>
struct alignas(COUNT * sizeof(real) < 16 ? COUNT * sizeof(real) : 16) pack {
  real value[COUNT];
};

// Stores the first `room` values if that is fewer than all.
template <int COUNT>
INLINE void store_pack(real *to, const pack<COUNT> &values, int room) {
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
INLINE void store_streaming(float *to, const float *v) {
  __stcs((float4 *)to, {v[0], v[1], v[2], v[3]});
}
INLINE void store_streaming(double *to, const double *v) { __stcs((double2 *)to, {v[0], v[1]}); }

// Rows of tiles are spread over y and z, because gridDim.y ends at 65,535.
#ifdef MERGED
INLINE int tile_row() { return blockIdx.y; }
#else
INLINE int tile_row() { return blockIdx.z * gridDim.y + blockIdx.y; }
#endif

// For kernels in which a thread takes `cells` neighbouring cells in each of some of a tile's rows.
template <typename Work>
INLINE void for_my_rows(const launch_shape &at, int cells, Work work) {
  const int nx = at.cells.width, rows = at.cells.height, height = at.shape.height;
  const int i = (blockIdx.x * blockDim.x + threadIdx.x) * cells, first = tile_row() * height;
  const int end = least_int(first + height, rows);
  if (i < nx)
    for (int j = first + threadIdx.y; j < end; j += blockDim.y)
      work(i, j);
}

#endif
