#include "suggestions.h"

#include <string.h>

#include "grid/grid.h"

enum { LONGEST_NAME = 64 };

// Insertions, deletions, replacements and swaps of neighbours.
static int edit_distance(const char *a, const char *b) {
  const int rows = (int)strnlen(a, LONGEST_NAME), columns = (int)strnlen(b, LONGEST_NAME);
  int cost[LONGEST_NAME + 1][LONGEST_NAME + 1] = {{0}};
  for (int i = 0; i <= rows; i++)
    for (int j = 0; j <= columns; j++) {
      int best = i + j;
      if (i > 0 && j > 0)
        best = least_int(cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]),
                         least_int(cost[i - 1][j], cost[i][j - 1]) + 1);
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        best = least_int(best, cost[i - 2][j - 2] + 1);
      cost[i][j] = best;
    }
  return cost[rows][columns];
}

void consider(suggestion *s, const char *candidate) {
  const bool contains = strlen(s->typed) > 2 && strstr(candidate, s->typed);
  const int distance = contains ? 1 : edit_distance(s->typed, candidate);
  if (!s->best || distance < s->distance) {
    s->best = candidate;
    s->distance = distance;
  }
}

bool is_close(const suggestion *s) {
  return s->best && 3 * s->distance <= (int)strlen(s->typed) + 1;
}

const char *did_you_mean(memory_pool *pool, const suggestion *s) {
  return !s->best
             ? ""
             : pool_format(pool,
                           is_close(s) ? "; did you mean %s?" : "; the nearest in spelling is %s",
                           s->best);
}
