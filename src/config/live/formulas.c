// Compiles a run's formulas again, with other values for its constants. A value never changes the
// length of a formula's code, so each stays in its place, and whatever points at it stays right.
#include <math.h>
#include <string.h>

#include "config/config.h"
#include "config/reader.h"
#include "config/syntax/spelling.h"

static const char CONSTANTS[] = "constants.";

// It can grow.
static void *copy_of(memory_pool *pool, const void *items, int count, size_t size) {
  char *copy = NULL;
  for (size_t n = 0; n < (size_t)count; n++) {
    copy = pool_grow(pool, copy, n, size);
    memcpy(copy + n * size, (const char *)items + n * size, size);
  }
  return copy;
}

static void compile_again(reader *r, const live_formula *f, const double *values) {
  definition_list *constants = &r->config->constants;
  const int own = starts_with(f->path, CONSTANTS)
                      ? index_of_definition(constants, f->path + strlen(CONSTANTS))
                      : UNSET;
  formula_code compiled;
  formula_error error;
  if (own != UNSET && !isnan(values[own])) {
    r->code[f->code.first].constant = values[own];
    constants->items[own].value =
        (formula){pool_format(r->pool, "%s", real_text(values[own]).text), f->code};
  } else if (!compile_formula(&r->compiler, f->path, f->text, f->scope, &compiled, &error)) {
    COMPLAIN_AT(r, f->path, "%s: %s", f->path, error.cause);
  } else if (compiled.length != f->code.count) {
    COMPLAIN_AT(r, f->path, "%s has another form with these values, so it cannot take them",
                f->path);
  } else {
    memcpy(r->code + f->code.first, compiled.code, (size_t)compiled.length * sizeof *r->code);
  }
}

// Jumps that were the same may now differ, so the side is listed anew, at the end.
static void list_side_again(reader *r, side which) {
  span *segments = &r->problem->boundary[which].compiled;
  const span earlier = *segments;
  segments->first = r->problem->region_count;
  for (int n = 0; n < earlier.count; n++)
    add_region(r, r->regions[earlier.first + n]);
  add_jumps(r, *segments, which < BOTTOM ? OPERAND_Y : OPERAND_X);
}

void compile_with_constants(reader *r, const double *values) {
  problem *p = r->problem;
  definition_list *constants = &r->config->constants;
  p->code_length = r->own_code_length;
  r->code = copy_of(r->pool, r->code, p->code_length, sizeof *r->code);
  r->regions = copy_of(r->pool, r->regions, p->region_count, sizeof *r->regions);
  constants->items = copy_of(r->pool, constants->items, constants->count, sizeof *constants->items);
  open_compiler(r);
  for (int n = 0; n < r->live_formulas.count; n++)
    compile_again(r, &r->live_formulas.items[n], values);
  for (side s = LEFT; s < SIDE_COUNT; s++)
    if (p->boundary[s].compiled.count > 0)
      list_side_again(r, s);
  p->program = (program){r->code, r->regions, p->program.seed};
  p->terms = (compiled_terms){0};
  check_sides(r);
  resolve_terms(r);
}

void take_formulas(config *c, const config *from) {
  problem *p = &c->problem;
  const problem *other = &from->problem;
  p->program = other->program;
  p->code_length = other->code_length;
  p->region_count = other->region_count;
  p->terms = other->terms;
  memcpy(p->boundary, other->boundary, sizeof p->boundary);
  c->constants = from->constants;
}
