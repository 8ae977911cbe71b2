// The benchmark's check must catch one wrong cell in the result of any kernel.
#include "unit.h"

#include "bench.h"
#include "flows.h"
#include "problem/stencils.h"

static double planted_error; // added to the last cell of each plane that is read back

static bool copy_with_error(device *d, void *to, size_t to_pitch, const void *from,
                            size_t from_pitch, size_t row_bytes, size_t rows) {
  const bool copied = cpu_backend.copy_rows(d, to, to_pitch, from, from_pitch, row_bytes, rows);
  if (to_pitch < from_pitch)
    ((double *)to)[rows * row_bytes / sizeof(double) - 1] += planted_error;
  return copied;
}

static tile launch_with_error(device *d, const context *ctx, const job *j) {
  const tile used = cpu_backend.launch(d, ctx, j);
  if (j->kernel == march_kernel)
    *(double *)ctx->patch.results.field[DENSITY] += planted_error;
  const stream_arguments *stream = j->kernel == stream_kernel ? j->arguments : NULL;
  if (stream && stream->kind == STREAM_DOT)
    *(double *)stream->c *= 1 + planted_error;
  return used;
}

static bool passes_check(bench_kind kernel, double error, report *r) {
  backend faulty = cpu_backend;
  faulty.copy_rows = copy_with_error;
  faulty.launch = kernel == BENCH_DOT ? launch_with_error : faulty.launch;
  planted_error = error;
  storage store = {.backend = &faulty, .value_size = sizeof(double)};
  workload w;
  *r = (report){0};
  assert_true(cpu_backend.open(&store.device, 0, 1));
  assert_true(open_workload(&w, &store, kernel, (tile){70, 30},
                            &(options){.passes = 5, .stencil = named_stencil(STENCIL_BOX)}, r));
  const bool passed = verify_workload(&w, &(tile){0}, false, r);
  close_workload(&w);
  return passed;
}

TEST(a_small_error_or_a_nan_fails_the_check) {
  report r;
  for (bench_kind kernel = 0; kernel < BASIC_COUNT; kernel++) {
    assert_true(passes_check(kernel, 0, &r));
    assert_false(passes_check(kernel, NAN, &r));
    assert_false(passes_check(kernel, 1e-9, &r));
    assert_non_null(
        strstr(r.message, kernel == BENCH_DOT ? "dot gives" : "wrong value in cell (69, 29)"));
  }
}

TEST(a_flow_that_loses_mass_fails_the_check) {
  backend faulty = cpu_backend;
  faulty.launch = launch_with_error;
  const double errors[] = {0, 1e-9, NAN};
  for (int n = 0; n < LENGTH_OF(errors); n++) {
    workload w = {.kernel = BASIC_COUNT};
    report r = {0};
    planted_error = errors[n];
    assert_true(
        open_flow(&w.flow, &w, (tile){70, 30}, &(storage){&faulty, .device.workers = 1}, &r));
    storage_of_flow(w.flow)->backend = &faulty;
    assert_int_equal(verify_flow(&w, &(tile){0}, &r), n == 0);
    close_flow(w.flow);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_small_error_or_a_nan_fails_the_check),
                                     cmocka_unit_test(a_flow_that_loses_mass_fails_the_check)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
