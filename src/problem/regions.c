// Which values the regions give.
#include "formula/regions.h"
#include "problem.h"

unsigned values_of(const compiled_region *state) {
  unsigned mask = 0;
  for (int v = 0; v < GIVEN_VALUES; v++)
    mask |= (unsigned)(state->value[v].count > 0) << v;
  return mask;
}

int count_thermodynamic_values(unsigned mask) {
  return __builtin_popcount(mask & (GIVES_DENSITY | GIVES_PRESSURE | GIVES_TEMPERATURE));
}

bool is_whole_state(unsigned mask) { return count_thermodynamic_values(mask) == 2; }

static unsigned values_replaced_by(const compiled_region *next) {
  const unsigned given = values_of(next);
  return given | (is_whole_state(given) ? GIVES_DENSITY | GIVES_PRESSURE : 0) |
         (given & GIVES_TEMPERATURE ? GIVES_DENSITY : 0);
}

static bool values_read_state(const problem *p, const compiled_region *next) {
  bool reads = false;
  for (int v = 0; v < GIVEN_VALUES; v++)
    reads |= uses_operand(p, next->value[v], OPERAND_FIELD);
  return reads;
}

static bool covers(const problem *p, const compiled_region *next, int i, int j) {
  points at = {.i = i, .j = j};
  double result[FORMULA_LANES] = {1};
  move_to_sample(&p->mesh, 0, 1, &at);
  if (next->where.count > 0)
    evaluate(&p->program, next->where, &at, result);
  return result[0] != 0;
}

typedef enum { KEPT, LOST_HERE, LOST_EVERYWHERE } fate;

static fate fate_in_cell(const problem *p, unsigned left, int i, int j) {
  const span all = p->initial.regions.compiled;
  fate if_lost = LOST_EVERYWHERE;
  for (int n = all.first; n < all.first + all.count; n++) {
    const compiled_region *next = &p->program.regions[n];
    if (uses_operand(p, next->where, OPERAND_FIELD))
      return KEPT;
    if_lost = next->where.count > 0 ? LOST_HERE : if_lost;
    if (!covers(p, next, i, j))
      continue;
    if (values_read_state(p, next))
      return KEPT;
    left &= ~values_replaced_by(next);
    if (!left)
      return if_lost;
  }
  return KEPT;
}

bool overwrites_file(const problem *p, unsigned in_file) {
  const unsigned thermal = GIVES_DENSITY | GIVES_PRESSURE;
  const unsigned at_stake = (in_file & thermal) == thermal ? thermal : in_file;
  // Coarse lattices come first, so that all but a tiny gap in the regions is found at once.
  for (int spacing = 1 << 27; spacing > 0; spacing /= 8)
    for (int j = 0; j < p->mesh.ny; j += spacing)
      for (int i = 0; i < p->mesh.nx; i += spacing) {
        const fate found = fate_in_cell(p, at_stake, i, j);
        if (found != LOST_HERE)
          return found == LOST_EVERYWHERE;
      }
  return true;
}
