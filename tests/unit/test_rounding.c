// The GPU's own reciprocal and square root must round as IEEE's do. In single precision this tries
// every number in the range that the numerics use; in double, 2^32 of them, rich in hard cases.
#include "unit.h"

#include <stdio.h>

#include "cuda/gpu.h"

static const char SOURCE[] =
    "#include \"math/random.h\"\n"
    "#include \"math/real.h\"\n"
    "INLINE real argument(uint64_t n) {\n"
    "  if (sizeof(real) == sizeof(float))\n"
    "    return __uint_as_float((unsigned)n);\n"
    "  const uint64_t bits = scrambled(n), tail = ((uint64_t)1 << n % 53) - 1;\n"
    // Mantissas that start with a run of ones or of zeros lie close to a rounding boundary.
    "  const uint64_t head = (((uint64_t)1 << 52) - 1) & ~tail;\n"
    "  return __longlong_as_double(n % 3 == 0 ? bits | head : n % 3 == 1 ? bits & ~head : bits);\n"
    "}\n"
    "extern \"C\" __global__ void compare(unsigned long long *counts) {\n"
    "  unsigned long long tried = 0;\n"
    "  for (uint64_t n = blockIdx.x * 256 + threadIdx.x; n >> 32 == 0; n += gridDim.x * 256) {\n"
    "    const real a = argument(n), size = magnitude(a);\n"
    "    if (!(size > REAL_TINY && size < 1 / REAL_TINY))\n"
    "      continue;\n"
    "    tried++;\n"
    "    if (reciprocal(a) != 1 / a)\n"
    "      atomicAdd(counts + 1, 1);\n"
    "    if (square_root(size) != REAL_FUNCTION(sqrt)(size))\n"
    "      atomicAdd(counts + 2, 1);\n"
    "  }\n"
    "  atomicAdd(counts, tried);\n"
    "}\n";

static void check_rounding(const char *precision) {
  device d;
  char text[sizeof SOURCE + 64], why_not[1024];
  assert_true(cuda_backend.open(&d, 0, 0));
  snprintf(text, sizeof text, "#define %s\n%s", precision, SOURCE);
  const cubin code = compile_text(&d.gpu->nvrtc, text, why_not, sizeof why_not);
  if (!code.bytes)
    fail_msg("%s", why_not);
  CUmodule module;
  CUfunction function;
  assert_int_equal(cuda.cuModuleLoadData(&module, code.bytes), CUDA_SUCCESS);
  assert_int_equal(cuda.cuModuleGetFunction(&function, module, "compare"), CUDA_SUCCESS);

  uint64_t counts[3] = {0};
  size_t pitch;
  void *there = cuda_backend.allocate_rows(&d, sizeof counts, 1, &pitch);
  const launch_config config = {{1024, 1, 1}, {256, 1, 1}, 0, d.gpu->stream};
  assert_true(cuda_backend.copy_rows(&d, there, 0, counts, 0, sizeof counts, 1));
  assert_int_equal(cuda.cuLaunchKernelEx(&config, function, (void *[]){&there}, NULL),
                   CUDA_SUCCESS);
  assert_true(cuda_backend.copy_rows(&d, counts, 0, there, 0, sizeof counts, 1));
  assert_true(counts[0] > 3000000000);
  assert_int_equal(counts[1], 0);
  assert_int_equal(counts[2], 0);
  free(code.bytes);
  cuda_backend.close(&d);
}

TEST(single_precision_rounds_as_ieee) { check_rounding("FLOWINIT_SINGLE"); }
TEST(double_precision_rounds_as_ieee) { check_rounding("FLOWINIT_DOUBLE"); }

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(single_precision_rounds_as_ieee),
                                     cmocka_unit_test(double_precision_rounds_as_ieee)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
