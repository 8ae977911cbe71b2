// What new values of the constants have changed. Both configs have their formulas in the same
// places.
#include <string.h>

#include "config/config.h"

static bool is_same_formula(const problem *before, const problem *now, span code) {
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-*): a change of any bit counts
  return code.count == 0 ||
         memcmp(before->program.code + code.first, now->program.code + code.first,
                (size_t)code.count * sizeof(instruction)) == 0;
}

// A side's jumps are parts of its values, and vary along it.
static bool has_same_sides(const problem *before, const problem *now, bool counts_uniform_values) {
  bool same = true;
  for (side s = LEFT; s < SIDE_COUNT; s++)
    for (int n = 0; n < now->boundary[s].compiled.count; n++) {
      const compiled_region *own = &now->program.regions[now->boundary[s].compiled.first + n];
      same &= is_same_formula(before, now, own->where);
      for (int v = 0; v < GIVEN_VALUES; v++)
        if (counts_uniform_values ||
            uses_operand(now, own->value[v], s < BOTTOM ? OPERAND_Y : OPERAND_X))
          same &= is_same_formula(before, now, own->value[v]);
    }
  return same;
}

bool has_same_side_shapes(const config *before, const config *now) {
  return has_same_sides(&before->problem, &now->problem, false);
}

bool has_same_forcing(const config *before, const config *now) {
  bool same = has_same_sides(&before->problem, &now->problem, true);
  for (int v = 0; v < POINT_VALUES; v++)
    same &= is_same_formula(&before->problem, &now->problem, now->problem.sources[v].code);
  return same;
}
