// A chunk's compressed bytes do not depend on where its compressor lies in memory.
#include "unit.h"

#include "hdf5/deflate.h"

enum { CELLS = 20, DEFLATERS = 1000, ROOM = 2048 };

TEST(every_deflater_makes_the_same_bytes) {
  // Shuffled, the second half repeats the first, so a stray entry in the table of matches shows.
  uint32_t values[CELLS];
  for (uint32_t n = 0; n < CELLS; n++)
    values[n] = ((n + 1) * 2654435761U >> 16) * 0x10001U;
  static deflater deflaters[DEFLATERS];
  uint8_t first[ROOM] = {0};
  report r = {0};
  for (int n = 0; n < DEFLATERS; n++) {
    uint8_t made[ROOM] = {0};
    assert_true(open_deflater(&deflaters[n], 1, CELLS, sizeof *values, &r));
    assert_in_range(deflate_chunk(&deflaters[n], values, CELLS, made), 1, sizeof values - 1);
    if (n == 0)
      memcpy(first, made, ROOM);
    assert_memory_equal(made, first, ROOM);
  }
  for (int n = 0; n < DEFLATERS; n++)
    close_deflater(&deflaters[n]);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(every_deflater_makes_the_same_bytes)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
