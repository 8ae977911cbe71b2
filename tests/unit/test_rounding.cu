// The GPU's own reciprocal and square root must round as IEEE's do. In single precision this tries
// every number in the range that the numerics use; in double, 2^32 of them, rich in hard cases.
#include <stdio.h>

#include "physics/formula.h"
#include "physics/real.h"

static __device__ unsigned long long tried, wrong_reciprocals, wrong_roots;

static __device__ real argument(uint64_t n) {
  if (sizeof(real) == sizeof(float))
    return __uint_as_float((unsigned)n);
  const uint64_t bits = scrambled(n), tail = ((uint64_t)1 << n % 53) - 1;
  // Mantissas that start with a run of ones or of zeros lie close to a rounding boundary.
  const uint64_t head = (((uint64_t)1 << 52) - 1) & ~tail;
  return __longlong_as_double(n % 3 == 0 ? bits | head : n % 3 == 1 ? bits & ~head : bits);
}

static __global__ void compare() {
  unsigned long long count = 0;
  for (uint64_t n = blockIdx.x * blockDim.x + threadIdx.x; n >> 32 == 0;
       n += gridDim.x * blockDim.x) {
    const real a = argument(n), size = magnitude(a);
    if (!(size > REAL_TINY && size < 1 / REAL_TINY))
      continue;
    count++;
    if (reciprocal(a) != 1 / a)
      atomicAdd(&wrong_reciprocals, 1);
    if (square_root(size) != REAL_FUNCTION(sqrt)(size))
      atomicAdd(&wrong_roots, 1);
  }
  atomicAdd(&tried, count);
}

int main() {
  unsigned long long count, reciprocals, roots;
  compare<<<1024, 256>>>();
  if (cudaPeekAtLastError() || cudaMemcpyFromSymbol(&count, tried, sizeof count) ||
      cudaMemcpyFromSymbol(&reciprocals, wrong_reciprocals, sizeof count) ||
      cudaMemcpyFromSymbol(&roots, wrong_roots, sizeof count)) {
    fprintf(stderr, "%s\n", cudaGetErrorString(cudaGetLastError()));
    return 1;
  }
  printf("of %llu numbers, %llu reciprocals and %llu roots differ\n", count, reciprocals, roots);
  return count > 3e9 && reciprocals == 0 && roots == 0 ? 0 : 1;
}
