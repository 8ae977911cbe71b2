// A CUDA call that fails is named, and fails the run. Needs a GPU.
#include "unit.h"

#include "bench.h"

static void expect_failure(storage *store, flowinit_status status, const char *operation) {
  report r = {0};
  assert_false(finish_device(store, &r));
  assert_int_equal(r.status, status);
  assert_non_null(strstr(r.message, operation));
  close_device(store);
}

TEST(a_failed_allocation_is_named) {
  storage store = {.backend = &cuda_backend};
  size_t pitch;
  assert_true(cuda_backend.open(&store.device, 0, 0));
  assert_null(cuda_backend.allocate_rows(&store.device, 1 << 20, 1 << 24, &pitch));
  expect_failure(&store, FLOWINIT_BAD_INPUT, "CUDA failed while allocating GPU memory");
}

TEST(a_failed_launch_is_named) {
  storage store = {.backend = &cuda_backend,
                   .context = bench_context((tile){8, 8}, PRECISION_DOUBLE)};
  assert_true(cuda_backend.open(&store.device, 0, 0));
  launch(&store, &(job){stream_kernel, &(stream_arguments){STREAM_FILL}, items(8), {1 << 20, 1}});
  expect_failure(&store, FLOWINIT_FAILED, "CUDA failed while starting a kernel");
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_failed_allocation_is_named),
                                     cmocka_unit_test(a_failed_launch_is_named)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
