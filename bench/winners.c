// Which tile was fastest, and whether that is more than noise.
#include "bench.h"

static double cells_of(const result *t) { return (double)t->size.width * t->size.height; }

static bool is_candidate(const result *t, int kernel) {
  return t->kernel == kernel && !t->plain && t->verified;
}

const result *fastest_result(int kernel, const result *results, int count) {
  const result *best = NULL;
  for (const result *t = results; t < results + count; t++)
    if (is_candidate(t, kernel) &&
        (!best || cells_of(t) > cells_of(best) ||
         (cells_of(t) == cells_of(best) && t->seconds.median < best->seconds.median)))
      best = t;
  return best;
}

static bool is_same(tile a, tile b) { return a.width == b.width && a.height == b.height; }

// The medians must differ by more than both interquartile ranges together.
static bool is_clearly_faster(const timing *a, const timing *b) {
  return b->median - a->median > (a->q3 - a->q1) + (b->q3 - b->q1);
}

const result *result_to_save(int kernel, const result *results, int count) {
  const result *best = fastest_result(kernel, results, count);
  for (const result *t = results; best && t < results + count; t++)
    if (is_candidate(t, kernel) && t->is_default && is_same(t->size, best->size))
      return !is_same(t->tile, best->tile) && is_clearly_faster(&best->seconds, &t->seconds) ? best
                                                                                             : NULL;
  return NULL;
}
