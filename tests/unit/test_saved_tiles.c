// Which tiles --save-tiles keeps, on made-up timings, and what it does to a config's text.
#include <stdlib.h>

#include "unit.h"

#include "bench.h"
#include "tile_entry.h"

static result timed(int width, double median, double spread) {
  return (result){.kernel = BENCH_STEP,
                  .is_default = width == 64,
                  .verified = true,
                  .size = {100, 100},
                  .tile = {width, 4},
                  .passes = 1,
                  .seconds = {median, median - spread, median - spread / 2, median + spread / 2}};
}

static bool is_saved(result rival) {
  const result results[] = {timed(64, 10, 1), rival};
  return result_to_save(BENCH_STEP, results, 2) != NULL;
}

TEST(only_a_clear_winner_is_saved) {
  assert_true(is_saved(timed(32, 7.9, 1)));
  assert_false(is_saved(timed(32, 8.1, 1)));
  assert_false(is_saved(timed(32, 5, 4.5)));
  assert_false(is_saved(timed(32, 20, 0)));
  result rivals[] = {timed(64, 1, 0), timed(32, 1, 0), timed(32, 1, 0), timed(32, 1, 0)};
  rivals[0].is_default = false;
  rivals[1].verified = false;
  rivals[2].plain = true;
  rivals[3].size = (tile){10, 10};
  for (int n = 0; n < LENGTH_OF(rivals); n++)
    assert_false(is_saved(rivals[n]));
}

static void expect_edit(const char *before, const char *after) {
  char *edited = with_tile_entry(before, "step", (tile){32, 4}, "new");
  assert_non_null(edited);
  assert_string_equal(edited, after);
  free(edited);
}

TEST(an_entry_changes_alone) {
  expect_edit("a = 1;\n",
              "a = 1;\ncompute = {\n  tiles = {\n    step = [32, 4];  # new\n  };\n};\n");
  expect_edit("a = {}; Compute = { b = 1; }\n",
              "a = {}; Compute = {\n  tiles = {\n    step = [32, 4];  # new\n  };\n b = 1; }\n");
  expect_edit("# {\ncompute = { tiles = {\ninit = [1, 2]; } }\n",
              "# {\ncompute = { tiles = {\n    step = [32, 4];  # new\ninit = [1, 2]; } }\n");
  expect_edit("compute = { tiles = { init = [1, 2]; /* [3] */ step = [1, 2]; } } # mine\n",
              "compute = { tiles = { init = [1, 2]; /* [3] */ step = [32, 4]; } } # mine\n");
  assert_null(with_tile_entry("compute = { tiles = 1; };\n", "step", (tile){32, 4}, ""));
}

TEST(a_winner_replaces_its_entry_in_the_file) {
  const options o = {.kernels = 1 << BENCH_STEP, .passes = 1, .tiles_file = "best.cfg"};
  report r = {0};
  for (int width = 16; width <= 32; width *= 2)
    assert_true(save_tiles(&o, "chip", (result[]){timed(64, 1, 0), timed(width, 1e-5, 0)}, 2, &r));
  char text[512] = "";
  FILE *file = fopen(o.tiles_file, "re");
  assert_true(file && fread(text, 1, sizeof text - 1, file) > 0 && fclose(file) == 0);
  assert_string_equal(strchr(text, '\n'),
                      "\ncompute = {\n  tiles = {\n    step = [32, 4];  # 1 Gcell/s on 100x100, "
                      "double precision, chip\n  };\n};\n");
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(only_a_clear_winner_is_saved),
                                     cmocka_unit_test(an_entry_changes_alone),
                                     cmocka_unit_test(a_winner_replaces_its_entry_in_the_file)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
